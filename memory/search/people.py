"""The graph's aliases, kept between turns for as long as nothing that they rest on has changed."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from uuid import UUID

from django.db import connection

from core.access import Scope
from memory.graph import aliases

MOST_KEPT = 1024
# A row's xmin changes whenever it is written.
_STAMP = "SELECT count(*), sum(xmin::text::bigint) FROM graph_alias WHERE elder_id = %s"

_kept: OrderedDict[UUID, tuple[Hashable, list[frozenset[str]]]] = OrderedDict()
_lock = threading.Lock()


def other_names(scope: Scope, text: str) -> list[str]:
    """The other words for whomever the text mentions."""
    with connection.cursor() as cursor:
        cursor.execute(_STAMP, [scope.elder.pk])
        count, written = cursor.fetchone()
    if not count:
        drop(scope.elder.pk)
        return []
    # Whatever is sealed, forgotten or corrected raises her epoch.
    stamp = (count, written, scope.elder.epoch, scope.sees_words, scope.sees_health)
    kept_stamp, groups = _kept.get(scope.elder.pk, (None, []))
    if kept_stamp != stamp:
        groups = aliases.groups(scope)
    with _lock:
        _kept[scope.elder.pk] = stamp, groups
        _kept.move_to_end(scope.elder.pk)
        if len(_kept) > MOST_KEPT:
            _kept.popitem(last=False)
    return sorted(aliases.expand(text, groups))


def drop(elder_id: UUID) -> None:
    with _lock:
        _kept.pop(elder_id, None)
