"""The words by which tellings are joined, ordered and tidied, read from lexicons/*.toml."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from memory.ranking.terms import read
from providers.text import HAN, fold

_REFERENCE = re.compile(r"(?<!\?P)<([a-z_]+)>")


class Lexicon:
    """`lexicon["name"]` is a compiled pattern for folded text."""

    def __init__(self, language: str) -> None:
        source = tomllib.loads((files("stories") / "lexicons" / f"{language}.toml").read_text(encoding="utf-8"))
        self.is_chinese = language == "zh"
        self.stop, self.comma, self.space = (str(source["phrases"][name]) for name in ("stop", "comma", "space"))
        words = source["commonplace"].split()
        self.commonplace = frozenset(words if self.is_chinese else [*words, *read(" ".join(words)).terms])
        self.feelings = {name: re.compile(pattern) for name, pattern in source["feelings"].items()}
        self.ages = {int(age): re.compile(pattern) for age, pattern in source["ages"].items()}
        self._sources: dict[str, str] = source["patterns"]
        self._patterns = {name: re.compile(self._expand(name)) for name in self._sources}

    def __getitem__(self, name: str) -> re.Pattern[str]:
        return self._patterns[name]

    def _expand(self, name: str) -> str:
        pattern = re.sub(r"\n\s*", "", self._sources[name])
        return _REFERENCE.sub(lambda match: f"(?:{self._expand(match[1])})", pattern)


_lexicon = cache(Lexicon)


def lexicon_for(text: str) -> Lexicon:
    return _lexicon("zh" if HAN.search(text) else "en")


def has(pattern: str, text: str) -> bool:
    return lexicon_for(text)[pattern].search(fold(text)) is not None


def clauses(text: str) -> list[str]:
    return [part for part in lexicon_for(text)["clause_break"].split(text) if part.strip()]


def is_of_another(folded_before: str) -> bool:
    """Whether the last person named in these words is someone other than her."""
    lexicon = lexicon_for(folded_before)
    last = {
        who: max((found.end() for found in lexicon[who].finditer(folded_before)), default=0)
        for who in ("herself", "someone_else")
    }
    return last["someone_else"] > last["herself"]
