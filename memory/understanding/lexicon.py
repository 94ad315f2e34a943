"""The word lists of one language, read from TOML files."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from providers.text import HAN, is_chinese, words

DATA = Path(__file__).parent / "data"
LANGUAGES = ("zh", "en")
_REFERENCE = re.compile(r"(?<!\?P)<([a-z_]+)>")
_CONTENT_TAGS = ("n", "v", "a", "s", "i", "l", "j", "eng")


class Lexicon:
    """`lexicon["name"]` is a compiled pattern for folded text."""

    def __init__(self, language: str, more: Sequence[Path] = ()) -> None:
        """The files in `more` add to the language's own, table by table."""
        self.language = language
        self.source: dict[str, Any] = {}
        for path in (DATA / f"{language}.toml", *more):
            for name, value in tomllib.loads(path.read_text(encoding="utf-8")).items():
                self.source[name] = self.source.get(name, {}) | value if isinstance(value, dict) else value
        self._common = frozenset(self.source["common"].split())
        self._sources: dict[str, str] = self.source["patterns"] | self.source.get("questions", {})
        self._patterns: dict[str, re.Pattern[str]] = {}
        self._tables: dict[str, dict[str, re.Pattern[str]]] = {}

    def __getitem__(self, name: str) -> re.Pattern[str]:
        if name not in self._patterns:
            self._patterns[name] = re.compile(self._expand(self._sources[name]))
        return self._patterns[name]

    def has(self, name: str, folded: str) -> bool:
        return self[name].search(folded) is not None

    def table(self, name: str) -> dict[str, re.Pattern[str]]:
        """A table of labels, each with its pattern."""
        if name not in self._tables:
            self._tables[name] = {label: re.compile(self._expand(each)) for label, each in self.source[name].items()}
        return self._tables[name]

    def content_words(self, folded: str) -> frozenset[str]:
        """The words that say what a text is about."""
        if self.language == "en":
            found = {word.removesuffix("s") for word in re.findall(r"[a-z]{3,}", folded) if word not in self._common}
        else:
            found = {word.text for word in words(folded) if word.tag.startswith(_CONTENT_TAGS)}
        return frozenset(found - self._common)

    def _expand(self, pattern: str) -> str:
        return _REFERENCE.sub(lambda name: f"(?:{self._expand(self._sources[name[1]])})", re.sub(r"\n\s*", "", pattern))


@cache
def lexicon_of(language: str) -> Lexicon:
    return Lexicon(language)


def language_of(text: str) -> str:
    return "zh" if is_chinese(text) or not re.search("[A-Za-z]", text) else "en"


def lexicon_for(text: str) -> Lexicon:
    return lexicon_of(language_of(text))


def size(text: str) -> int:
    """Length in Chinese characters; an English word says about as much as one and a half."""
    return len(HAN.findall(text)) + len(re.findall(r"[A-Za-z0-9'’]+", text)) * 3 // 2
