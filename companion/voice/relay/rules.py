"""What a relay must ask before it lets a vendor speak."""

from enum import Enum, auto
from typing import Protocol

from providers.realtime.port import Opening


class Handling(Enum):
    VENDOR = auto()
    OURS = auto()
    """Code answers this turn, and the vendor the next."""
    TAKE_OVER = auto()
    """Code answers this turn whatever she has said since, and the vendor's part in the call is over."""


class Update(Enum):
    TAKEN = auto()
    FAILED = auto()
    """Refused, or not acknowledged in time."""
    UNSUPPORTED = auto()


class Updatable(Protocol):
    id: str

    async def update(self, instructions: str) -> Update:
        """Replace the vendor's instructions within its session, and wait for its word on that."""


class Rules(Protocol):
    opening: Opening

    async def stands(self) -> bool:
        """False once something has been taken back, or a consent withdrawn, since the opening was made."""

    async def handling(self, text: str) -> Handling:
        """Who answers the turn that has just been kept."""

    async def guide(self, vendor: Updatable) -> None:
        """Runs beside the audio, and is cancelled when the vendor's session ends."""

    async def may_say(self, sentence: str) -> bool:
        """The check that a language model's sentences pass in the cascade."""
