"""The second hop: from what matches a description to what else was said of the same person or thing.

"What does my cousin in Chongqing do?" matches "Wei lives in Chongqing". The answer, "Wei is a cook", shares no word
with the question.
"""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from memory.ranking import subjects, tags
from memory.ranking.index import Flags, Index
from memory.ranking.query import Reader, best
from memory.ranking.segments import Scores

_MOST_SUBJECTS = 3
_MOST_INTRODUCTIONS = 4
_FEW = 16
"""A subject that more documents than this share says less and less about any of them."""
_PRONOUN_REACH = 8


@dataclass
class Links:
    index: Index
    read: Reader
    terms_of: Callable[[str], Collection[str]]
    """How the index's documents spell a phrase."""
    ignored: Collection[str] = ()
    through: dict[int, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._about = _antecedents(self.index)
        self._introductions = self.index.having(tags.INTRODUCES)

    def named_in(self, text: str) -> Scores:
        """Documents about the people whom a query names, under whatever name. One at most."""
        scores = self.index.zeros()
        for person in (*subjects.roles(text), *subjects.names(text))[: 2 * _MOST_SUBJECTS]:
            scores = np.maximum(scores, self._of(person))
        return scores

    def from_seeds(self, seeds: dict[int, float]) -> Scores:
        """Documents about the subjects of the seeds, which are places, each with a strength of one at most."""
        scores = self.index.zeros()
        texts = self.read([self.index.id_at(place) for seed in seeds for place in (seed, self._about[seed])])
        for seed, strength in seeds.items():
            if self.index.id_at(seed) not in texts:
                continue
            for subject in _subjects(texts.get(self.index.id_at(self._about[seed]), "")):
                linked = strength * self._of(subject)
                self.through |= dict.fromkeys(np.flatnonzero(linked > scores).tolist(), subject)
                scores = np.maximum(scores, linked)
        return scores

    def _of(self, subject: str) -> Scores:
        if subject in self.ignored:
            return self.index.zeros()
        about = self._holding(subject)
        introducing = best((about & self._introductions).astype(np.float32), _MOST_INTRODUCTIONS, 1)
        for text in self.read([self.index.id_at(place) for place in introducing]).values() if introducing else ():
            pair = subjects.introduction(text)
            if any(set(self.terms_of(subject)) <= set(self.terms_of(name)) for name in pair):
                about = about | self._holding(pair[0]) | self._holding(pair[1])
        about = about | about[self._about]
        return about * np.float32(min(1, math.sqrt(_FEW / max(1, about.sum()))))

    def _holding(self, phrase: str) -> Flags:
        return self.index.having_all(self.terms_of(phrase))


def _subjects(text: str) -> Sequence[str]:
    return (subjects.roles(text) or [*subjects.names(text)[:1], *subjects.things(text)])[:_MOST_SUBJECTS]


def _antecedents(index: Index) -> NDArray[np.intp]:
    """For a turn that says only "he" or "she", the last one before it that named someone. For the rest, itself."""
    about = np.arange(len(index))
    if (pronouns := index.having(tags.PRONOUN)).any():
        order = index.order
        steps, conversations = np.arange(len(order)), index.facts["conversation"][order]
        last = np.maximum.accumulate(np.where(index.having(tags.PERSON)[order], steps, 0))
        resolved = pronouns[order] & (steps - last <= _PRONOUN_REACH) & (conversations[last] == conversations)
        about[order[resolved]] = order[last[resolved]]
    return about
