"""Speech that goes on when the preferred provider fails."""

import logging
import time
from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import aclosing, contextmanager
from typing import Generic, TypeVar

from providers.ports import ProviderError, Recogniser, Recognition, Samples, Speech, Synthesiser, Unreadable

logger = logging.getLogger(__name__)
Port = TypeVar("Port", Recogniser, Synthesiser)

REST_SECONDS = 30
"""How long a provider that failed is passed over, so that not every utterance waits out its timeout."""


class _Fallback(Generic[Port]):
    def __init__(self, preferred: Port, spare: Port) -> None:
        self.id: str = preferred.id
        self._preferred: Port = preferred
        self._spare: Port = spare
        self._resting_until = 0.0

    @property
    def _rested(self) -> bool:
        return time.monotonic() >= self._resting_until

    @contextmanager
    def _resting_on_failure(self) -> Iterator[None]:
        try:
            yield
        except ProviderError as error:
            logger.warning("%s stands in: %s", self._spare.id, error)
            self._resting_until = time.monotonic() + REST_SECONDS


class FallbackRecogniser(_Fallback[Recogniser]):
    def transcribe(self, audio: Samples, hints: Sequence[str] = ()) -> Recognition:
        if self._rested:
            with self._resting_on_failure():
                return self._preferred.transcribe(audio, hints)
        return self._spare.transcribe(audio, hints)

    async def recognise(self, piece: Samples, hints: Sequence[str] = ()) -> Recognition:
        if self._rested:
            with self._resting_on_failure():
                return await self._preferred.recognise(piece, hints)
        return await self._spare.recognise(piece, hints)


class FallbackSynthesiser(_Fallback[Synthesiser]):
    def speak(self, text: str, speed: float = 1.0) -> Speech:
        if self._rested:
            with self._resting_on_failure():
                return self._preferred.speak(text, speed)
        return self._spare.speak(text, speed)

    async def stream(self, text: str, speed: float = 1.0) -> AsyncGenerator[Speech, None]:
        """A sentence that breaks off half way is not finished in another voice."""
        spoke = False
        if self._rested:
            with self._resting_on_failure():
                async with aclosing(self._preferred.stream(text, speed)) as chunks:
                    async for chunk in chunks:
                        spoke = True
                        yield chunk
                return
        if spoke:
            raise Unreadable("the voice broke off")
        async with aclosing(self._spare.stream(text, speed)) as chunks:
            async for chunk in chunks:
                yield chunk
