"""Hearing that she wants something forgotten, kept secret, disowned, restored or read back."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from itertools import pairwise

from companion.privacy.classifier import WINDOW, likeliest, units
from companion.privacy.lexicon import Lexicon, lexicon_for, lexicon_of
from providers.text import fold

_CLAUSE = re.compile(r"[^，,。.！!？?；;\n]*")
SURE = (0.6, 0.88, 0.96, 0.99)
"""By how many of the usual signs of a request are missing."""
_MOST_GUESSED = 8
"""Clauses at each end of a long turn, and again between them, so that guessing takes bounded time."""
SURE_TO_ERASE = 0.8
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
    def clauses(self) -> list[tuple[int, int]]:
        """Each place where she asks, to the end of its clause."""
        return [(start, end + len(_clause(self.folded[end:]))) for start, end in self.found]

    @property
    def hides(self) -> bool:
        return self.ask in (Ask.NOT_HERS, Ask.FORGET, Ask.SEAL)


@lru_cache(maxsize=64)
def find_request(text: str) -> Request | None:
    """Where she asks for two things, the one that hides more wins."""
    folded = fold(text)
    lexicon = lexicon_for(folded)
    found = {ask: tuple(_listed(ask, folded, lexicon)) for ask in Ask}
    # "No need to keep it secret" holds the words of the request that it lifts.
    lifted = [match.span() for match in lexicon["undo"].finditer(folded)]
    found[Ask.SEAL] = tuple(at for at in found[Ask.SEAL] if not any(a <= at[1] <= b for a, b in lifted))
    for ask in Ask:
        if found[ask]:
            places = found[Ask.FORGET] + found[Ask.SEAL] if ask is Ask.FORGET else found[ask]
            return Request(ask, folded, lexicon, tuple(sorted(places)))
    return _guessed(folded, lexicon)


def warm() -> None:
    """The patterns take a moment to compile, which her first turn should not wait for."""
    for tongue in ("zh", "en"):
        for ask in Ask:
            lexicon_of(tongue).has(ask, "")
        likeliest("", lexicon_of(tongue))


def _listed(ask: Ask, folded: str, lexicon: Lexicon) -> Iterator[tuple[int, int]]:
    for match in lexicon[ask].finditer(folded):
        start = match.end() - len(match[0].lstrip("，,。.！!？?；; "))
        if _is_hers(ask, folded, start, match.end(), lexicon):
            yield start, match.end()


def _guessed(folded: str, lexicon: Lexicon) -> Request | None:
    """A clause that a pattern matched has been judged already. Two short ones may ask only together."""
    clauses = [clause for clause in _CLAUSE.finditer(folded) if clause[0].strip()]
    if len(clauses) > 2 * _MOST_GUESSED:
        clauses[_MOST_GUESSED:-_MOST_GUESSED] = [
            clause for clause in clauses[_MOST_GUESSED:-_MOST_GUESSED] if lexicon.has("telltale", clause[0])
        ][:_MOST_GUESSED]
    places = [(clause.end() - len(clause[0].lstrip()), clause.end()) for clause in clauses]
    pairs = [(start, end) for (start, _), (_, end) in pairwise(places)]
    for start, end in places + [at for at in pairs if len(units(folded[at[0] : at[1]], lexicon)) <= WINDOW + 4]:
        text, is_pair = folded[start:end].strip(), (start, end) not in places
        if any(lexicon.has(name, text) for name in ("forget", "seal", "narrating")):
            continue
        if not ((is_telling := lexicon.has("telltale", text)) or lexicon.has("addressed", text)):
            continue
        kind, chance = likeliest(text, lexicon)
        doubts = is_pair + (not is_telling)
        doubts += kind == Ask.SEAL and not lexicon.has("from_others", text)
        if chance >= SURE[doubts] and _is_hers(Ask(kind), folded, start, end, lexicon):
            # Erasing takes more certainty than hiding.
            return Request(
                Ask(kind) if chance >= SURE_TO_ERASE and not doubts else Ask.SEAL, folded, lexicon, ((start, end),)
            )
    return None


def _is_hers(ask: Ask, folded: str, start: int, end: int, lexicon: Lexicon) -> bool:
    before, after = folded[max(0, start - _LEAD_UP) : start], folded[end : end + _LEAD_UP]
    if lexicon.has("reported", before) or lexicon.has("anothers", folded[start:end] + after):
        return False
    if ask is Ask.SEAL and _was_a_pact(folded[max(0, start - 2 * _LEAD_UP) : start], folded[start:end], after, lexicon):
        return False
    lead = _clause(before[::-1])[::-1]
    clause = lead + folded[start:end] + _clause(after)
    return not (ask in (Ask.FORGET, Ask.SEAL) and _is_idle(lexicon, clause, len(lead), end - start))


def _was_a_pact(before: str, asking: str, after: str, lexicon: Lexicon) -> bool:
    """People in her story agreed to keep quiet, and it then came out. Any sign that it still matters makes it hers."""
    is_story = lexicon.has("pact", before) and lexicon.has("disclosed", after)
    return is_story and not lexicon.has("still_secret", before + asking + after)


def _is_idle(lexicon: Lexicon, clause: str, start: int, length: int) -> bool:
    """Only where the two overlap: unpunctuated speech may hold "I keep forgetting" and a request as well."""
    return any(idle.start() < start + length and start < idle.end() for idle in lexicon["idle"].finditer(clause))


def _clause(text: str) -> str:
    return match[0] if (match := _CLAUSE.match(text)) else ""
