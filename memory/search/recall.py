"""What bears on something that she has said: her memories first, and then the library."""

from collections.abc import Callable
from dataclasses import dataclass, replace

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


class Enquiry:
    """In two steps, so that a call holds no database connection while it waits for `embedding` between them."""

    def __init__(self, scope: Scope, text: str) -> None:
        self._scope, text = scope, text[-_LONGEST:]
        self._hers = cache.index_of(scope.elder.pk, Layer.MEMORY) if scope.sees_words else Index.of([])
        self._library = cache.index_of(EVERYONE, Layer.LIBRARY)
        self.is_idle = not (text.strip() and (self._hers.count or self._library.count))
        stored_by = self._hers.embedders | self._library.embedders
        self.embedding = asking.Embedding(scope, text, stored_by, pieces=_PIECES, seconds=EMBEDDING_SECONDS)
        self._query = asking.query(scope, text) if self._hers.count else Query(text)
        self._worded = memories.by_wording(self._hers, self._query)

    def answer(
        self, allowed: QuerySet[Memory], may_raise: Callable[[str, str], bool], most: int = MOST_ITEMS
    ) -> Recalled:
        """`most` counts both kinds together. `may_raise` takes a text and, for a memory, its category."""
        query = replace(self._query, vectors=self.embedding.vectors())
        rows = asking.Rows(allowed, lambda row: row.content if may_raise(row.content, row.category) else "")
        found = memories.relevant(self._hers, query, rows, most, self._worded)
        hers = tuple((rows.by_id[f.id], f) for f in found)
        if len(hers) == most or not self._library.count:
            return Recalled(hers)
        articles = asking.Rows(
            library.published(self._scope.elder.language),
            lambda row: row.title if may_raise(f"{row.title} {row.text}", "") else "",
        )
        # Nothing of hers steers the library: not even the names in her graph.
        bare = Query(query.text, vectors=query.vectors)
        worded = memories.by_wording(self._library, bare, personal=False)
        found = memories.relevant(self._library, bare, articles, 1, worded)
        return Recalled(hers, tuple((articles.by_id[f.id], f) for f in found))
