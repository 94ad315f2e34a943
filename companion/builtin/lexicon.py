"""The word lists and phrases of one language, read from data/lexicon.*.toml."""

import re
import tomllib
from functools import cache
from pathlib import Path

from providers.text import HAN, is_chinese, words

DATA = Path(__file__).parent / "data"
LANGUAGES = ("zh", "en")
_REFERENCE = re.compile(r"(?<!\?P)<([a-z_]+)>")
_CONTENT_TAGS = ("n", "v", "a", "s", "i", "l", "j", "eng")


class Lexicon:
    """`lexicon["name"]` is a compiled pattern for folded text."""

    def __init__(self, language: str) -> None:
        source = tomllib.loads((DATA / f"lexicon.{language}.toml").read_text(encoding="utf-8"))
        self.language = language
        self.cues: list[str] = source["cues"]
        self.phrases: dict[str, str] = source["phrases"]
        self.frames: dict[str, str] = source.get("frames", {})
        self._common = frozenset(source["common"].split())
        self._sources: dict[str, str] = source["patterns"] | source["questions"]
        self._patterns = {name: re.compile(self._expand(name)) for name in self._sources}
        self.topics = {topic: re.compile(pattern) for topic, pattern in source["topics"].items()}

    def __getitem__(self, name: str) -> re.Pattern[str]:
        return self._patterns[name]

    def has(self, name: str, folded: str) -> bool:
        return self._patterns[name].search(folded) is not None

    def content_words(self, folded: str) -> frozenset[str]:
        """The words that say what a text is about."""
        if self.language == "en":
            found = {word.removesuffix("s") for word in re.findall(r"[a-z]{3,}", folded) if word not in self._common}
        else:
            found = {word.text for word in words(folded) if word.tag.startswith(_CONTENT_TAGS)}
        return frozenset(found - self._common)

    def _expand(self, name: str) -> str:
        pattern = re.sub(r"\n\s*", "", self._sources[name])
        return _REFERENCE.sub(lambda match: f"(?:{self._expand(match[1])})", pattern)


@cache
def lexicon_of(language: str) -> Lexicon:
    return Lexicon(language)


def lexicon_for(text: str) -> Lexicon:
    return lexicon_of("zh" if is_chinese(text) or not re.search("[A-Za-z]", text) else "en")


def size(text: str) -> int:
    """Length in Chinese characters; an English word says about as much as one and a half."""
    return len(HAN.findall(text)) + len(re.findall(r"[A-Za-z0-9'’]+", text)) * 3 // 2
