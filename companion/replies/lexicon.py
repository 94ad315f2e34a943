"""The patterns by which her words are read: one data file for Chinese, in either script, and one for English."""

import re
from dataclasses import dataclass
from functools import cache

from companion.replies.data import load
from memory.ranking.lexicon import Pattern, compile_pattern
from providers.ports import Language
from providers.recent import recent
from providers.text import HAN, fold

_PLAIN_TABLES = ("parts", "turning", "days")
_CLAUSE = re.compile(r"(?:[^，,。.！!？?；;：:…\n“”\"「」—~～]|(?<=\d)[.,:](?=\d))+")
_SPACED_HAN = re.compile(rf"(?<={HAN.pattern}) (?={HAN.pattern})")


@dataclass(frozen=True, eq=False)
class Lexicon:
    chinese: bool
    tables: dict[str, dict[str, Pattern]]
    turning: dict[str, str]
    days: dict[str, tuple[int, str]]

    def __getitem__(self, key: str) -> Pattern:
        table, name = key.split(".")
        return self.tables[table][name]

    def finds(self, key: str, text: str) -> bool:
        return self[key].search(text) is not None

    def any_of(self, words: list[str]) -> Pattern:
        longest_first = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
        return compile_pattern(longest_first, "zh" if self.chinese else "en")


@dataclass(frozen=True)
class Clause:
    text: str
    """Folded."""
    start: int


@dataclass(frozen=True)
class Line:
    """Something that she said, ready for matching. Offsets into `folded` hold for `original`."""

    original: str
    folded: str
    clauses: tuple[Clause, ...]
    lexicon: Lexicon

    def has(self, key: str) -> bool:
        return self.lexicon.finds(key, self.folded)


@recent(4096)
def parse(text: str, language: Language) -> Line:
    """Read by the language that she used just now, which need not be the one that she is answered in."""
    original = text.strip()
    # Some recognisers mark a pause with a space instead of a comma.
    folded = _SPACED_HAN.sub("，", fold(original))
    chinese = bool(HAN.search(folded)) or (language != "en" and not re.search("[a-z]", folded))
    clauses = tuple(
        Clause(match[0].strip(), match.end() - len(match[0].lstrip()))
        for match in _CLAUSE.finditer(folded)
        if match[0].strip()
    )
    return Line(original, folded, clauses, _load("zh" if chinese else "en"))


@cache
def _load(tongue: str) -> Lexicon:
    data = load("lexicons", tongue)

    def expand(source: str) -> str:
        return re.sub(r"%(\w+)%", lambda part: expand(data["parts"][part[1]]), source)

    return Lexicon(
        chinese=tongue == "zh",
        tables={
            table: {name: compile_pattern(_unpunctuated(expand(source)), tongue) for name, source in entries.items()}
            for table, entries in data.items()
            if table not in _PLAIN_TABLES
        },
        turning=data["turning"],
        days={word: (offset, rest) for word, (offset, rest) in data["days"].items()},
    )


def _unpunctuated(source: str) -> str:
    """Recognisers and typists drop apostrophes."""
    return re.sub(r"\b(don|didn|can|won|wouldn|couldn)'t", r"\1'?t", source)
