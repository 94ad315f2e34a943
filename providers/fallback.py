"""Speech that goes on when the preferred provider fails."""

import logging
import time
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from providers.ports import ProviderError, Recogniser, Recognition, Samples, Speech, Synthesiser

logger = logging.getLogger(__name__)
Port = TypeVar("Port", Recogniser, Synthesiser)
Result = TypeVar("Result")

REST_SECONDS = 30
"""How long a provider that failed is passed over, so that not every utterance waits out its timeout."""


class _Fallback(Generic[Port]):
    def __init__(self, preferred: Port, spare: Port) -> None:
        self.id: str = preferred.id
        self._preferred: Port = preferred
        self._spare: Port = spare
        self._resting_until = 0.0

    def _use(self, work: Callable[[Port], Result]) -> Result:
        if time.monotonic() >= self._resting_until:
            try:
                return work(self._preferred)
            except ProviderError as error:
                logger.warning("%s stands in: %s", self._spare.id, error)
                self._resting_until = time.monotonic() + REST_SECONDS
        return work(self._spare)


class FallbackRecogniser(_Fallback[Recogniser]):
    def transcribe(self, audio: Samples, hints: Sequence[str] = ()) -> Recognition:
        return self._use(lambda recogniser: recogniser.transcribe(audio, hints))


class FallbackSynthesiser(_Fallback[Synthesiser]):
    def speak(self, text: str) -> Speech:
        return self._use(lambda synthesiser: synthesiser.speak(text))
