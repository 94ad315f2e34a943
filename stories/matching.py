"""Telling whether two passages are about one experience."""

import math
from collections.abc import Mapping
from uuid import UUID

from memory.ranking.terms import DESCRIBING, NAMING, SYNONYM_MARK, read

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


def _weights(text: str) -> dict[str, float]:
    """Kin, everyday things and verbs turn up in every story."""
    return {
        term: _COMMONPLACE if term.startswith(SYNONYM_MARK) or weight < NAMING else 1.0
        for term, weight in read(text).terms.items()
        if weight >= DESCRIBING
    }
