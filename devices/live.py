"""Ending a device's call at once, when it runs in this process. Any other process notices within two seconds."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from uuid import UUID, uuid4

PROCESS = uuid4()
"""A device's row names the process that took its latest call, so that any other gives way."""

_calls: list[tuple[UUID, Callable[[], object]]] = []


@contextmanager
def ended_by(device_id: UUID, hang_up: Callable[[], None]) -> Iterator[None]:
    entry = (device_id, partial(asyncio.get_running_loop().call_soon_threadsafe, hang_up))
    _calls.append(entry)
    try:
        yield
    finally:
        _calls.remove(entry)


def end_calls(device_id: UUID) -> None:
    """From any thread."""
    for device, hang_up in _calls.copy():
        if device == device_id:
            hang_up()
