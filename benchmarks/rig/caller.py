"""Someone on a call: a microphone that keeps real time, and a note of when each piece of audio came back."""

import asyncio
import random
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from benchmarks.rig.scenes import CLAUSES, Scene, in_a_room, spoken, utterance
from providers.ports import SAMPLE_RATE, Samples

WAIT_MS = 1500
PATIENCE_SECONDS = 10
GAP_SECONDS = 0.02
"""A speaker that runs dry for longer than this within a reply has left a gap."""
OVER_AFTER_SECONDS = 0.4
EARLY_SECONDS = 0.2
"""A detector may place the end of a fading syllable this much before its last sound."""
INTERRUPTS_AFTER_SECONDS = 0.8
YIELD_SECONDS = 1.0
PHASES = 4


@dataclass(frozen=True)
class Arrival:
    at: float
    seconds: float
    gap: bool
    announced_at: float | None
    """When `tts start` came, for hardware."""


@dataclass(frozen=True)
class Turn:
    scene: Scene
    delay: float | None
    """Seconds from the end of the wait to first audio, less `firmware_gap`. None when no reply came."""
    firmware_gap: float | None
    gaps: int
    talked_over: bool


class Caller(ABC):
    frame: int
    """Samples in a message."""

    def __init__(self) -> None:
        self.arrivals: list[Arrival] = []
        self.in_reply = False
        """Whether the server says that it is still speaking."""
        self.plays_until = 0.0
        self.stopped_at = self.queued_at_stop = 0.0
        """When the server last told the device to stop speaking, and the seconds of audio that it still held."""
        self.lateness = 0.0
        """The most that the microphone has fallen behind, which is the benchmark's own fault."""
        self.flaws: set[str] = set()
        """What would have gone wrong on real firmware."""

    @abstractmethod
    async def capture(self, samples: Samples) -> float:
        """Sends whole frames, each once its last sample has been spoken. Returns the time of the first sample."""

    def note_audio(self, seconds: float, announced_at: float | None = None) -> None:
        now = time.monotonic()
        self.arrivals.append(Arrival(now, seconds, now > self.plays_until + GAP_SECONDS, announced_at))
        self.plays_until = max(now, self.plays_until) + seconds

    def note_stop(self) -> None:
        self.stopped_at = time.monotonic()
        self.queued_at_stop = max(0.0, self.plays_until - self.stopped_at)

    @classmethod
    def framed(cls, samples: Samples, phase: int) -> tuple[int, Samples]:
        """The samples before her first, and the whole frames."""
        lead = phase * cls.frame // PHASES
        return lead, in_a_room(np.pad(samples, (lead, -(lead + len(samples)) % cls.frame)))

    async def say(self, samples: Samples) -> tuple[float, float]:
        """The times of her first sound and her last. She starts anywhere within a frame."""
        lead, frames = self.framed(samples, random.randrange(PHASES))
        began = await self.capture(frames) + lead / SAMPLE_RATE
        return began, began + len(samples) / SAMPLE_RATE

    def since(self, moment: float) -> list[Arrival]:
        return [arrival for arrival in self.arrivals if arrival.at > moment]

    async def first_audio(self, after: float, patience: float = PATIENCE_SECONDS) -> Arrival | None:
        await until(lambda: bool(self.arrivals) and self.arrivals[-1].at > after, patience)
        return next(iter(self.since(after)), None)

    async def hear_out(self) -> None:
        await until(lambda: not self.in_reply and time.monotonic() > self.plays_until + OVER_AFTER_SECONDS, 60)

    async def take_turn(self, scene: Scene) -> Turn:
        """In a scene that interrupts, she leaves the reply playing, so that her next turn breaks into it."""
        interrupting = self.plays_until > time.monotonic()
        began, ended = await self.say(utterance(scene.clauses))
        due = ended + WAIT_MS / 1000
        first = await self.first_audio(ended)
        over = any(heard.at < due - EARLY_SECONDS for heard in self.since(began + interrupting * YIELD_SECONDS))
        if first is None:
            return Turn(scene, None, None, 0, over)
        await (asyncio.sleep(INTERRUPTS_AFTER_SECONDS) if scene.interrupts else self.hear_out())
        gaps = sum(heard.gap for heard in self.since(ended)[1:])
        if first.announced_at is None:
            return Turn(scene, first.at - due, None, gaps, over)
        return Turn(scene, first.announced_at - due, first.at - first.announced_at, gaps, over)

    async def converse(self, scene: Scene, turns: int, after: float) -> list[Turn]:
        """A scene that interrupts begins with one more turn, which has nothing to interrupt."""
        await asyncio.sleep(after)
        return [await self.take_turn(scene) for _turn in range(turns + scene.interrupts)]


Dial = AbstractAsyncContextManager[Caller]
Kind = TypeVar("Kind", bound=Caller)


@asynccontextmanager
async def connected(dials: Sequence[AbstractAsyncContextManager[Kind]]) -> AsyncIterator[list[Kind]]:
    """Nobody hangs up before the end, as that would start an extraction in the middle of the others' turns."""
    for clause in CLAUSES:
        spoken(clause)  # now, rather than while anyone is being timed
    async with AsyncExitStack() as stack:
        callers = [await stack.enter_async_context(dial) for dial in dials]
        yield callers
        if flaws := {flaw for caller in callers for flaw in caller.flaws}:
            print("The simulator found:", ", ".join(sorted(flaws)))


async def until(condition: Callable[[], bool], seconds: float) -> None:
    """Times are noted as messages arrive, so looking only now and then costs no accuracy."""
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        await asyncio.sleep(0.1)
