"""What a device's edge and a call's engine ask of each other. Wire formats stay on the far side of this."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Protocol

import numpy as np

from providers.ports import Samples, Speech

TONE_RATE = 24_000


class Mode(StrEnum):
    AUTO = "auto"
    """Half duplex, and how a call begins. Audio is ignored during a reply, or the companion would hear itself."""
    REALTIME = "realtime"
    """The device cancels its own echo, so she may speak over a reply and stop it."""
    MANUAL = "manual"
    """Hold to talk. Her turn runs from `listen` to `end_turn`, however long she pauses."""


class State(StrEnum):
    LISTENING = "listening"
    HEARING = "hearing"
    """She is in the middle of a turn."""
    THINKING = "thinking"
    SPEAKING = "speaking"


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
    RESTARTING = "restarting"


@dataclass(frozen=True)
class Caption:
    """A whole turn of hers, once it is kept."""

    text: str
    typed: bool


@dataclass(frozen=True)
class Manner:
    """How she likes to be spoken to, in steps from -3 to 3. Told when a call begins and whenever it changes.

    The Speech of a reply has both applied already. An edge applies them only to a voice of its own.
    """

    loudness: int = 0
    pace: int = 0

    @property
    def gain(self) -> float:
        """A factor on amplitude: 3 dB a step."""
        return float(10 ** (3 * self.loudness / 20))

    @property
    def speed(self) -> float:
        """A factor on words a minute."""
        return float(1.12**self.pace)


Event = State | Notice | Caption | Manner


@dataclass(frozen=True)
class Position:
    """How far a reply has played."""

    sentence: int = 0
    """Counted from 0 by captions. Every sentence before this one has played in full."""
    share: float = 0.0
    """From 0 to 1, of as much of that sentence as `add` has been given."""


class Playback(Protocol):
    """One reply. The engine calls `add` one at a time, then `finish`; `stop` may come at any point.

    With `stop` the engine cancels whichever of the two it is waiting on. Neither raises when the device has gone.
    """

    async def add(self, caption: str, speech: Speech | None) -> None:
        """A sentence's caption with its first audio, or "" with more audio of the same sentence.

        Audio comes in chunks of any length, at one rate within a sentence. None leaves the sentence to the device's
        own voice, which should read `wording.spoken_form(caption)`, or to its caption.
        Returns as soon as the edge can take more, so that sentences have no gap.
        """

    async def finish(self) -> None:
        """Nothing more is coming. Returns when all of it has been played."""

    def stop(self) -> None:
        """At once, without waiting. Harmless to repeat."""

    def position(self) -> Position:
        """What she has heard so far, or after `stop`, what she will have heard. Only that much is kept."""


class Line(Protocol):
    @property
    def has_voice(self) -> bool:
        """Whether the device can speak her language by itself."""

    def tell(self, event: Event) -> None:
        """Never waits or raises, even when the device has gone."""

    def speak(self) -> Playback:
        """Called only when a reply really begins, with its first sentence in hand. One playback is live at a time."""


class Controls(Protocol):
    """The edge calls these while `run` is awaited. None of them waits or raises."""

    async def run(self) -> Ending:
        """Returns once her last words are kept and the conversation is closed. Never cancel it."""

    def audio(self, samples: Samples) -> None:
        """Mono at SAMPLE_RATE, in chunks of any length, passed on as soon as they arrive."""

    def typed(self, text: str) -> None:
        """A whole turn. It stops any reply."""

    def listen(self, mode: Mode) -> None:
        """The microphone has opened, or its mode has changed. In MANUAL the button is down, which stops any reply."""

    def end_turn(self) -> None:
        """The button was released: her turn is over, with no wait."""

    def interrupt(self) -> None:
        """Stop the reply, as on a tap."""

    def hang_up(self, ending: Ending) -> None:
        """Speech still in hand is recognised and kept, but not answered. The first reason stands."""


@cache
def ready_tone() -> Speech:
    """Two soft rising notes, low enough for old ears. An edge plays them once when she wakes it, not on reconnect."""
    time = np.arange(int(0.11 * TONE_RATE)) / TONE_RATE
    envelope = 0.25 * np.sin(np.pi * time / time[-1]) ** 2
    notes = [envelope * np.sin(2 * np.pi * pitch * time) for pitch in (523.25, 783.99)]
    return Speech(np.concatenate(notes, dtype=np.float32), TONE_RATE)
