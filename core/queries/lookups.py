"""Query fragments for paths on which the ORM's own cost shows."""

from collections.abc import Iterable
from uuid import UUID

from django.db.models.expressions import RawSQL


def ids(keys: Iterable[UUID]) -> RawSQL:
    """For `__in`. They go as one array, since the ORM takes milliseconds over a list of hundreds."""
    return RawSQL("SELECT unnest(%s::uuid[])", [list(keys)])
