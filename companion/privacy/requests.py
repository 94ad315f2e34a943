"""Hearing that she wants something forgotten, kept secret, disowned, restored or read back."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from companion.privacy.lexicon import Lexicon, lexicon_for, lexicon_of
from providers.text import fold

_CLAUSE = re.compile(r"[^，,。.！!？?；;\n]*")
_LEAD_UP = 60
"""Characters before a request in which to look for who made it."""


class Ask(StrEnum):
    NOT_HERS = "not_hers"
    FORGET = "forget"
    SEAL = "seal"
    UNDO = "undo"
    REVIEW = "review"
    """What do you remember about me?"""


@dataclass(frozen=True)
class Request:
    ask: Ask
    folded: str
    lexicon: Lexicon
    found: tuple[tuple[int, int], ...]
    """Where she asks, each time that she does."""

    @property
    def hides(self) -> bool:
        return self.ask in (Ask.NOT_HERS, Ask.FORGET, Ask.SEAL)


@lru_cache(maxsize=64)
def find_request(text: str) -> Request | None:
    """Where she asks for two things, the one that hides more wins."""
    folded = fold(text)
    lexicon = lexicon_for(folded)
    found = {ask: tuple(_hers(ask, folded, lexicon)) for ask in Ask}
    # "No need to keep it secret" holds the words of the request that it lifts.
    lifted = [match.span() for match in lexicon["undo"].finditer(folded)]
    found[Ask.SEAL] = tuple(at for at in found[Ask.SEAL] if not any(a <= at[1] <= b for a, b in lifted))
    for ask in Ask:
        if found[ask]:
            places = found[Ask.FORGET] + found[Ask.SEAL] if ask is Ask.FORGET else found[ask]
            return Request(ask, folded, lexicon, tuple(sorted(places)))
    return None


def warm() -> None:
    """The patterns take a moment to compile, which her first turn should not wait for."""
    for tongue in ("zh", "en"):
        for ask in Ask:
            lexicon_of(tongue).has(ask, "")


def _hers(ask: Ask, folded: str, lexicon: Lexicon) -> Iterator[tuple[int, int]]:
    for match in lexicon[ask].finditer(folded):
        start, end = match.span()
        start += len(match[0]) - len(match[0].lstrip("，,。.！!？?；; "))
        before = folded[max(0, start - _LEAD_UP) : start]
        clause = _clause(before[::-1])[::-1] + folded[start:end] + _clause(folded[end : end + _LEAD_UP])
        if lexicon.has("reported", before) or lexicon.has("anothers", folded[start : end + _LEAD_UP]):
            continue
        if not (ask in (Ask.FORGET, Ask.SEAL) and _is_idle(lexicon, clause, len(_clause(before[::-1])), end - start)):
            yield start, end


def _is_idle(lexicon: Lexicon, clause: str, start: int, length: int) -> bool:
    """Only where the two overlap: unpunctuated speech may hold "I keep forgetting" and a request as well."""
    return any(idle.start() < start + length and start < idle.end() for idle in lexicon["idle"].finditer(clause))


def _clause(text: str) -> str:
    return match[0] if (match := _CLAUSE.match(text)) else ""
