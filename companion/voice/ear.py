"""Turns what arrives, spoken or typed, into her turns, in the order that she gave them."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from dataclasses import replace

import numpy as np

from companion.voice import inference
from companion.voice.line import Notice
from companion.voice.partner import CallEnded, Partner, Utterance
from companion.voice.sentences import joined
from companion.voice.turns import Piece, TurnFinder
from providers.ports import DETECTOR_FRAME, SAMPLE_RATE, Language, Recognition, Samples, VoiceDetector
from providers.text import in_script

logger = logging.getLogger(__name__)

MOST_SAMPLES_HELD = 240 * SAMPLE_RATE
MOST_TYPED_WAITING = 5


class Ear:
    """Two stages, so that detection keeps up while recognition takes its seconds. None ends each queue."""

    def __init__(
        self,
        partner: Partner,
        new_detector: Callable[[], VoiceDetector],
        language: Language,
        end_of_turn_ms: int,
        changed: Callable[[], None],
        notify: Callable[[Notice], None],
    ) -> None:
        self._partner = partner
        self._new_detector = new_detector
        self._language = language
        self._wait_seconds = end_of_turn_ms / 1000
        self._changed = changed
        self._notify = notify
        self._finder = TurnFinder(end_of_turn_ms)
        self._detector: VoiceDetector | None = None
        self._deaf = False
        self._leftover: Samples = np.zeros(0, np.float32)
        self._arrivals: asyncio.Queue[Samples | Utterance | None] = asyncio.Queue()
        self._pieces: asyncio.Queue[Piece | Utterance | None] = asyncio.Queue()
        self._unjudged = self._unrecognised = self._typed_waiting = self._spoken_waiting = 0
        self.last_words_at = asyncio.get_running_loop().time()

    @property
    def hearing(self) -> bool:
        return self._finder.in_turn

    @property
    def working(self) -> bool:
        """A finished turn has yet to be recognised or kept."""
        return self._typed_waiting + self._spoken_waiting > 0

    @property
    def quiet(self) -> bool:
        """Nothing that has arrived could still become a turn."""
        return not (self._unjudged or self._finder.stirring or self.working)

    def take_audio(self, samples: Samples) -> bool:
        """False when too much is waiting already."""
        if self._unjudged + self._unrecognised + len(samples) > MOST_SAMPLES_HELD:
            return False
        samples = np.concatenate([self._leftover, samples])
        whole = len(samples) - len(samples) % DETECTOR_FRAME
        self._leftover = samples[whole:]
        if whole and not self._deaf:
            self._unjudged += whole
            self._arrivals.put_nowait(samples[:whole])
        return True

    def take_text(self, text: str) -> bool:
        """False when too much is waiting already."""
        if self._typed_waiting >= MOST_TYPED_WAITING:
            return False
        self._typed_waiting += 1
        self._arrivals.put_nowait(Utterance(text, typed=True))
        return True

    def close(self) -> None:
        """Whatever has arrived still becomes a turn."""
        self._arrivals.put_nowait(None)

    async def detect(self) -> None:
        """Runs until the ear is closed."""
        while True:
            try:
                async with asyncio.timeout(self._wait_seconds if self._finder.stirring else None):
                    arrival = await self._arrivals.get()
            except TimeoutError:
                # The audio has stopped coming, unless it was this process that stalled.
                if self._arrivals.empty():
                    self._pass_on(self._finder.finish())
            else:
                if isinstance(arrival, np.ndarray):
                    await self._follow(arrival)
                else:
                    self._pass_on(self._finder.finish())
                    self._pieces.put_nowait(arrival)
                    if arrival is None:
                        return
            self._changed()

    async def utterances(self) -> AsyncIterator[Utterance]:
        """A turn counts as waiting until the caller comes back for the next."""
        parts: list[Recognition | None] = []
        while (item := await self._pieces.get()) is not None:
            if isinstance(item, Utterance):
                yield item
                self._typed_waiting -= 1
            else:
                if len(item.audio):
                    parts.append(await self._recognise(item.audio))
                    self._unrecognised -= len(item.audio)
                if item.ends_turn:
                    if utterance := self._assemble(parts):
                        yield utterance
                    parts = []
                    self._spoken_waiting -= 1
            self._changed()

    async def _follow(self, samples: Samples) -> None:
        frames = list(samples.reshape(-1, DETECTOR_FRAME))
        try:
            probabilities = [] if self._deaf else await inference.detection.run(self._judge, frames)
        except Exception:
            logger.exception("Voice detection failed")
            self._deaf, probabilities = True, []
            self._notify(Notice.CANNOT_LISTEN)
        for frame, probability in zip(frames, probabilities, strict=False):
            self._pass_on(self._finder.add(frame, probability))
        self._unjudged -= len(samples)

    def _judge(self, frames: list[Samples]) -> list[float]:
        self._detector = self._detector or self._new_detector()
        return [self._detector.probability(frame) for frame in frames]

    def _pass_on(self, piece: Piece | None) -> None:
        if piece:
            self._unrecognised += len(piece.audio)
            self._spoken_waiting += piece.ends_turn
            self._pieces.put_nowait(piece)

    async def _recognise(self, audio: Samples) -> Recognition | None:
        """None when it failed."""

        def transcribe() -> Recognition:
            result = recogniser.transcribe(audio)
            return replace(result, text=in_script(result.text, self._language))

        try:
            recogniser = await self._partner.recogniser()
            recognition = await inference.recognition.run(transcribe)
        except CallEnded:
            raise
        except Exception:
            logger.exception("Recognition failed")
            return None
        if _has_words(recognition):
            self.last_words_at = asyncio.get_running_loop().time()
        return recognition

    def _assemble(self, parts: list[Recognition | None]) -> Utterance | None:
        worded = [part for part in parts if part and _has_words(part)]
        failed = None in parts
        if failed or (parts and not worded):
            self._notify(Notice.RECOGNITION_FAILED if failed else Notice.NOT_UNDERSTOOD)
        if not worded:
            return None
        return Utterance(
            joined(part.text for part in worded),
            confidence=min((part.confidence for part in worded if part.confidence is not None), default=None),
            # Across a lost piece, two sentences can read as one that she never said.
            doubtful=failed or any(part.doubtful for part in worded),
        )


def _has_words(recognition: Recognition) -> bool:
    return any(map(str.isalnum, recognition.text))
