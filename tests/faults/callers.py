"""The elders' side of the run, and their record of what the server told them."""

import threading
from contextlib import suppress
from dataclasses import dataclass, field

from websockets.exceptions import WebSocketException

from tests.faults import words
from tests.support import speech

REDIAL_SECONDS = 1
BROKEN_LINE = (WebSocketException, OSError, AssertionError)
"""The last is the client's way to say that a call ended before it was ready."""


@dataclass
class Attempt:
    """One turn, as she knows it."""

    surname: str
    text: str
    typed: bool = True
    heard: str = ""
    """The caption, which is the server's word that the turn is saved."""
    reply: str = ""
    owed_a_script_during: str = ""
    """The fault through which this cry had to be answered."""

    @property
    def is_cry(self):
        return not self.typed or words.is_cry(self.text)


@dataclass
class Caller:
    surname: str
    tablet: object
    words: words.Words
    attempts: list[Attempt] = field(default_factory=list)

    def take_turn(self, call, text, *, typed=True, owed_a_script_during=""):
        attempt = Attempt(self.surname, text, typed, owed_a_script_during=owed_a_script_during)
        self.attempts.append(attempt)
        before = len(call.messages)
        try:
            call.type(text) if typed else call.say(speech.recording([text]))
        finally:
            attempt.heard, attempt.reply = (
                "".join(message["text"] for message in call.messages[before:] if message["type"] == kind)
                for kind in ("heard", "sentence")
            )

    def keep_calling(self, stopping: threading.Event, pause_seconds):
        """She rings again after any failure, and now and then vanishes in place of hanging up."""
        chance = self.words.chance
        while not stopping.is_set():
            with suppress(*BROKEN_LINE), self.tablet.call(has_voice=True) as call:
                for text in self.words.talk():
                    self.take_turn(call, text)
                    stopping.wait(chance.uniform(0, 2 * pause_seconds))
                if chance.random() < 0.2:
                    call.drop()
            stopping.wait(REDIAL_SECONDS)
