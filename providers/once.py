"""A cache for things that are costly to make and own threads."""

import os
import threading
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Made = TypeVar("Made")


def once(make: Callable[Arguments, Made]) -> Callable[Arguments, Made]:
    """Like functools.cache, but two threads never both make it, and a forked worker makes its own."""
    made: dict[object, Made] = {}
    locks: dict[object, threading.Lock] = {}

    @wraps(make)
    def cached(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Made:
        key = (os.getpid(), args, tuple(kwargs.items()))
        with locks.setdefault(key, threading.Lock()):
            if key not in made:
                made[key] = make(*args, **kwargs)
            return made[key]

    return cached
