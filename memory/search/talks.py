"""Searching her conversations."""

from dataclasses import dataclass, replace

from core.access import Scope
from core.models import Turn
from memory.ranking import turns
from memory.ranking.query import Found
from memory.search import asking, cache
from memory.search.models import Layer
from memory.search.sources import searchable_turns, words_of

MOST_HITS = 100
EMBEDDING_SECONDS = 5.0
_PIECES = 16


@dataclass(frozen=True)
class Hit:
    turn: Turn
    """Read its text through `core.sources.overlays`."""
    found: Found


def search(scope: Scope, text: str, limit: int = 10) -> list[Hit]:
    """Best first, one turn a hit. Raises ValidationError for a text past the limit."""
    text = asking.checked(text)
    if not (text and scope.sees_words):
        return []
    index = cache.index_of(scope.elder.pk, Layer.TURN)
    embedding = asking.Embedding(scope, text, index.embedders, pieces=_PIECES, seconds=EMBEDDING_SECONDS)
    query = replace(asking.query(scope, text, "past"), vectors=embedding.vectors())
    rows = asking.Rows(searchable_turns(scope), words_of)
    found = turns.search(index, query, rows, min(limit, MOST_HITS))
    readable = rows([one.id for one in found])
    return [Hit(rows.by_id[one.id], one) for one in found if one.id in readable]
