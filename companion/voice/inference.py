"""Threads for the models. Each kind has its own, so that detection never queues behind recognition.

A call has one job of a kind in hand at a time, which bounds these queues and shares them fairly.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")


class Pool:
    def __init__(self, name: str, threads: int) -> None:
        self._executor = ThreadPoolExecutor(threads, name)

    async def run(self, work: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._executor, work, *arguments)


detection = Pool("detection", 2)
recognition = Pool("recognition", 4)
synthesis = Pool("synthesis", 4)
