"""Telling whether two passages are about one experience."""

import math
import re
from collections.abc import Mapping
from uuid import UUID

from memory.ranking.terms import DESCRIBING, NAMING, SYNONYM_MARK, read
from providers.text import HAN

# Thresholds of likeness.
SAME_STORY = 2.5
MENTIONED = 0.9
"""Enough when she says herself that she means an earlier story."""

_COMMONPLACE = 0.45
_USUAL_TERMS = 30


def likeness(passage: str, story: str) -> float:
    """Roughly, how many things they both name. Long texts share words by chance, so theirs count for less."""
    ours, theirs = _weights(passage), _weights(story)
    shared = sum(min(weight, theirs[term]) for term, weight in ours.items() if term in theirs)
    return shared / max(1.0, math.sqrt(len(ours) * len(theirs)) / _USUAL_TERMS)


def closest(passage: str, stories: Mapping[UUID, str], at_least: float) -> UUID | None:
    """Of equals, the first."""
    scores = {key: likeness(passage, story) for key, story in stories.items()}
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] >= at_least else None


def same_question(one: str, other: str) -> bool:
    """Whether most of what the shorter one asks about is in the longer."""
    ours, theirs = sorted((set(_weights(one)), set(_weights(other))), key=len)
    return one == other or (bool(ours) and len(ours & theirs) >= 0.7 * len(ours))


def naming(subject: str, texts: Mapping[UUID, str]) -> list[UUID]:
    """The texts that come nearest to a subject given in a few words: all of those, and none that share nothing."""
    terms = _weights(subject)
    scores = {key: sum(terms[term] for term in terms if _holds(text, term)) for key, text in texts.items()}
    best = max(scores.values(), default=0)
    return [key for key, score in scores.items() if score and score >= best / 2 + _COMMONPLACE / 2]


def _holds(text: str, term: str) -> bool:
    reading = read(text)
    # Chinese verbs come apart: 离的婚, 住过三个月院.
    apart = len(term) == 2 and all(map(HAN.match, term)) and re.search(rf"{term[0]}\w{{0,5}}{term[1]}", reading.folded)
    return term in reading.terms or bool(apart)


def _weights(text: str) -> dict[str, float]:
    """Kin, everyday things and verbs turn up in every story."""
    return {
        term: _COMMONPLACE if term.startswith(SYNONYM_MARK) or weight < NAMING else 1.0
        for term, weight in read(text).terms.items()
        if weight >= DESCRIBING
    }
