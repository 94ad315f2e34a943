"""What bears on something that she has said: her memories first, and then the library."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from django.db.models import QuerySet

from core.access import Scope
from memory.models import Memory
from memory.ranking import memories
from memory.ranking.index import Index
from memory.ranking.query import Found, Query
from memory.search import asking, cache, library
from memory.search.models import Article, Layer
from memory.search.sources import EVERYONE

MOST_ITEMS = 3
EMBEDDING_SECONDS = 1.0
_PIECES = 4
_LONGEST = 600
"""Of a longer turn, recall reads the end: that is what the reply answers."""


@dataclass(frozen=True)
class Recalled:
    memories: tuple[tuple[Memory, Found], ...] = ()
    articles: tuple[tuple[Article, Found], ...] = ()


@dataclass(frozen=True)
class Enquiry:
    """In three steps, so that a call holds no database connection while it waits for an embedder."""

    scope: Scope
    query: Query
    hers: Index
    library: Index

    @classmethod
    def begin(cls, scope: Scope, text: str) -> Self:
        hers = cache.index_of(scope.elder.pk, Layer.MEMORY) if scope.sees_words else Index.of([])
        text = text[-_LONGEST:]
        query = asking.query(scope, text) if hers.count else Query(text)
        return cls(scope, query, hers, cache.index_of(EVERYONE, Layer.LIBRARY))

    @property
    def is_idle(self) -> bool:
        return not (self.query.text.strip() and (self.hers.count or self.library.count))

    def embedded(self) -> Self:
        stored_by = self.hers.embedders | self.library.embedders
        vectors = asking.embed(self.scope, self.query.text, stored_by, pieces=_PIECES, seconds=EMBEDDING_SECONDS)
        return replace(self, query=replace(self.query, vectors=vectors))

    def answer(self, allowed: QuerySet[Memory], may_raise: Callable[[str, str], bool]) -> Recalled:
        """Three items at most, in all. `may_raise` takes a text and, for a memory, its category."""
        rows = asking.Rows(allowed, lambda row: row.content if may_raise(row.content, row.category) else "")
        hers = tuple((rows.by_id[f.id], f) for f in memories.relevant(self.hers, self.query, rows, MOST_ITEMS))
        articles = asking.Rows(
            library.published(self.scope.elder.language),
            lambda row: row.title if may_raise(f"{row.title} {row.text}", "") else "",
        )
        found = (
            memories.relevant(self.library, self.query, articles, 1, personal=False) if len(hers) < MOST_ITEMS else []
        )
        return Recalled(hers, tuple((articles.by_id[f.id], f) for f in found))
