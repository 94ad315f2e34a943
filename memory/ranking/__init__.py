"""Scoring for recall and search. Free of Django and of language models; `memory.search` feeds it."""

from collections.abc import Sequence
from dataclasses import dataclass

from memory.ranking import memories, tags
from memory.ranking.index import Index
from memory.ranking.query import Query
from memory.ranking.segments import Document, Vectors


@dataclass(frozen=True)
class Candidate:
    id: str
    text: str
    category: str
    vector: Vectors | None
    """Unit length, from the embedder that made the query's vector."""


def rank(query: str, query_vector: Vectors | None, candidates: Sequence[Candidate], limit: int = 3) -> list[str]:
    """Recall among texts that are not stored, such as this call's lines. Best first, ties in the order given."""
    texts = {candidate.id: candidate.text for candidate in candidates}
    index = Index.of(
        [
            Document(c.id, tags.of_memory(c.text, c.category), vectors=None if c.vector is None else c.vector[None])
            for c in candidates
        ]
    )
    asked = Query(query, vectors={} if query_vector is None else {"": query_vector[None]})
    return [found.id for found in memories.relevant(index, asked, lambda ids: {i: texts[i] for i in ids}, limit)]
