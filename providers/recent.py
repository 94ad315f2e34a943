"""Caches for what is worked out from a sentence. It is read many times in a turn or a job, and seldom afterwards."""

import time
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar, cast

KEPT_SECONDS = 300

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_emptiers: list[Callable[[], None]] = []
_emptied_at = time.monotonic()


def recent(most: int) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Like `lru_cache`, but all are emptied every few minutes, or a process would grow for hours while they filled."""

    def decorate(work: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        @lru_cache(maxsize=most)
        @wraps(work)
        def cached(*args: Any, **kwargs: Any) -> Result:
            if time.monotonic() - _emptied_at > KEPT_SECONDS:
                empty_all()
            return work(*args, **kwargs)

        _emptiers.append(cached.cache_clear)
        return cast(Callable[Arguments, Result], cached)

    return decorate


def empty_all() -> None:
    global _emptied_at
    _emptied_at = time.monotonic()
    for empty in _emptiers:
        empty()
