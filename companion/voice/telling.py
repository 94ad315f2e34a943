"""One spoken turn, recognised piece by piece while she is still speaking."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

from companion.voice.partner import CallEnded, Partner, Utterance
from companion.voice.sentences import joined
from companion.voice.tasks import Tasks
from companion.voice.turns import Piece
from companion.voice.wording import has_words
from providers.ports import SAMPLE_RATE, Language, Recognition, Samples
from providers.text import in_script

logger = logging.getLogger(__name__)

LONGEST_NOISE_SECONDS = 10
LONGEST_TURN_SECONDS = 12 * 60


@dataclass(frozen=True)
class Result:
    recognition: Recognition | None
    """None when it failed."""
    seconds: float
    """Of audio."""
    took_ms: int

    @property
    def words(self) -> str:
        return self.recognition.text if self.recognition and has_words(self.recognition.text) else ""


Pending = asyncio.Task[Result]


class Scribe:
    """A call has one piece with the recogniser at a time, which shares a local model fairly."""

    def __init__(self, partner: Partner, language: Language, tasks: Tasks) -> None:
        self._partner, self._language, self._tasks = partner, language, tasks
        self._busy = asyncio.Lock()

    def begin(self, piece: Piece) -> Pending:
        return self._tasks.start(self._recognise(piece.audio))

    async def _recognise(self, audio: Samples) -> Result:
        clock, recognition = asyncio.get_running_loop().time, None
        async with self._busy:
            began = clock()
            try:
                recogniser = await self._partner.recogniser()
                raw = await recogniser.recognise(audio, self._partner.names)
                recognition = replace(raw, text=in_script(raw.text, self._language))
            except CallEnded:
                pass  # Whoever next asks the partner is told the same, and ends the call.
            except Exception:
                logger.exception("Recognition failed")
            return Result(recognition, len(audio) / SAMPLE_RATE, round(1000 * (clock() - began)))


class Telling:
    def __init__(self) -> None:
        self.pieces: list[Pending] = []
        """Those that are settled, since the last part was handed over."""
        self.recognitions = 0
        self._seconds = self._noise_seconds = 0.0
        self._last_words = ""

    def must_end(self, result: Result, partner: Partner) -> bool:
        """Told each settled piece in order. Steady noise or a television would otherwise never let her be answered."""
        self._seconds += result.seconds
        self._noise_seconds = 0 if result.words else self._noise_seconds + result.seconds
        # One more piece has gone by, in which she might have said that it was long ago.
        urgent = partner.is_urgent(self._last_words) and partner.is_urgent(joined([self._last_words, result.words]))
        self._last_words = result.words
        return urgent or self._noise_seconds >= LONGEST_NOISE_SECONDS or self._seconds >= LONGEST_TURN_SECONDS


def assemble(results: Sequence[Result]) -> Utterance | None:
    worded = [result.recognition for result in results if result.recognition and result.words]
    if not worded:
        return None
    return Utterance(
        joined(part.text for part in worded),
        confidence=min((part.confidence for part in worded if part.confidence is not None), default=None),
        # Across a lost piece, two sentences can read as one that she never said.
        doubtful=failed(results) or any(part.doubtful for part in worded),
    )


def failed(results: Sequence[Result]) -> bool:
    return any(result.recognition is None for result in results)
