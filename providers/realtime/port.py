"""What a call may ask of a speech-to-speech vendor, whichever it is."""

from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from typing import Protocol

from providers.ports import Language, Samples, Speech

REPLY_RATE = 24_000


@dataclass(frozen=True)
class Opening:
    instructions: str = field(repr=False)
    language: Language
    pause_ms: int
    """How long she may be silent before the vendor answers. Each adapter brings it into its vendor's range."""
    speed: float = 1
    """A factor on words a minute, for the vendors that take one."""


@dataclass(frozen=True)
class SpeechStarted:
    """She has begun to speak."""


@dataclass(frozen=True)
class Committed:
    """Her turn has ended. These come in spoken order, once each, before the turn's transcript and reply."""

    turn: str


@dataclass(frozen=True)
class Transcript:
    """Her final words. They may come after the reply, after a later turn's, or never."""

    turn: str
    text: str | None = field(repr=False)
    """None when the vendor's recognition failed."""


@dataclass(frozen=True)
class ReplyText:
    reply: str
    text: str = field(repr=False)
    """The next few characters, uncleaned."""


@dataclass(frozen=True)
class ReplyAudio:
    reply: str
    speech: Speech = field(repr=False)
    """At REPLY_RATE, and faster than it can be played."""


@dataclass(frozen=True)
class ReplyDone:
    reply: str


@dataclass(frozen=True)
class Updated:
    """The answer to the oldest update that had none yet."""

    accepted: bool


@dataclass(frozen=True)
class Dropped:
    """The last event of a session that has failed."""

    reason: str
    """Holds no one's words and no secret."""


Event = SpeechStarted | Committed | Transcript | ReplyText | ReplyAudio | ReplyDone | Updated | Dropped


class Session(Protocol):
    """Only `close` waits, and nothing raises: a failure ends `events` with Dropped."""

    def events(self) -> AsyncIterator[Event]:
        """For one reader, who stops reading before `close`."""

    def audio(self, samples: Samples) -> None:
        """Mono at SAMPLE_RATE, in chunks of any length, with gaps of any length between them."""

    def end_turn(self) -> None:
        """No more audio is coming for now, so the vendor is not to wait out her pause."""

    def text(self, text: str) -> bool:
        """Ask for a reply to a typed turn. False when this vendor takes none."""

    def update(self, instructions: str) -> bool:
        """Replace the opening's instructions, from the next reply on. False when this vendor takes no update."""

    def interrupt(self, reply: str, played_ms: int) -> None:
        """Stop that reply and, where the vendor can, have it forget what she did not hear."""

    async def close(self) -> None:
        """Audio not yet sent is never sent. Harmless to repeat."""


class Realtime(Protocol):
    id: str
    stall_timeout: float
    """Seconds for which the vendor may owe an answer."""

    async def open(self, opening: Opening) -> Session:
        """Returns once the vendor has accepted the opening. Fails only with a ProviderError."""
