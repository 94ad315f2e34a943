"""The other side of a call: whoever keeps her words and finds the reply."""

from collections.abc import AsyncGenerator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol
from uuid import UUID

from companion.voice.line import Manner
from providers.ports import Recogniser, Samples, Synthesiser

MAX_TYPED_CHARACTERS = 2000

Timings = Mapping[str, int]
"""Milliseconds by stage, and counts of attempts."""


class CallEnded(Exception):
    """The call may not go on: its conversation was closed or erased elsewhere."""


@dataclass(frozen=True)
class Utterance:
    """One turn of hers, in her script."""

    text: str
    typed: bool = False
    confidence: float | None = None
    doubtful: bool = False


@dataclass(frozen=True)
class Heard:
    caption: str
    """Her words as they may be shown, with secrets masked."""
    farewell: bool
    """She said goodbye, so the call ends after the reply."""
    manner: Manner = field(default_factory=Manner)
    """With any change that this turn asked for."""
    basis: object = None
    """A draft made ahead of this turn answers it only if its basis equals this."""
    voice_for: UUID | None = None
    """The turn that her audio belongs to, if she has agreed to its being kept."""
    kept: bool = True
    """False for an emergency that cannot be stored just now. It is answered all the same."""


@dataclass(frozen=True)
class Draft:
    """A reply that has changed nothing, and may be thrown away."""

    sentences: AsyncGenerator[str, None]
    manner: Manner
    basis: object
    """All that it depends on: her words, her consents and the call so far."""
    urgent: bool = False
    """It answers an emergency, so no sound may hold it back or stop it."""
    timings: dict[str, int] = field(default_factory=dict)


class Partner(Protocol):
    @property
    def manner(self) -> Manner: ...

    @property
    def names(self) -> Sequence[str]:
        """Names that she may say and a recogniser may misspell."""

    async def recogniser(self) -> Recogniser:
        """Asked for each piece, since her consent to outside providers can change during a call."""

    async def synthesiser(self) -> Synthesiser | None:
        """None when the server has no voice for her language."""

    def is_urgent(self, text: str) -> bool:
        """Whether these words tell of an emergency."""

    async def hear(self, utterance: Utterance, timings: Timings) -> Heard:
        """Keep her turn. It is durable once this returns; never cancel it."""

    async def draft(self, expected: Utterance | None) -> Draft:
        """The reply to a turn that she may be about to end, or with None, to the last turn heard."""

    async def said(self, text: str, timings: Timings, whole: str) -> None:
        """Keep the part of the reply that reached her. She may ask for the whole of it again."""

    async def keep_voice(self, turn_id: UUID, audio: Samples) -> None:
        """Slow, and may run beside anything else."""

    async def close(self) -> None:
        """End the conversation and queue its extraction. Harmless to repeat."""
