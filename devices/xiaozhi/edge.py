"""Translates between the firmware's messages and the call engine."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import suppress
from itertools import count

import numpy as np

from companion.voice.line import Caption, Controls, Ending, Event, Manner, Mode, Notice, Playback, State, ready_tone
from core.access import Scope
from devices.sockets import Post
from devices.xiaozhi import alerts, wire
from devices.xiaozhi.playback import PacedPlayback
from providers.ports import SAMPLE_RATE, Samples, Unreadable
from providers.sound import opus

HELLO_SECONDS = 10
BEFORE_TONE_SECONDS = 0.4
"""Long enough to notice that she has gone straight on from the wake word."""
VOLUME_TOOL = "self.audio_speaker.set_volume"
# By her loudness. The firmware starts at 70.
VOLUMES = {-3: 55, -2: 60, -1: 65, 0: 70, 1: 80, 2: 90, 3: 100}


class XiaozhiEdge:
    has_voice = False

    def __init__(self, post: Post, *, version: int | None, language: str) -> None:
        """`version` is the binary framing, if a header named it."""
        self._post = post
        self._version = version
        self._language = language
        self._session = secrets.token_hex(8)
        self._allowance = wire.allowance()
        self._decoder = opus.Decoder()
        self._hello: wire.Hello | None = None
        self._hello_or_ending = asyncio.Event()
        self._engine: Controls | None = None
        self._early: list[Callable[[Controls], None]] = []
        self._ending: Ending | None = None
        self._closed = False
        self._complaints: set[str] = set()
        self._mode = Mode.AUTO
        self._microphone_open = False
        self._woken = False
        self._state = State.LISTENING
        self._playback: PacedPlayback | None = None
        self._tone: asyncio.Task[None] | None = None
        self._loudness = 0
        self._request_ids = count(1)

    @property
    def is_quiet(self) -> bool:
        return self._state is State.LISTENING

    async def await_hello(self) -> Ending | None:
        """How it ended, if no call should begin."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._hello_or_ending.wait(), HELLO_SECONDS)
        if not (self._hello or self._ending):
            self._complain("no_hello")
        return None if self._hello else self._ending or Ending.IDLE

    def greet(self) -> None:
        audio = {"format": "opus", "sample_rate": wire.SPEAKER_RATE, "channels": 1, "frame_duration": opus.PACKET_MS}
        self.say("hello", version=self._version, transport="websocket", audio_params=audio)

    def receive(self, frame: bytes | str) -> None:
        if not (self._closed or self._allowance.covers(frame)):
            self._complain("flooding")
            self.hang_up(Ending.OVERLOADED)
            # Merely reading a flood slows every call, so this socket does not wait while her last words are kept.
            self.close(Ending.OVERLOADED)
        if self._ending:
            return
        try:
            if len(frame if isinstance(frame, bytes) else frame.encode()) > wire.MAX_MESSAGE_BYTES:
                raise wire.BadFrame("oversized")
            if isinstance(frame, str):
                self._obey(wire.read(frame))
            elif self._microphone_open:
                # What comes before `listen start` is the wake word.
                self._hear(self._decoded(frame))
        except wire.BadFrame as error:
            self._complain(error.code)
        except Unreadable:
            self._complain("corrupt_audio")

    def standing(self, scope: Scope) -> None:
        self._language = scope.elder.language

    def begin(self, engine: Controls) -> None:
        self._engine = engine
        for action in self._early:
            action(engine)
        self._early.clear()

    def hang_up(self, ending: Ending) -> None:
        self._ending = self._ending or ending
        self._hello_or_ending.set()
        self._control(lambda engine: engine.hang_up(ending))

    def close(self, ending: Ending) -> None:
        self._fall_silent()
        self._alert(ending)
        self._send(None)
        self._ending, self._closed = ending, True

    def tell(self, event: Event) -> None:
        match event:
            case Caption():
                self.say("stt", text=event.text)
            case State():
                self._state = event
            case Manner():
                self._set_volume(event.loudness)
            case Notice():
                self._alert(event)

    def speak(self) -> Playback:
        self._fall_silent()
        self._playback = PacedPlayback(self)
        return self._playback

    def say(self, kind: str, **fields: object) -> None:
        self._send(wire.write(kind, session_id=self._session, **fields))

    def play(self, packet: bytes) -> None:
        self._send(wire.framed(packet, self._version or 1))

    def _obey(self, command: wire.Command | None) -> None:
        match command:
            case wire.Hello() if not self._hello:
                self._meet(command)
            case _ if not self._hello:
                pass
            case wire.Listen(state="detect"):
                self._woken = True
            case wire.Listen(state="start"):
                self._open_microphone(command.mode or self._mode)
            case wire.Listen(state="stop"):
                self._microphone_open = False
                self._control(lambda engine: engine.end_turn())
            case wire.Abort():
                self._control(lambda engine: engine.interrupt())
                self._fall_silent()

    def _meet(self, hello: wire.Hello) -> None:
        self._version = self._version or hello.version
        if (hello.transport, hello.audio_params.format) == ("websocket", "opus") and self._version in wire.VERSIONS:
            self._hello = hello
            self._hello_or_ending.set()
        else:
            self._complain("unsupported")
            self.hang_up(Ending.FAILED)

    def _open_microphone(self, mode: Mode) -> None:
        self._mode, self._microphone_open = mode, True
        self._control(lambda engine: engine.listen(mode))
        if self._woken and mode is not Mode.MANUAL:
            self._control(lambda _: self._cue_tone())
        self._woken = False

    def _cue_tone(self) -> None:
        if not (self._tone or self._playback):
            self._tone = asyncio.create_task(self._sound_ready())

    async def _sound_ready(self) -> None:
        """Any sound of ours shuts a half-duplex microphone, so there is none if she is talking already."""
        await asyncio.sleep(BEFORE_TONE_SECONDS)
        if self._state is State.LISTENING and not self._ending:
            # No tail: the microphone must open again as the tone ends.
            self._playback = tone = PacedPlayback(self, tail_seconds=0)
            await tone.add("", ready_tone())
            await tone.finish()

    def _decoded(self, frame: bytes) -> Samples:
        if packet := wire.unframed(frame, self._version or 1):
            return self._decoder.decode(packet)
        return np.zeros(SAMPLE_RATE * opus.PACKET_MS // 1000, np.float32)

    def _hear(self, samples: Samples) -> None:
        self._allowance.spend(len(samples) / SAMPLE_RATE)
        self._control(lambda engine: engine.audio(samples))

    def _control(self, action: Callable[[Controls], None]) -> None:
        if self._engine:
            action(self._engine)
        else:
            self._early.append(action)

    def _fall_silent(self) -> None:
        if self._tone:
            self._tone.cancel()
        if self._playback:
            self._playback.stop()

    def _set_volume(self, loudness: int) -> None:
        """Until she asks for a change, the device's own setting is left alone."""
        if loudness != self._loudness and self._hello and (self._hello.features or {}).get("mcp"):
            self._loudness = loudness
            call = {"name": VOLUME_TOOL, "arguments": {"volume": VOLUMES[loudness]}}
            request = {"jsonrpc": "2.0", "id": next(self._request_ids), "method": "tools/call", "params": call}
            self.say("mcp", payload=request)

    def _alert(self, reason: Notice | Ending) -> None:
        if alert := alerts.alert(reason, self._language):
            self.say("alert", **alert)

    def _complain(self, code: str) -> None:
        """For whoever writes a client. The firmware ignores it."""
        if code not in self._complaints:
            self._complaints.add(code)
            self.say("error", code=code)

    def _send(self, frame: bytes | str | None) -> None:
        if not self._closed:
            self._post(frame)
