"""One wake of the device: its socket, its microphone and its screen."""

import asyncio
import json
import struct
from collections import deque
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from devices.simulator import SimulatorError, audio
from devices.simulator.boot import Boot
from devices.simulator.speaker import GAP_SECONDS, Flaw, Reply, Speaker
from providers.sound.opus import PACKET_SECONDS

MODES = ("auto", "realtime", "manual")
HEADERS = {2: struct.Struct(">HHIII"), 3: struct.Struct(">BBH")}
HELLO_SECONDS = 10
WAKE_WORD = "你好小智"


@dataclass
class Speaking:
    """Something that she says. Each packet is sent when its 60 ms have passed."""

    unsent: deque[bytes]
    sent_at: list[float] = field(default_factory=list)
    lost: int = 0
    """Packets of sound that fell while the microphone was shut."""


@asynccontextmanager
async def call(
    boot: Boot,
    mode: str = "auto",
    *,
    version: int | None = None,
    wake: Sequence[bytes] | None = None,
    gap_seconds: float = GAP_SECONDS,
) -> AsyncIterator["Session"]:
    """`wake` is the wake word's audio, or None for a tap. Leaving drops the connection, as the firmware does."""
    version = version or boot.version
    headers = boot.identity.headers | {"Authorization": f"Bearer {boot.token}", "Protocol-Version": str(version)}
    try:
        socket = await connect(boot.url, additional_headers=headers, compression=None, proxy=None, ping_interval=None)
    except (OSError, WebSocketException) as error:
        raise SimulatorError(f"Cannot open {boot.url}: {error}") from None
    session = Session(socket, mode, version, Speaker(gap_seconds))
    tasks = [asyncio.create_task(session._receive())]
    try:
        await session._begin(wake)
        tasks.append(asyncio.create_task(session._capture()))
        yield session
    finally:
        socket.transport.abort()
        for task in tasks:
            task.cancel()
        for task in tasks:
            with suppress(asyncio.CancelledError):
                await task


