"""A batch of documents, laid out for searching: sorted postings, and a matrix for each embedder."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
Scores = NDArray[np.float32]
SpaceKey = tuple[str, int]
"""An embedder, and the width of its vectors."""

TERMS = np.dtype([("code", "<u4"), ("weight", "<f4")])
_BYTES_AN_ID = 200
_SAMPLE = 48


class Facts(NamedTuple):
    """What is known of a document besides its words. Times are in seconds."""

    said: float = 0.0
    begins: float = math.nan
    ends: float = math.nan
    """With `begins`, when the thing that it tells of happened, or will."""
    until: float = math.inf
    weight: float = 1.0
    conversation: int = 0
    sequence: int = 0


FACTS = np.dtype([(name, "f8" if kind is float else "i8") for name, kind in Facts.__annotations__.items()])


class Document(NamedTuple):
    id: str
    terms: bytes
    """An array of TERMS."""
    facts: Facts = Facts()
    embedder: str = ""
    vectors: NDArray[np.floating[Any]] | None = None
    """One unit row for each piece of its text."""


def cosines(few: Vectors, many: Vectors) -> Vectors:
    """Not a matrix product: BLAS would share that among threads, which stall each other on a busy server."""
    found: Vectors = np.vecdot(many[:, None], few).T
    return found


@dataclass(frozen=True)
class Space:
    """The vectors of one embedder. A document's rows lie together, from its place in `starts`."""

    matrix: Vectors
    row_owners: NDArray[np.int32]

    @cached_property
    def starts(self) -> NDArray[np.intp]:
        return np.flatnonzero(np.diff(self.row_owners, prepend=-1))

    @cached_property
    def owners(self) -> NDArray[np.int32]:
        return self.row_owners[self.starts]

    def cosines(self, pieces: Vectors) -> Vectors:
        """A document is as near as its nearest piece."""
        found = cosines(pieces, self.matrix)
        return found if len(self.starts) == len(self.matrix) else np.maximum.reduceat(found, self.starts, axis=1)

    def sample(self, alive: NDArray[np.bool_]) -> Vectors:
        starts = self.starts[alive[self.owners]]
        return self.matrix[starts[:: max(1, math.ceil(len(starts) / _SAMPLE))]]


@dataclass(frozen=True)
class Segment:
    ids: list[str]
    facts: NDArray[Any]
    codes: NDArray[np.uint32]
    owners: NDArray[np.int32]
    weights: Scores
    spaces: dict[SpaceKey, Space]

    @classmethod
    def of(cls, documents: Sequence[Document]) -> Self:
        terms = np.frombuffer(b"".join(document.terms for document in documents), TERMS)
        sizes = [len(document.terms) // TERMS.itemsize for document in documents]
        owners = np.repeat(np.arange(len(documents), dtype=np.int32), sizes)
        embedded: dict[SpaceKey, dict[int, Vectors]] = defaultdict(dict)
        for place, document in enumerate(documents):
            if document.vectors is not None:
                embedded[document.embedder, document.vectors.shape[1]][place] = document.vectors
        spaces = {
            key: Space(
                np.nan_to_num(np.concatenate(list(rows.values()), dtype=np.float32), copy=False),
                np.repeat(np.array(list(rows), np.int32), [len(vectors) for vectors in rows.values()]),
            )
            for key, rows in embedded.items()
        }
        order = np.argsort(terms["code"])
        facts = np.array([tuple(document.facts) for document in documents], FACTS)
        ids = [document.id for document in documents]
        return cls(ids, facts, terms["code"][order], owners[order], terms["weight"][order], spaces)

    @classmethod
    def joined(cls, parts: Sequence["Segment"]) -> Self:
        placed = [(part, sum(map(len, parts[:number]))) for number, part in enumerate(parts)]
        codes = np.concatenate([part.codes for part in parts])
        order = np.argsort(codes, kind="stable")
        spaces = {
            key: Space(
                np.concatenate([part.spaces[key].matrix for part in parts if key in part.spaces]),
                np.concatenate([part.spaces[key].row_owners + start for part, start in placed if key in part.spaces]),
            )
            for key in {key for part in parts for key in part.spaces}
        }
        return cls(
            [key for part in parts for key in part.ids],
            np.concatenate([part.facts for part in parts]),
            codes[order],
            np.concatenate([part.owners + start for part, start in placed])[order],
            np.concatenate([part.weights for part in parts])[order],
            spaces,
        )

    def only(self, kept: NDArray[np.bool_]) -> "Segment":
        moved, postings = (np.cumsum(kept) - 1).astype(np.int32), kept[self.owners]
        spaces = {
            key: Space(space.matrix[rows], moved[space.row_owners[rows]])
            for key, space in self.spaces.items()
            if (rows := kept[space.row_owners]).any()
        }
        ids = [key for key, keep in zip(self.ids, kept, strict=True) if keep]
        owners = moved[self.owners[postings]]
        return Segment(ids, self.facts[kept], self.codes[postings], owners, self.weights[postings], spaces)

    def wipe(self, gone: NDArray[np.bool_]) -> None:
        """The vector of what was deleted does not wait in memory for the next merge."""
        if gone.any():
            for space in self.spaces.values():
                space.matrix[gone[space.row_owners]] = 0

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def places(self) -> dict[str, int]:
        return {key: place for place, key in enumerate(self.ids)}

    @property
    def nbytes(self) -> int:
        arrays = (self.facts, self.codes, self.owners, self.weights, *(space.matrix for space in self.spaces.values()))
        return sum(array.nbytes for array in arrays) + _BYTES_AN_ID * len(self)

    def holders(self, code: int) -> tuple[NDArray[np.int32], Scores]:
        # With a plain int, numpy would convert the whole array first.
        key = np.uint32(code)
        found = slice(self.codes.searchsorted(key), self.codes.searchsorted(key, "right"))
        return self.owners[found], self.weights[found]
