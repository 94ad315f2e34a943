"""Translates between the page's messages and the call engine."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from companion.voice.engine import Engine
from companion.voice.line import Caption, Ending, Event, State
from core.access import Scope
from devices.browser import wire
from providers.ports import Samples, Speech

AUDIO_CHUNK_BYTES = 32 * 1024
MOST_UNCONFIRMED_BYTES = 16 * 1024 * 1024
# A page that never says it has played a sentence is waited on for this long.
GRACE_SECONDS = 3
SLOWEST_SECONDS_A_CHARACTER = 0.5


class BrowserEdge:
    """`send` queues a frame without waiting; None closes the socket."""

    def __init__(self, send: Callable[[bytes | str | None], None]) -> None:
        self._queue = send
        self._closed = False
        self._allowance = wire.Allowance()
        self._engine: Engine | None = None
        self._early: list[Samples | wire.Command] = []
        self._ending: Ending | None = None
        self._consents: dict[str, bool] = {}
        self._sentence = 0
        self._played = asyncio.Event()
        self._unconfirmed_bytes = 0
        self.has_voice = False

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

    def begin(self, engine: Engine) -> None:
        self._engine = engine
        self._say("ready")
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
        consents = {"keeps_words": scope.keeps_words, "outside_services": scope.remote_allowed}
        if consents != self._consents:
            self._consents = consents
            self._say("consents", **consents)

    def tell(self, event: Event) -> None:
        if isinstance(event, Caption):
            self._say("heard", text=event.text, typed=event.typed)
        elif isinstance(event, State):
            self._say("state", state=event)
        else:
            self._say("error", code=event)

    async def play(self, text: str, speech: Speech | None) -> None:
        self._sentence += 1
        self._played.clear()
        if speech and len(speech.samples):
            audio = wire.pcm(speech.samples)
            self._say("sentence", id=self._sentence, text=text, audio={"rate": speech.rate, "bytes": len(audio)})
            self._send_audio(audio)
            seconds = len(speech.samples) / speech.rate
        else:
            self._say("sentence", id=self._sentence, text=text, audio=None)
            seconds = len(text) * SLOWEST_SECONDS_A_CHARACTER if self.has_voice else 0
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds + GRACE_SECONDS):
                await self._played.wait()

    def _send_audio(self, audio: bytes) -> None:
        for start in range(0, len(audio), AUDIO_CHUNK_BYTES):
            self._send(audio[start : start + AUDIO_CHUNK_BYTES])
        # Daphne buffers without limit for a client that has stopped reading.
        self._unconfirmed_bytes += len(audio)
        if self._unconfirmed_bytes > MOST_UNCONFIRMED_BYTES:
            self.hang_up(Ending.OVERLOADED)

    def _obey(self, engine: Engine, message: Samples | wire.Command) -> None:
        match message:
            case np.ndarray():
                engine.audio(message)
            case wire.Typed():
                engine.typed(message.text)
            case wire.Voice():
                self.has_voice = message.available
            case wire.Played() if message.id == self._sentence:
                self._unconfirmed_bytes = 0
                self._played.set()
            case wire.Control(type="interrupt"):
                engine.interrupt()
            case wire.Control(type="stop"):
                self.hang_up(Ending.STOPPED)

    def _say(self, kind: str, **fields: object) -> None:
        self._send(json.dumps({"type": kind, **fields}))

    def _send(self, frame: bytes | str | None) -> None:
        if not self._closed:
            self._queue(frame)
