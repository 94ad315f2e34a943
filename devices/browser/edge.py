"""Translates between the page's messages and the call engine."""

import json
from collections.abc import Callable

import numpy as np

from companion.voice.line import Caption, Controls, Ending, Event, Manner, State, ready_tone
from core.access import Scope
from devices.browser import wire
from devices.browser.binding import binding
from devices.browser.playback import PagePlayback
from providers.ports import Language, Samples

MOST_UNCONFIRMED_BYTES = 16 * 1024 * 1024


class BrowserEdge:
    """`send` queues a frame without waiting; None closes the socket."""

    def __init__(self, send: Callable[[bytes | str | None], None]) -> None:
        self._queue = send
        self._closed = False
        self._allowance = wire.allowance()
        self._engine: Controls | None = None
        self._early: list[Samples | wire.Command] = []
        self._ending: Ending | None = None
        self._consents: dict[str, bool] = {}
        self._binding = ""
        self._language: Language = "zh-Hans"
        self._manner = Manner()
        self._playback: PagePlayback | None = None
        self._tone_is_due = True
        self._unconfirmed_bytes = 0
        self.has_voice = False
        self.is_quiet = False

    def receive(self, frame: bytes | str) -> None:
        if not (self._closed or self._allowance.covers(frame)):
            self._say("error", code="flooding")
            self.hang_up(Ending.OVERLOADED)
            # Merely reading a flood slows every call, so this socket does not wait while her last words are kept.
            self.close(Ending.OVERLOADED)
        if self._ending:
            return
        try:
            message = wire.read(frame)
        except wire.BadFrame as error:
            self._say("error", code=error.code)
            return
        if self._engine:
            self._obey(self._engine, message)
        else:
            self._early.append(message)

    def begin(self, engine: Controls) -> None:
        self._engine = engine
        self._say("ready", binding=self._binding)
        for message in self._early:
            self._obey(engine, message)
        self._early.clear()
        if self._ending:
            engine.hang_up(self._ending)

    def hang_up(self, ending: Ending) -> None:
        self._ending = self._ending or ending
        if self._engine:
            self._engine.hang_up(ending)

    def close(self, ending: Ending) -> None:
        self._say("ended", reason=ending)
        self._send(None)
        self._ending, self._closed = ending, True

    def standing(self, scope: Scope) -> None:
        self._binding, self._language = binding(scope.elder), scope.elder.language
        consents = {
            "keeps_words": scope.keeps_words,
            "keeps_voice": scope.hears_voice,
            "outside_services": scope.remote_allowed,
        }
        if consents != self._consents:
            self._consents = consents
            self._say("consents", **consents)

    def tell(self, event: Event) -> None:
        if isinstance(event, Caption):
            self._say("heard", text=event.text, typed=event.typed)
        elif isinstance(event, State):
            self.is_quiet = event is State.LISTENING
            self._say("state", state=event)
        elif isinstance(event, Manner):
            self._manner = event
            self._say("manner", gain=event.gain, speed=event.speed)
        else:
            self._say("error", code=event)

    def speak(self) -> PagePlayback:
        self._tone_is_due = False
        first_id = self._playback.next_id if self._playback else 1
        self._playback = PagePlayback(first_id, self._language, self._manner, self._say, self._send_audio)
        return self._playback

    def _send_audio(self, audio: bytes) -> None:
        self._send(audio)
        # Daphne buffers without limit for a client that has stopped reading.
        self._unconfirmed_bytes += len(audio)
        if self._unconfirmed_bytes > MOST_UNCONFIRMED_BYTES:
            self.hang_up(Ending.OVERLOADED)

    def _obey(self, engine: Controls, message: Samples | wire.Command) -> None:
        match message:
            case np.ndarray():
                engine.audio(message)
            case wire.Typed():
                engine.typed(message.text)
            case wire.Voice():
                self.has_voice = message.available
            case wire.Listen():
                engine.listen(message.mode)
            case wire.Playing() | wire.Played() if self._playback:
                self._unconfirmed_bytes = 0
                self._playback.report(message)
            case wire.Control(type="wake") if self._tone_is_due:
                self._tone_is_due = False
                self._say("tone", rate=ready_tone().rate)
                self._send(wire.pcm(ready_tone().samples))
            case wire.Control(type="end_turn"):
                engine.end_turn()
            case wire.Control(type="interrupt"):
                engine.interrupt()
            case wire.Control(type="stop"):
                self.hang_up(Ending.STOPPED)

    def _say(self, kind: str, **fields: object) -> None:
        self._send(json.dumps({"type": kind, **fields}))

    def _send(self, frame: bytes | str | None) -> None:
        if not self._closed:
            self._queue(frame)
