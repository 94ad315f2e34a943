"""Letting this process's calls end before it stops. All but `is_draining` belong to the event loop."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from companion.voice.line import Ending

PAUSE_SECONDS = 30
"""For this long before the limit, a call is ended as soon as neither she nor the companion is speaking."""
LOOK_SECONDS = 0.1


class Drainable(Protocol):
    @property
    def is_quiet(self) -> bool:
        """She is not in a turn, and no reply is on its way."""

    def hang_up(self, ending: Ending) -> None: ...

    def close(self, ending: Ending) -> None:
        """The call is over: post any last frames, then None. Only the first reason is sent."""


_edges: list[Drainable] = []
_deadline: float | None = None


def is_draining() -> bool:
    return _deadline is not None


@contextmanager
def held(edge: Drainable) -> Iterator[None]:
    """The process waits for the end of this block."""
    _edges.append(edge)
    try:
        yield
    finally:
        _edges.remove(edge)


def begin(seconds: float) -> None:
    """Call it again to bring the limit forward."""
    global _deadline
    _deadline = asyncio.get_running_loop().time() + seconds


async def drained() -> None:
    """Returns when the last words of every call are kept."""
    while _edges:
        assert _deadline is not None
        left = _deadline - asyncio.get_running_loop().time()
        for edge in _edges:
            if left <= 0 or (left <= PAUSE_SECONDS and edge.is_quiet):
                edge.hang_up(Ending.RESTARTING)
                # At once, so that whatever she says next goes to another process while this one keeps what it has.
                edge.close(Ending.RESTARTING)
        await asyncio.sleep(LOOK_SECONDS)
