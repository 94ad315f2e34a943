"""Threads for the local speech models. Each kind has its own, so that a voice never queues behind a recogniser."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from providers.ports import Recognition, Samples, Speech, Unavailable

Result = TypeVar("Result")

_recognition = ThreadPoolExecutor(2, "recognition")
_synthesis = ThreadPoolExecutor(2, "synthesis")
_job = threading.local()


class ThreadedRecogniser:
    def transcribe(self, audio: Samples, hints: Sequence[str] = ()) -> Recognition:
        raise NotImplementedError

    async def recognise(self, piece: Samples, hints: Sequence[str] = ()) -> Recognition:
        return await _run(_recognition, lambda: self.transcribe(piece, hints))


class ThreadedSynthesiser:
    def speak(self, text: str, speed: float = 1.0) -> Speech:
        raise NotImplementedError

    async def stream(self, text: str, speed: float = 1.0) -> AsyncGenerator[Speech, None]:
        yield await _run(_synthesis, lambda: self.speak(text, speed))


def stop_if_abandoned() -> None:
    """A model cannot be stopped in mid-step, so it asks between steps whether anyone is still waiting."""
    if (abandoned := getattr(_job, "abandoned", None)) and abandoned.is_set():
        raise Unavailable("the answer is no longer wanted")


async def _run(pool: ThreadPoolExecutor, work: Callable[[], Result]) -> Result:
    abandoned = threading.Event()

    def job() -> Result:
        _job.abandoned = abandoned
        return work()

    try:
        return await asyncio.get_running_loop().run_in_executor(pool, job)
    finally:
        abandoned.set()
