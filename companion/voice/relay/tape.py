"""Her audio since the vendor last took a turn, kept so that nothing depends on the vendor's staying."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from providers.ports import DETECTOR_FRAME, SAMPLE_RATE, Samples, VoiceDetector

logger = logging.getLogger(__name__)

FRAME_SECONDS = DETECTOR_FRAME / SAMPLE_RATE


def _frames(seconds: float) -> int:
    return round(seconds / FRAME_SECONDS)


SPEECH = 0.5
SHORTEST_SPEECH = _frames(0.16)
MARGIN = _frames(0.5)
"""Kept on each side of a turn. A pause this long also ends a run of speech."""
VENDOR_LAG = _frames(3)
"""How far the vendor's news of a turn may trail her voice."""


@dataclass(frozen=True)
class Take:
    audio: Samples
    voiced: bool
    """Whether our own detector heard speech in it too."""


class Tape:
    def __init__(self, new_detector: Callable[[], VoiceDetector], changed: Callable[[], None]) -> None:
        self._new_detector = new_detector
        self._changed = changed
        self._detector: VoiceDetector | None = None
        self._frames: list[Samples] = []
        self._voiced: list[bool] = []
        """One for each frame judged so far."""
        self._leftover: Samples = np.zeros(0, np.float32)
        self._arrived, self._judging = asyncio.Event(), asyncio.Lock()
        self._run = self._silent = 0
        self.held = False
        """The vendor hears speech, so even what sounds to us like silence is kept."""
        self.deaf = False
        self.voice_at = asyncio.get_running_loop().time()

    @property
    def seconds(self) -> float:
        return len(self._frames) * FRAME_SECONDS

    @property
    def has_speech(self) -> bool:
        return self._voiced.count(True) >= SHORTEST_SPEECH

    @property
    def talking_seconds(self) -> float:
        """How much voice there has been since her last pause."""
        return self._run * FRAME_SECONDS

    def add(self, samples: Samples) -> None:
        samples = np.concatenate([self._leftover, samples])
        whole = len(samples) - len(samples) % DETECTOR_FRAME
        self._leftover = samples[whole:]
        self._frames.extend(samples[:whole].reshape(-1, DETECTOR_FRAME))
        self._arrived.set()

    def add_pause(self) -> None:
        self.add(np.zeros(2 * MARGIN * DETECTOR_FRAME, np.float32))

    async def follow(self) -> None:
        """Runs until cancelled."""
        while await self._arrived.wait():
            self._arrived.clear()
            await self.catch_up()

    async def catch_up(self) -> None:
        async with self._judging:
            if frames := self._frames[len(self._voiced) :]:
                self._mark(await self._judged(frames))
                self._changed()

    async def take_turn(self) -> Take:
        """Up to her last pause: she may have begun the next turn while the vendor's news was on its way."""
        await self.catch_up()
        async with self._judging:
            voiced = np.flatnonzero(self._voiced)
            end = len(self._voiced)
            gaps = np.diff(voiced, append=end)
            pauses = np.flatnonzero((gaps > MARGIN) & (voiced + gaps >= end - VENDOR_LAG))
            if len(pauses) and pauses[-1] + 1 >= SHORTEST_SPEECH:
                spoken, resumed = voiced[pauses[-1]], voiced[pauses[-1]] + gaps[pauses[-1]]
                end = max(spoken + MARGIN, resumed - MARGIN)
            else:
                self._run = 0
            take = Take(_joined(self._frames[:end]), self._voiced[:end].count(True) >= SHORTEST_SPEECH)
            self._drop(end)
            self.held = False
            return take

    def rest(self) -> Samples:
        """All that no turn has taken."""
        return _joined([*self._frames, self._leftover])

    def _mark(self, verdicts: list[bool]) -> None:
        self._voiced += verdicts
        for voiced in verdicts:
            self._silent = 0 if voiced else self._silent + 1
            self._run = self._run + voiced if self._silent < MARGIN else 0
        if any(verdicts):
            self.voice_at = asyncio.get_running_loop().time()
        if not (self.held or self.has_speech):
            self._drop(max(0, len(self._voiced) - VENDOR_LAG))

    def _drop(self, count: int) -> None:
        del self._frames[:count], self._voiced[:count]

    async def _judged(self, frames: list[Samples]) -> list[bool]:
        def judge() -> list[bool]:
            self._detector = self._detector or self._new_detector()
            return list((self._detector.probabilities(_joined(frames)) >= SPEECH).tolist())

        if not self.deaf:
            try:
                return await asyncio.to_thread(judge)
            except Exception:
                logger.exception("Voice detection failed")
                self.deaf = True
        return [False] * len(frames)


def _joined(frames: list[Samples]) -> Samples:
    return np.concatenate(frames) if frames else np.zeros(0, np.float32)
