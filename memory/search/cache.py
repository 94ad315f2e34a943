"""This process's indexes. Each is checked against the database before every use, so no process serves a stale one.

An entry names the transaction that wrote it. Every transaction before the `horizon` had ended when we last looked, so
only entries written since can be news. That holds in whatever order writers commit, and takes no lock.
"""

import threading
import time
from collections import OrderedDict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

import numpy as np
from django.db import connection

from memory.ranking import tags
from memory.ranking.index import Index
from memory.ranking.segments import Document, Facts
from memory.search.models import Entry, Layer
from memory.search.sources import SOURCES

MOST_BYTES = 512 * 2**20
MOST_INDEXES = 1024
IDLE_SECONDS = 30 * 60
"""Far less than the day for which a deletion is announced."""
_BATCH = 5000
_NEWS = """
    SELECT horizon, row_id, revision, writer
    FROM (SELECT pg_snapshot_xmin(pg_current_snapshot())::text::bigint AS horizon) AS now
    LEFT JOIN search_entry ON owner = %s AND layer = %s AND writer >= coalesce(%s, horizon)
"""


@dataclass
class _Kept:
    lock: threading.Lock = field(default_factory=threading.Lock)
    index: Index | None = None
    nbytes: int = 0
    horizon: int | None = None
    seen: dict[UUID, int] = field(default_factory=dict)
    """The revisions of the entries past the horizon, which the next look will find again."""
    used_at: float = field(default_factory=time.time)


_kept: OrderedDict[tuple[UUID, Layer], _Kept] = OrderedDict()
_lock = threading.Lock()
_sweeper: threading.Timer | None = None


def index_of(owner: UUID, layer: Layer) -> Index:
    """As of now. It knows nothing of consent or of who is asking: read whatever it finds through a Scope."""
    with _lock:
        _trim()
        kept = _kept.setdefault((owner, layer), _Kept())
        kept.used_at = time.time()
        _kept.move_to_end((owner, layer))
    with kept.lock:
        index = _brought_up_to_date(kept, owner, layer)
    _sweep()
    return index


def drop(owner: UUID) -> None:
    with _lock:
        for layer in Layer:
            _kept.pop((owner, layer), None)


def held_bytes() -> int:
    return sum(kept.nbytes for kept in list(_kept.values()))


def _brought_up_to_date(kept: _Kept, owner: UUID, layer: Layer) -> Index:
    with connection.cursor() as cursor:
        cursor.execute(_NEWS, [owner, layer, kept.horizon])
        rows = cursor.fetchall()
    horizon, news = rows[0][0], [row[1:] for row in rows if row[1]]
    # Both ways: one that we saw and that is no longer there was rolled back.
    changed = {key for key, _revision in {row[:2] for row in news} ^ kept.seen.items()}
    if kept.index is None or len(changed) > _BATCH:
        kept.index = Index.of(_documents(owner, layer, None))
    elif changed:
        kept.index = kept.index.changed([key.hex for key in changed], _documents(owner, layer, changed))
    kept.horizon, kept.nbytes = horizon, kept.index.nbytes
    kept.seen = {key: revision for key, revision, writer in news if writer >= horizon}
    return kept.index


def _documents(owner: UUID, layer: Layer, ids: Collection[UUID] | None) -> list[Document]:
    source = SOURCES[layer]
    entries, rows = Entry.objects.filter(owner=owner, layer=layer, gone=False), source.rows(owner)
    if ids is not None:
        entries, rows = entries.filter(row_id__in=ids), rows.filter(pk__in=ids)
    stored = list(entries.values_list("row_id", "edition", "terms", "embedder", "width", "vectors"))
    facts: dict[UUID, Facts] = dict(source.facts(rows)) if stored else {}
    # What no job has read yet is found by its keywords meanwhile.
    unread = [key for key, edition, *_rest in stored if edition != tags.EDITION]
    fresh: dict[UUID, Any] = {}
    for start in range(0, len(unread), _BATCH):
        wordings = source.wordings(owner, unread[start : start + _BATCH])
        fresh |= {key: found.terms({}) for key, found in wordings.items()}
    return [
        Document(
            key.hex,
            terms,
            facts[key],
            embedder,
            np.frombuffer(vectors, np.float16).reshape(-1, width) if vectors else None,
        )
        for key, _edition, stored_terms, embedder, width, vectors in stored
        if key in facts and (terms := fresh.get(key, stored_terms))
    ]


def _trim() -> None:
    """Least recently used first. The one in use stays, however large."""
    while _kept:
        is_idle = time.time() - next(iter(_kept.values())).used_at > IDLE_SECONDS
        if not (is_idle or len(_kept) > MOST_INDEXES or (len(_kept) > 1 and held_bytes() > MOST_BYTES)):
            return
        _kept.popitem(last=False)


def _sweep() -> None:
    """Also by a timer, so that an idle process does not keep what was made from words that have since been erased."""
    global _sweeper
    with _lock:
        _trim()
        if _kept and (_sweeper is threading.current_thread() or not (_sweeper and _sweeper.is_alive())):
            _sweeper = threading.Timer(IDLE_SECONDS / 10, _sweep)
            _sweeper.daemon = True
            _sweeper.start()
