"""Waiting for the database for as long as it is slow, but not while it is silent."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from channels.db import database_sync_to_async
from django.db import Error, OperationalError, connection

Result = TypeVar("Result")

LOOK_SECONDS = 3
"""Work that takes longer has the database asked whether it is there."""
ANSWER_TICKS, TICK_SECONDS = 100, 0.05
"""Counted in ticks, which stretch on an overloaded machine, where it is we who are slow."""
LOOKS_IN_A_HURRY = 3

# Its own thread, since a call's is stuck and the shared ones have a script to voice.
_asking = ThreadPoolExecutor(1, "database-probe")


class Waiter:
    """One call's. Work that is given up on may still finish, and until it has, nothing more is begun."""

    def __init__(self) -> None:
        self._overdue: set[asyncio.Task[Any]] = set()

    async def wait(
        self, work: Callable[[], Coroutine[Any, Any, Result]], in_a_hurry: Callable[[], bool] = lambda: False
    ) -> Result:
        if self._overdue:
            raise OperationalError("still waiting for the database")
        task, looks = asyncio.create_task(work()), 0
        try:
            while not (await asyncio.wait([task], timeout=LOOK_SECONDS))[0]:
                looks += 1
                if (looks >= LOOKS_IN_A_HURRY and in_a_hurry()) or not await _database_answers():
                    break
        except asyncio.CancelledError:
            task.cancel()
            raise
        if task.done():
            return task.result()
        self._overdue.add(task)
        task.add_done_callback(self._forget)
        raise OperationalError("the database does not answer")

    def _forget(self, task: asyncio.Task[Any]) -> None:
        self._overdue.discard(task)
        if not task.cancelled():
            task.exception()  # Its caller has been told of a failure already.


async def _database_answers() -> bool:
    answer = asyncio.create_task(database_sync_to_async(_ask, thread_sensitive=False, executor=_asking)())
    try:
        for _ in range(ANSWER_TICKS):
            if (await asyncio.wait([answer], timeout=TICK_SECONDS))[0]:
                return bool(answer.result())
        return False
    finally:
        answer.cancel()


def _ask() -> bool:
    with suppress(Error), connection.cursor() as cursor:
        cursor.execute("SELECT 1")
        return True
    return False
