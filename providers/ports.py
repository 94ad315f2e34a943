"""What the rest of Weilu may ask of a model, whoever runs it."""

from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

Language = Literal["zh-Hans", "zh-Hant", "en"]
Dialect = Literal["mandarin", "cantonese", "wu", "minnan", "hakka", "sichuanese", "english", "other"]
Samples = NDArray[np.float32]
"""Mono audio between -1 and 1."""
Vectors = NDArray[np.float32]
"""One unit-length row per text."""
Shape = TypeVar("Shape", bound=BaseModel)

SAMPLE_RATE = 16_000
DETECTOR_FRAME = 512
"""Samples that the voice detector judges at once: 32 ms."""


class ProviderError(Exception):
    """A provider gave no usable answer. The message holds no one's words and no secret, so it may be logged."""


class Unavailable(ProviderError):
    """It could not be reached or loaded, timed out, or is rate-limiting us."""


class Unreadable(ProviderError):
    """It answered with something cut short, refused or of the wrong shape."""


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str
    jpeg: bytes | None = None
    """A picture, for the vision model only."""


@dataclass(frozen=True)
class Recognition:
    text: str
    """Empty when nothing was said. In whichever script the recogniser wrote."""
    confidence: float | None
    """From 0 to 1, or None where the recogniser gives none."""
    doubtful: bool


@dataclass(frozen=True)
class Speech:
    samples: Samples
    rate: int


class Chat(Protocol):
    id: str

    def stream(self, messages: Sequence[Message]) -> AsyncIterator[str]:
        """The answer in pieces, without its reasoning, under the voice path's tight timeouts."""

    def structured(self, messages: Sequence[Message], shape: type[Shape]) -> Shape:
        """One whole answer that validates as `shape`. Blocks."""


class Embedder(Protocol):
    id: str
    """Stored beside each vector; vectors with different ids are never compared."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Blocks."""


class Recogniser(Protocol):
    id: str

    def transcribe(self, audio: Samples, hints: Sequence[str] = ()) -> Recognition:
        """Audio of any length at SAMPLE_RATE; `hints` are names that she may say. Blocks."""

    async def recognise(self, piece: Samples, hints: Sequence[str] = ()) -> Recognition:
        """For a call: up to half a minute in which a detector has found speech. Cancelling it stops the work."""


class Synthesiser(Protocol):
    id: str

    def speak(self, text: str, speed: float = 1.0) -> Speech:
        """`speed` is a factor on its usual pace. Blocks."""

    def stream(self, text: str, speed: float = 1.0) -> AsyncGenerator[Speech, None]:
        """The same speech in chunks, each as soon as it is made."""


class VoiceDetector(Protocol):
    """Follows one audio stream, so each call has its own."""

    def probability(self, frame: Samples) -> float:
        """How likely the next DETECTOR_FRAME samples are speech. Blocks, briefly."""

    def probabilities(self, audio: Samples) -> Samples:
        """The same for each whole frame, at far less cost than one by one."""
