"""Turns what arrives, spoken or typed, into her turns, in the order that she gave them."""

import asyncio
import logging
from collections import deque
from collections.abc import AsyncIterator, Callable
from enum import Enum, auto

import numpy as np

from companion.voice.line import Notice
from companion.voice.partner import Partner, Utterance
from companion.voice.patience import Part, Patience
from companion.voice.setup import Setup
from companion.voice.tasks import Tasks
from companion.voice.telling import Scribe
from companion.voice.turns import as_pcm
from providers.ports import DETECTOR_FRAME, SAMPLE_RATE, Samples, VoiceDetector

logger = logging.getLogger(__name__)

MOST_SAMPLES_HELD = 240 * SAMPLE_RATE
MOST_TYPED_WAITING = 5
BACKLOG = SAMPLE_RATE // 2
"""Less is judged on the event loop, since a hop to a thread costs more than the detector does."""
BATCH = SAMPLE_RATE * 18 // 100
"""Judging a packet costs nearly as much as judging three."""
STILL_SOUNDING, FADING = 0.15, 0.97
"""Of the loudest recent packet, which counts for less with each one after it."""


class _Signal(Enum):
    HOLD = auto()
    RELEASE = auto()
    CLOSE = auto()


class Ear:
    """Two stages, so that detection keeps up while recognition and saving take their time."""

    def __init__(
        self,
        partner: Partner,
        setup: Setup,
        tasks: Tasks,
        expect: Callable[[Utterance | None], None],
        changed: Callable[[], None],
        notify: Callable[[Notice], None],
    ) -> None:
        self._new_detector, self._changed, self._notify = setup.new_detector, changed, notify
        scribe = Scribe(partner, setup.language, tasks)
        self._patience = Patience(partner, scribe, setup.end_of_turn_ms, setup.prepare, expect, self._hand_over)
        self._loop = asyncio.get_running_loop()
        self._detector: VoiceDetector | None = None
        self._deaf = self._held_in_vain = False
        self._leftover: Samples = np.zeros(0, np.float32)
        self._arrivals: deque[list[Samples] | Utterance | _Signal] = deque()
        self._arrived = asyncio.Event()
        self._arrived_at = self._loudest = 0.0
        self._flush: asyncio.TimerHandle | None = None
        self._turns: asyncio.Queue[Part | Utterance | None] = asyncio.Queue()
        self._unjudged = self._unkept = self._typed_waiting = self._spoken_waiting = 0

    @property
    def hearing(self) -> bool:
        return self._patience.finder.in_turn

    @property
    def working(self) -> bool:
        """A finished turn has yet to be recognised or kept."""
        return self._typed_waiting + self._spoken_waiting > 0

    @property
    def quiet(self) -> bool:
        """Nothing that has arrived could still become a turn."""
        return not (self._unjudged or self._patience.finder.stirring or self.working)

    @property
    def last_words_at(self) -> float:
        """Within a turn that is still going on."""
        return self._patience.last_words_at

    def take_audio(self, samples: Samples, at_once: bool) -> bool:
        """False when too much is waiting already. Unless something hangs on it, it waits to be judged in a batch."""
        if self._unjudged + self._unkept + len(samples) > MOST_SAMPLES_HELD:
            return False
        if self._deaf or not len(samples):
            return True
        self._unjudged += len(samples)
        self._arrived_at = self._loop.time()
        self._patience.fall_behind()
        if self._arrivals and isinstance(last := self._arrivals[-1], list):
            last.append(samples)
        else:
            self._arrivals.append([samples])
        level = float(np.abs(samples[-DETECTOR_FRAME // 2 :]).max())
        self._loudest = max(level, self._loudest * FADING)
        sounding = level > self._loudest * STILL_SOUNDING
        if at_once or self.working or self._unjudged >= BATCH or self._patience.is_eager(self._unjudged, sounding):
            self._arrived.set()
        elif not self._flush:
            self._flush = self._loop.call_later(BATCH / SAMPLE_RATE, self._arrived.set)
        return True

    def take_text(self, text: str) -> bool:
        """False when too much is waiting already."""
        if self._typed_waiting >= MOST_TYPED_WAITING:
            return False
        self._typed_waiting += 1
        self._arrive(Utterance(text, typed=True))
        return True

    def hold(self) -> None:
        self._arrive(_Signal.HOLD)

    def release(self) -> None:
        self._arrive(_Signal.RELEASE)

    def close(self) -> None:
        """Whatever has arrived still becomes a turn."""
        self._arrive(_Signal.CLOSE)

    async def detect(self) -> None:
        """Runs until the ear is closed."""
        try:
            while (arrival := await self._next()) is not _Signal.CLOSE:
                if isinstance(arrival, list):
                    await self._follow(arrival)
                elif arrival is _Signal.HOLD:
                    self._patience.held, self._held_in_vain = True, True
                else:
                    self._patience.end()
                    if isinstance(arrival, Utterance):
                        self._turns.put_nowait(arrival)
                    else:
                        if self._patience.held and self._held_in_vain:
                            self._notify(Notice.NOT_UNDERSTOOD)
                        self._patience.held = False
                self._changed()
            self._patience.end()
        finally:
            self._patience.close()
            self._turns.put_nowait(None)

    async def turns(self) -> AsyncIterator[Part | Utterance]:
        """A turn counts as waiting until the caller comes back for the next."""
        while (turn := await self._turns.get()) is not None:
            yield turn
            if isinstance(turn, Utterance):
                self._typed_waiting -= 1
            else:
                self._spoken_waiting -= 1
                self._unkept -= len(turn.audio)
            del turn  # Or its audio would be held until she next speaks.
            self._changed()

    def _arrive(self, arrival: list[Samples] | Utterance | _Signal) -> None:
        self._arrivals.append(arrival)
        self._arrived.set()

    async def _next(self) -> list[Samples] | Utterance | _Signal:
        if not self._arrivals:
            self._arrived.clear()
            await self._arrived.wait()
        if self._flush:
            self._flush.cancel()
            self._flush = None
        return self._arrivals.popleft()

    async def _follow(self, chunks: list[Samples]) -> None:
        samples = np.concatenate([self._leftover, *chunks])
        whole = len(samples) - len(samples) % DETECTOR_FRAME
        samples, self._leftover = samples[:whole], samples[whole:].copy()
        probabilities = await self._judge(samples)
        frames = as_pcm(samples).reshape(-1, DETECTOR_FRAME)
        left = len(samples)
        for frame, probability in zip(frames, probabilities, strict=False):
            self._patience.add(frame, probability)
            left -= DETECTOR_FRAME
            # Audio that comes faster than it was spoken is cut into the turns that it would have made.
            if left > BACKLOG and (awaited := self._patience.awaited):
                await asyncio.wait([awaited])
        self._unjudged -= sum(map(len, chunks))
        if not self._unjudged:
            self._patience.caught_up(self._arrived_at - len(self._leftover) / SAMPLE_RATE)

    async def _judge(self, samples: Samples) -> list[float]:
        def judge() -> list[float]:
            self._detector = self._detector or self._new_detector()
            return list(self._detector.probabilities(samples).tolist())

        if self._deaf:
            return []
        try:
            return judge() if self._detector and len(samples) <= BACKLOG else await asyncio.to_thread(judge)
        except Exception:
            logger.exception("Voice detection failed")
            self._deaf = True
            self._notify(Notice.CANNOT_LISTEN)
            return []

    def _hand_over(self, part: Part) -> None:
        self._held_in_vain = False
        self._spoken_waiting += 1
        self._unkept += len(part.audio)
        self._turns.put_nowait(part)
        self._changed()
