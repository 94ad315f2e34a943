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
            _empty_if_due()
            return work(*args, **kwargs)

        _emptiers.append(cached.cache_clear)
        return cast(Callable[Arguments, Result], cached)

    return decorate


def _empty_if_due() -> None:
    global _emptied_at
    if (now := time.monotonic()) - _emptied_at > KEPT_SECONDS:
        _emptied_at = now
        for empty in _emptiers:
            empty()