class Session:
    def __init__(self, socket: ClientConnection, mode: str, version: int, speaker: Speaker) -> None:
        self.socket = socket
        self.mode = mode
        self.speaker = speaker
        self.faults = speaker.faults
        self.messages: list[tuple[float, dict[str, Any]]] = []
        """Every JSON message received, and when."""
        self.closed = False
        self._version = version
        self._now = asyncio.get_running_loop().time
        self._session_id: str | None = None
        self._frame_seconds = PACKET_SECONDS
        self._microphone_open = False
        self._listen_again = False
        self._speaking: Speaking | None = None
        self._changed = asyncio.Event()

    @property
    def captions(self) -> list[str]:
        """Hers."""
        return [message["text"] for message in self.received("stt")]

    def received(self, kind: str) -> list[dict[str, Any]]:
        return [message for _, message in self.messages if message["type"] == kind]

    async def say(self, packets: Sequence[bytes]) -> Speaking:
        """In real time, once the microphone is open. During a reply in `realtime` or `manual`, it barges in."""
        if self.mode == "manual":
            if self.speaker.current:
                self.speaker.leave()
                await self.abort()
            await self._listen()
        await self.until(lambda: self._microphone_open)
        self._speaking = speaking = Speaking(deque(packets))
        await self.until(lambda: self._speaking is None)
        if self.mode == "manual":
            self._microphone_open = False
            await self.send("listen", state="stop")
        return speaking

    async def reply(self, after: float = 0, *, finished: bool = True) -> Reply | None:
        """The first with words that started after that time, once it has stopped or else once it has audio."""

        def found() -> Reply | None:
            replies = (reply for reply in self.speaker.replies if reply.started_at > after and reply.sentences)
            return next((reply for reply in replies if reply.stopped_at or (reply.packets and not finished)), None)

        await self.until(found)
        return found()

    async def abort(self) -> None:
        """A tap on the screen."""
        if self.speaker.current:
            self.speaker.current.interrupted = True
        await self.send("abort")

    async def until(self, condition: Callable[[], object]) -> None:
        """Or until the server has hung up."""
        while not (self.closed or condition()):
            self._changed.clear()
            await self._changed.wait()

    async def send(self, kind: str, **fields: object) -> None:
        await self._write(json.dumps({"session_id": self._session_id or "", "type": kind, **fields}))

    async def send_audio(self, packet: bytes) -> None:
        fields = (2, 0, 0, int(self._now() * 1000) % 2**32) if self._version == 2 else (0, 0)
        header = HEADERS[self._version].pack(*fields, len(packet)) if self._version in HEADERS else b""
        await self._write(header + packet)

    async def _write(self, frame: bytes | str) -> None:
        with suppress(ConnectionClosed):
            await self.socket.send(frame)

    async def _begin(self, wake: Sequence[bytes] | None) -> None:
        uplink = {"format": "opus", "sample_rate": 16000, "channels": 1, "frame_duration": 60}
        await self.send(
            "hello", version=self._version, transport="websocket", features={"mcp": True}, audio_params=uplink
        )
        with suppress(TimeoutError):
            await asyncio.wait_for(self.until(lambda: self._session_id is not None), HELLO_SECONDS)
        if self._session_id is None:
            alerts = [str(alert.get("message")) for alert in self.received("alert")]
            raise SimulatorError(" ".join(["The server sent no hello.", *alerts]))
        if self.mode != "manual":
            if wake is not None:
                for packet in wake:
                    await self.send_audio(packet)
                await self.send("listen", state="detect", text=WAKE_WORD)
            await self._listen()

    async def _listen(self) -> None:
        await self.send("listen", state="start", mode=self.mode)
        self._microphone_open, self._listen_again = True, False
        self._changed.set()

    async def _capture(self) -> None:
        silence, quiet_for, due = audio.silence(), 0, self._now()
        while not self.closed:
            due += PACKET_SECONDS
            await asyncio.sleep(due - self._now())
            speaking = self._speaking
            if speaking and speaking.unsent:
                quiet_for = 0
                await self._utter(speaking)
            elif self._microphone_open:
                await self.send_audio(silence[min(quiet_for, len(silence) - 1)])
                quiet_for += 1
            if speaking and not speaking.unsent:
                self._speaking = None
                self._changed.set()
            if self._listen_again and self._now() >= self.speaker.plays_until:
                await self._listen()

    async def _utter(self, speaking: Speaking) -> None:
        packet = speaking.unsent.popleft()
        is_sound = packet != audio.DTX
        if not self._microphone_open:
            speaking.lost += is_sound
            return
        if is_sound and self.speaker.current:
            self.speaker.current.interrupted = True
        speaking.sent_at.append(self._now())
        await self.send_audio(packet)

    async def _receive(self) -> None:
        try:
            with suppress(ConnectionClosed):
                async for frame in self.socket:
                    if isinstance(frame, bytes):
                        self._take_audio(frame)
                    else:
                        await self._take_text(frame)
                    self._changed.set()
            self.speaker.stop(self._now(), "the hang-up")
        finally:
            self.closed = True
            self._changed.set()

    def _take_audio(self, packet: bytes) -> None:
        if header := HEADERS.get(self._version):
            if len(packet) < header.size or header.unpack_from(packet)[-1] != len(packet) - header.size:
                self.speaker.fault(Flaw.PROTOCOL, f"audio was not framed as version {self._version}")
                return
            packet = packet[header.size :]
        if 0 < (seconds := audio.packet_seconds(packet)) <= self._frame_seconds:
            self.speaker.packet(packet, seconds, self._now())
        else:
            self.speaker.fault(Flaw.PROTOCOL, "a packet was empty, or longer than the hello's frame_duration")

    async def _take_text(self, text: str) -> None:
        try:
            message = json.loads(text)
        except ValueError:
            message = None
        match message:
            case {"type": "hello", "transport": "websocket"}:
                self._session_id = str(message.get("session_id", ""))
                match message.get("audio_params"):
                    case {"frame_duration": int(milliseconds)}:
                        self._frame_seconds = milliseconds / 1000
            case {"type": "tts", "state": "start"}:
                self.speaker.start(self._now())
                self._listen_again = False
                self._microphone_open &= self.mode == "realtime"
            case {"type": "tts", "state": "sentence_start", "text": str(caption)}:
                if self.speaker.current:
                    self.speaker.current.sentences.append((self._now(), caption))
            case {"type": "tts", "state": "stop"}:
                self._listen_again |= self.mode == "auto" and self.speaker.current is not None
                self.speaker.stop(self._now())
            case {"type": "mcp", "payload": {"id": int(request)}}:
                result = {"content": [{"type": "text", "text": "true"}], "isError": False}
                await self.send("mcp", payload={"jsonrpc": "2.0", "id": request, "result": result})
            case {"type": "stt", "text": str()} | {
                "type": "alert",
                "status": str(),
                "message": str(),
                "emotion": str(),
            }:
                pass
            case {"type": str(kind)} if kind not in ("hello", "stt", "alert", "mcp"):
                pass
            case _:
                self.speaker.fault(Flaw.PROTOCOL, "a message lacked a field that the firmware needs")
                return
        self.messages.append((self._now(), message))
