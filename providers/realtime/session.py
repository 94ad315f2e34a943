"""The websocket under every wire, with its deadlines, its bounds and errors that are safe to log."""

import asyncio
import logging
from collections import deque
from collections.abc import AsyncIterator
from contextlib import suppress
from urllib.parse import urlsplit

import av
import numpy as np
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidStatus

from providers import metering
from providers.ports import SAMPLE_RATE, ProviderError, Samples, Unavailable, Unreadable
from providers.realtime.doubao import Doubao
from providers.realtime.doubao3 import Doubao3
from providers.realtime.openai import OpenAI, Qwen
from providers.realtime.port import Dropped, Event, Opening, Session
from providers.realtime.settings import Vendor
from providers.realtime.wire import MAX_MESSAGE_BYTES, PACKET_MS, Wire

WIRES: dict[str, type[Wire]] = {"doubao": Doubao, "doubao3": Doubao3, "openai": OpenAI, "qwen": Qwen}
MOST_MESSAGES_WAITING = 60_000 // PACKET_MS
GAP_SECONDS = 0.5
LEAVE_SECONDS = 1
ADVICE = {401: "check the key", 403: "check the key", 404: "check the address and model", 429: "rate limit or quota"}

# The library's debug log holds the headers and every message.
_silent = logging.Logger("realtime", logging.CRITICAL + 1)


class _Connect(connect):
    def process_redirect(self, exc: Exception) -> Exception | str:
        """The key goes to no address but the one that was set."""
        return exc


class RemoteRealtime:
    def __init__(self, vendor: Vendor) -> None:
        self.id, self.stall_timeout = vendor.name, vendor.stall_timeout
        self._vendor = vendor

    async def open(self, opening: Opening) -> Session:
        session = _Session(self._vendor, opening)
        await session.start()
        return session


class _Session:
    _socket: ClientConnection

    def __init__(self, vendor: Vendor, opening: Opening) -> None:
        self._vendor = vendor
        self._outbox: deque[str | bytes] = deque()
        self._posted = asyncio.Event()
        self._wire = WIRES[vendor.provider](vendor, opening, self._post)
        self._resampler = av.AudioResampler("s16", "mono", self._wire.input_rate)
        self._pcm = b""
        self._sender: asyncio.Task[None] | None = None
        self._failure: ProviderError | None = None
        self._closed = False

    async def start(self) -> None:
        try:
            async with asyncio.timeout(self._vendor.connect_timeout):
                self._socket = await self._connect()
                self._sender = asyncio.create_task(self._send())
                self._wire.begin()
                while not self._wire.ready:
                    list(self._wire.read(await self._socket.recv()))
                return
        except Exception as error:
            failure = self._fail(error)
        except asyncio.CancelledError:
            self._abort()
            raise
        # Raised out here so that it carries no cause, which may quote the key or the brief.
        raise failure

    async def events(self) -> AsyncIterator[Event]:
        while not self._failure:
            try:
                events = list(self._wire.read(await self._socket.recv()))
                if self._wire.finished:
                    raise Unavailable("it ended the session")
            except Exception as error:
                self._fail(error)
            else:
                for event in events:
                    yield event
        yield Dropped(str(self._failure))

    def audio(self, samples: Samples) -> None:
        if self._closed or self._failure or not len(samples):
            return
        pcm = (np.clip(samples, -1, 1) * 32767).astype("<i2")
        frame = av.AudioFrame.from_ndarray(pcm[np.newaxis], format="s16", layout="mono")
        frame.sample_rate = SAMPLE_RATE
        data = self._pcm + b"".join(part.to_ndarray().tobytes() for part in self._resampler.resample(frame))
        size = self._wire.packet_bytes
        whole = len(data) - len(data) % size
        for start in range(0, whole, size):
            self._wire.audio(data[start : start + size])
        self._wire.unbilled["audio_in_tokens"] += whole / 2 / self._wire.input_rate
        self._pcm = data[whole:]

    def end_turn(self) -> None:
        if self._pcm:
            self._wire.audio(self._pcm.ljust(self._wire.packet_bytes, b"\0"))
            self._pcm = b""
        self._wire.end_turn()

    def text(self, text: str) -> bool:
        return self._wire.text(text)

    def update(self, instructions: str) -> bool:
        return self._wire.update(instructions)

    def interrupt(self, reply: str, played_ms: int) -> None:
        self._wire.interrupt(reply, played_ms)

    async def close(self) -> None:
        leaving, self._closed = not (self._closed or self._failure), True
        try:
            if leaving:
                self._outbox.clear()
                with suppress(Exception):
                    await asyncio.wait_for(self._leave(), LEAVE_SECONDS)
        finally:
            self._abort()
            self._wire.bill_the_rest()
        if self._sender:
            await asyncio.wait([self._sender])

    async def _leave(self) -> None:
        self._wire.finish()
        while not self._wire.finished:
            list(self._wire.read(await self._socket.recv()))
        await self._socket.close()

    def _connect(self) -> connect:
        on_this_machine = urlsplit(self._vendor.url).hostname in ("localhost", "127.0.0.1", "::1")
        return _Connect(
            self._wire.url,
            additional_headers=self._wire.headers(),
            proxy=None if on_this_machine else True,
            compression=None,
            open_timeout=None,
            ping_interval=self._vendor.stall_timeout,
            ping_timeout=self._vendor.stall_timeout,
            close_timeout=LEAVE_SECONDS,
            max_size=MAX_MESSAGE_BYTES,
            max_queue=8,
            logger=_silent,
        )

    def _post(self, message: str | bytes) -> None:
        if len(self._outbox) >= MOST_MESSAGES_WAITING:
            self._fail(Unavailable("it fell too far behind her audio"))
        if not self._failure:
            self._outbox.append(message)
            self._posted.set()

    async def _send(self) -> None:
        try:
            while True:
                while self._outbox:
                    async with asyncio.timeout(self._vendor.stall_timeout):
                        await self._socket.send(self._outbox.popleft())
                self._posted.clear()
                try:
                    async with asyncio.timeout(GAP_SECONDS):
                        await self._posted.wait()
                except TimeoutError:
                    if self._wire.ready and not self._closed:
                        self._wire.rest()
        except Exception as error:
            self._fail(error)

    def _fail(self, error: Exception) -> ProviderError:
        if not (self._failure or self._closed):
            metering.report(metering.Failed("realtime", self._vendor.model, _reason(error)))
        self._failure = self._failure or _safe(self._vendor.name, error)
        self._abort()
        return self._failure

    def _abort(self) -> None:
        self._outbox.clear()
        if self._sender:
            self._sender.cancel()
            self._socket.transport.abort()


def _reason(error: Exception) -> metering.Reason:
    if isinstance(error, InvalidStatus):
        return metering.reason_for(error.response.status_code)
    if isinstance(error, ProviderError):
        return "unreadable" if isinstance(error, Unreadable) else "server"
    return "timeout" if isinstance(error, TimeoutError) else "connection"


def _safe(name: str, error: Exception) -> ProviderError:
    if isinstance(error, ProviderError):
        return type(error)(f"{name}: {error}")
    if isinstance(error, InvalidStatus):
        status = error.response.status_code
        return Unavailable(f"{name}: HTTP {status}" + (f" ({ADVICE[status]})" if status in ADVICE else ""))
    if isinstance(error, TimeoutError):
        return Unavailable(f"{name}: timed out")
    return Unavailable(f"{name}: the connection failed ({type(error).__name__})")
