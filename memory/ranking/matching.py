"""BM25 over turns, and over the conversations that hold them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from memory.ranking import grams, tags
from memory.ranking.index import Flags, Index
from memory.ranking.segments import Scores

_K1, _B = 1.2, 0.5
_UNCOMMON = 0.05


@dataclass(frozen=True)
class Matches:
    scores: Scores
    by_conversation: Scores
    telling: Flags
    """The turn holds more of the query than its grammar or a common character."""


def match(index: Index, weights: Mapping[str, float]) -> Matches:
    scores, telling, sizes = index.zeros(), np.zeros(len(index), bool), lengths(index)
    damping = _K1 * (1 - _B + _B * sizes / sizes[index.alive].mean())
    talks, talk_of = index.conversations
    by_talk = np.zeros(talks, np.float32)
    whole = min(1.0, max(weights.values(), default=0))
    for term, weight in weights.items():
        places, counts = index.holders(term)
        if len(places):
            scores[places] += (
                weight * _rarity(len(places), index.count) * counts * (_K1 + 1) / (counts + damping[places])
            )
            telling[places] |= weight >= whole or (weight > grams.FAINT and len(places) < _UNCOMMON * index.count)
            in_talk = np.bincount(talk_of[places], counts, talks)
            by_talk += weight * _rarity(int(np.count_nonzero(in_talk)), talks) * in_talk / (in_talk + _K1)
    return Matches(scores, by_talk[talk_of], telling)


def lengths(index: Index) -> Scores:
    sizes = np.ones(len(index), np.float32)
    places, counts = index.holders(tags.LENGTH)
    sizes[places] = counts
    return sizes


def _rarity(holders: int, among: int) -> float:
    return math.log(1 + (among - holders + 0.5) / (holders + 0.5))
