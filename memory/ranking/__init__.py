"""Which of her memories bear on what she has just said. Free of Django and of language models."""

from collections.abc import Sequence
from dataclasses import dataclass

from memory.ranking import evidence
from memory.ranking.evidence import Vector
from memory.ranking.terms import Reading, read

RELEVANT = 1.0
_SHARE_OF_BEST = 0.45
"""A memory far weaker than the best one is left out, even when there is room for it."""


@dataclass(frozen=True)
class Candidate:
    id: str
    text: str
    category: str
    vector: Vector | None
    """Unit length, from the embedder that made the query's vector."""


def rank(query: str, query_vector: Vector | None, candidates: Sequence[Candidate], limit: int = 3) -> list[str]:
    """The ids of the relevant candidates, best first, ties in the order given. Blocks."""
    asked = read(query)
    if not candidates or _is_trivia(asked):
        return []
    memories = [read(candidate.text) for candidate in candidates]
    categories = [candidate.category for candidate in candidates]
    signs = zip(
        evidence.by_keywords(asked, memories),
        evidence.by_name(asked, memories),
        evidence.by_topic(asked, memories, categories),
        evidence.by_kind(asked, memories, categories),
        # The vector of a line with no content, such as 嗯, points nowhere in particular.
        evidence.by_meaning(query_vector if asked.terms else None, [candidate.vector for candidate in candidates]),
        strict=True,
    )
    scores = [sum(parts) for parts in signs]
    least = max(RELEVANT, _SHARE_OF_BEST * max(scores))
    relevant = sorted((index for index, score in enumerate(scores) if score >= least), key=lambda index: -scores[index])
    return [candidates[index].id for index in relevant[:limit]]


def _is_trivia(query: Reading) -> bool:
    return bool(query.lexicon.trivia.search(query.folded)) and not query.lexicon.herself.search(query.folded)
