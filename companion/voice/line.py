"""The engine's view of a device. Wire formats stay on the far side of this."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from providers.ports import Speech


class State(StrEnum):
    LISTENING = "listening"
    HEARING = "hearing"
    """She is in the middle of a turn."""
    THINKING = "thinking"
    SPEAKING = "speaking"
    """Audio is ignored, or the companion would hear itself."""


class Notice(StrEnum):
    """Something went wrong, and the call goes on."""

    NOT_UNDERSTOOD = "not_understood"
    RECOGNITION_FAILED = "recognition_failed"
    CANNOT_LISTEN = "cannot_listen"
    NOT_SAVED = "not_saved"
    REPLY_FAILED = "reply_failed"
    TOO_LONG = "too_long"
    BUSY = "busy"


class Ending(StrEnum):
    STOPPED = "stopped"
    FAREWELL = "farewell"
    IDLE = "idle"
    DROPPED = "dropped"
    REPLACED = "replaced"
    REVOKED = "revoked"
    OVERLOADED = "overloaded"
    FAILED = "failed"


@dataclass(frozen=True)
class Caption:
    """A turn of hers, once the partner has it."""

    text: str
    typed: bool


Event = State | Notice | Caption


class Line(Protocol):
    @property
    def has_voice(self) -> bool:
        """Whether the device can speak her language by itself."""

    def tell(self, event: Event) -> None:
        """Never waits or raises, even when the device has gone."""

    async def play(self, text: str, speech: Speech | None) -> None:
        """Show one sentence and return when it has been spoken. An interruption cancels this."""
