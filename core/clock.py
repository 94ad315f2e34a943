"""The time, which a replay can set."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime

from django.utils import timezone

_set_time: ContextVar[datetime | None] = ContextVar("set_time", default=None)


def now() -> datetime:
    return _set_time.get() or timezone.now()


@contextmanager
def at(moment: datetime) -> Iterator[None]:
    token = _set_time.set(moment)
    try:
        yield
    finally:
        _set_time.reset(token)
