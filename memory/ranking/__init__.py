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


def rank(
    query: str, query_vector: Vectors | None, candidates: Sequence[Candidate], limit: int = 3, embedder: str = ""
) -> list[str]:
    """Recall among texts that are not stored, such as this call's lines. Best first, ties in the order given."""

    def named(vector: Vectors | None) -> dict[str, Vectors]:
        return {} if vector is None else {embedder: vector[None]}

    def document(of: Candidate) -> Document:
        vectors = named(of.vector)
        terms = tags.of_memory(of.text, of.category, vectors)
        return Document(of.id, terms, embedder=embedder, vectors=vectors.get(embedder))

    texts = {candidate.id: candidate.text for candidate in candidates}
    index, asked = Index.of([*map(document, candidates)]), Query(query, vectors=named(query_vector))
    return [found.id for found in memories.relevant(index, asked, lambda ids: {i: texts[i] for i in ids}, limit)]
