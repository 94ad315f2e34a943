"""The other side of a call: whoever keeps her words and finds the reply."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Protocol

from providers.ports import Recogniser, Synthesiser

MAX_TYPED_CHARACTERS = 2000


class CallEnded(Exception):
    """The call may not go on: its conversation was closed or erased elsewhere."""


@dataclass(frozen=True)
class Utterance:
    """One finished turn of hers, in her script."""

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


class Partner(Protocol):
    async def recogniser(self) -> Recogniser:
        """Asked for each turn, since her consent to outside providers can change during a call."""

    async def synthesiser(self) -> Synthesiser | None:
        """None when the server has no voice for her language."""

    async def hear(self, utterance: Utterance) -> Heard:
        """Keep her turn. It is durable once this returns; never cancel it."""

    def reply(self) -> AsyncIterator[str]:
        """Speakable sentences that answer the last turn heard. It stores nothing, so it may be cancelled."""

    async def said(self, text: str) -> None:
        """Keep the part of the reply that reached her."""

    async def close(self) -> None:
        """End the conversation and queue its extraction. Harmless to repeat."""
