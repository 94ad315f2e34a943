"""One elder's memories, or her turns, as arrays. An index never changes, so threads share it freely."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from memory.ranking.segments import FACTS, TERMS, Document, Scores, Segment, Space, SpaceKey, Vectors, cosines

Flags = NDArray[np.bool_]
Places = NDArray[np.int32]

MOST_RECENT = 1024
"""A change rebuilds only the recent segment. Past this size it is merged into the settled one."""
_FEWEST_FOR_SCALE = 4


def code(term: str) -> int:
    return crc32(term.encode(errors="ignore"))


def packed(terms: Mapping[str, float]) -> bytes:
    return np.array([(code(term), weight) for term, weight in terms.items()], TERMS).tobytes()


@dataclass(frozen=True)
class Nearness:
    """Cosines to each piece of a query, for the documents that one embedder has read."""

    places: Places
    cosines: Vectors
    usual: float | None
    """How near its documents lie to one another. Each embedder has its own scale."""
    centrality: Scores
    """How much nearer than most each one lies to the rest. A vague sentence lies near everything."""


@dataclass(frozen=True)
class Index:
    """Documents are known by their place. A place that is not `alive` held one that has since changed or gone."""

    settled: Segment
    recent: Segment
    alive: Flags

    @classmethod
    def of(cls, documents: Sequence[Document]) -> Self:
        return cls(Segment.of(documents), Segment.of([]), np.ones(len(documents), bool))

    def changed(self, gone: Collection[str], fresh: Sequence[Document]) -> "Index":
        """Without the documents in `gone`, and with `fresh` in place of their earlier versions."""
        alive = self.alive.copy()
        alive[self.places([*gone, *(document.id for document in fresh)])] = False
        border = len(self.settled)
        self.settled.wipe(self.alive[:border] & ~alive[:border])
        settled, kept = self.settled, alive[:border]
        recent = Segment.joined([self.recent.only(alive[border:]), Segment.of(fresh)])
        if len(recent) > MOST_RECENT or kept.sum() < border / 2:
            settled, recent = Segment.joined([settled.only(kept), recent]), Segment.of([])
            kept = np.ones(len(settled), bool)
        return Index(settled, recent, np.concatenate([kept, np.ones(len(recent), bool)]))

    def __len__(self) -> int:
        return len(self.alive)

    @cached_property
    def count(self) -> int:
        return int(self.alive.sum())

    @cached_property
    def facts(self) -> NDArray[Any]:
        return np.concatenate([self.settled.facts, self.recent.facts], dtype=FACTS)

    @cached_property
    def order(self) -> NDArray[np.intp]:
        """The living places, conversation by conversation, as they were spoken."""
        order = np.lexsort((self.facts["sequence"], self.facts["conversation"]))
        return order[self.alive[order]]

    @cached_property
    def conversations(self) -> tuple[int, NDArray[np.intp]]:
        """How many there are, and the number of each place's."""
        distinct, numbers = np.unique(self.facts["conversation"], return_inverse=True)
        return len(distinct), numbers

    @property
    def embedders(self) -> set[str]:
        return {embedder for segment in (self.settled, self.recent) for embedder, _width in segment.spaces}

    @property
    def nbytes(self) -> int:
        return self.settled.nbytes + self.recent.nbytes

    def id_at(self, place: int) -> str:
        border = len(self.settled)
        return self.settled.ids[place] if place < border else self.recent.ids[place - border]

    def places(self, ids: Iterable[str]) -> list[int]:
        recent, settled, border = self.recent.places, self.settled.places, len(self.settled)
        return [
            border + recent[key] if key in recent else settled[key] for key in ids if key in recent or key in settled
        ]

    def zeros(self) -> Scores:
        return np.zeros(len(self), np.float32)

    def holders(self, term: str) -> tuple[Places, Scores]:
        """The documents that hold a term, and its weight in each."""
        key = code(term)
        places, weights = self.settled.holders(key)
        if len(self.recent):
            more, more_weights = self.recent.holders(key)
            places, weights = np.concatenate([places, more + len(self.settled)]), np.append(weights, more_weights)
        living = self.alive[places]
        return places[living], weights[living]

    def having(self, *any_of: str) -> Flags:
        flags = np.zeros(len(self), bool)
        for term in any_of:
            flags[self.holders(term)[0]] = True
        return flags

    def having_all(self, terms: Collection[str]) -> Flags:
        flags = self.alive & bool(terms)
        for term in terms:
            flags &= self.having(term)
        return flags

    def nearness(self, embedder: str, pieces: Vectors) -> Nearness | None:
        key = (embedder, pieces.shape[1])
        if key not in self._landscapes:
            self._landscapes[key] = self._survey(key)
        if (known := self._landscapes[key]) is None:
            return None
        return replace(known, cosines=self._cosines(key, pieces)[1])

    @cached_property
    def _landscapes(self) -> dict[SpaceKey, Nearness | None]:
        """What holds for every query."""
        return {}

    def _survey(self, key: SpaceKey) -> Nearness | None:
        samples = [space.sample(self.alive[offset:]) for space, offset in self._spaces(key)]
        if not sum(map(len, samples)):
            return None
        sample = np.concatenate(samples)
        among = cosines(sample, sample)[np.triu_indices(len(sample), 1)]
        places, to_centre = self._cosines(key, sample.mean(0, keepdims=True))
        usual = float(np.median(among)) if len(sample) >= _FEWEST_FOR_SCALE else None
        return Nearness(places, to_centre, usual, to_centre[0] - np.median(to_centre))

    def _cosines(self, key: SpaceKey, pieces: Vectors) -> tuple[Places, Vectors]:
        places = np.concatenate([space.owners + offset for space, offset in self._spaces(key)])
        found = np.concatenate([space.cosines(pieces) for space, _offset in self._spaces(key)], axis=1)
        living = self.alive[places]
        return places[living], found[:, living]

    def _spaces(self, key: SpaceKey) -> list[tuple[Space, int]]:
        placed = ((self.settled, 0), (self.recent, len(self.settled)))
        return [(segment.spaces[key], offset) for segment, offset in placed if key in segment.spaces]
