"""The device simulator as a caller. Its Opus is encoded once for all callers, and what comes back is only timed."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache, lru_cache
from itertools import product

import numpy as np

from benchmarks.rig.caller import PATIENCE_SECONDS, PHASES, Caller
from benchmarks.rig.scenes import SCENES, utterance
from devices.simulator import audio, session
from devices.simulator.boot import Boot, Identity
from devices.simulator.speaker import Flaw, Speaker
from providers.ports import SAMPLE_RATE, Samples
from providers.sound.opus import PACKET_SECONDS


@lru_cache(maxsize=100)
def _packets(samples: bytes) -> list[bytes]:
    return audio.encode(np.frombuffer(samples, np.float32))


class TimedSpeaker(Speaker):
    def __init__(self, caller: Caller) -> None:
        super().__init__()
        self._caller = caller

    def start(self, at: float) -> None:
        super().start(at)
        self._caller.in_reply = True

    def packet(self, packet: bytes, seconds: float, at: float) -> None:
        super().packet(packet, seconds, at)
        self._caller.note_audio(seconds, self.current.started_at if self.current else None)

    def stop(self, at: float, cause: str = "`tts stop`") -> None:
        super().stop(at, cause)
        self._caller.in_reply = False
        self._caller.note_stop()

    def fault(self, flaw: Flaw, detail: str) -> None:
        if flaw is not Flaw.GAP:  # Callers count those, and more strictly.
            self._caller.flaws.add(flaw)


class Device(Caller):
    frame = round(SAMPLE_RATE * PACKET_SECONDS)

    def __init__(self, call: session.Session) -> None:
        super().__init__()
        self._call = call
        call.speaker = TimedSpeaker(self)

    async def capture(self, samples: Samples) -> float:
        packets = _packets(samples.tobytes())
        speaking = await asyncio.wait_for(self._call.say(packets), len(packets) * PACKET_SECONDS + 6 * PATIENCE_SECONDS)
        starts = [at - count * PACKET_SECONDS for count, at in enumerate(speaking.sent_at, 1)] or [time.monotonic()]
        self.lateness = max(self.lateness, max(starts) - min(starts))
        return min(starts)


@cache
def _encode_scenes() -> None:
    """Encoding in the middle of a run would hold up every caller."""
    for scene, phase in product(SCENES, range(PHASES)):
        _packets(Device.framed(utterance(scene.clauses), phase)[1].tobytes())


@asynccontextmanager
async def dial(host: str, token: str, mode: str) -> AsyncIterator[Caller]:
    _encode_scenes()
    async with session.call(Boot(Identity(), f"ws://{host}/ws/device/", token), mode) as call:
        yield Device(call)
