"""A xiaozhi device at its lightest: its Opus is encoded once for all callers, and what comes back is only timed."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import lru_cache
from typing import Literal

import numpy as np
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.rig.caller import Caller, alongside
from providers import opus
from providers.ports import SAMPLE_RATE, Samples

Mode = Literal["auto", "realtime"]
AUDIO = {"format": "opus", "sample_rate": SAMPLE_RATE, "channels": 1, "frame_duration": opus.PACKET_MS}
HELLO = {"type": "hello", "version": 1, "transport": "websocket", "audio_params": AUDIO}


@lru_cache(maxsize=100)
def _packets(samples: bytes) -> list[bytes]:
    encoder = opus.Encoder(SAMPLE_RATE, {"application": "voip", "compression_level": "0"})
    return encoder.packets(np.frombuffer(samples, np.float32), SAMPLE_RATE)


class Device(Caller):
    frame = SAMPLE_RATE * opus.PACKET_MS // 1000

    def __init__(self, socket: ClientConnection, mode: Mode) -> None:
        super().__init__()
        self._socket, self._mode = socket, mode
        self._listening = False
        self._announced_at = 0.0

    def encode(self, samples: Samples) -> Sequence[bytes]:
        return _packets(samples.tobytes())

    async def send_audio(self, message: bytes) -> None:
        """In `auto` mode the microphone is off from `tts start` until the reply has played out."""
        if self._mode == "auto" and (self.in_reply or time.monotonic() < self.plays_until):
            self._listening = False
            return
        if not self._listening:
            self._listening = True
            await self._socket.send(json.dumps({"type": "listen", "state": "start", "mode": self._mode}))
        await self._socket.send(message)

    async def listen(self) -> None:
        async for frame in self._socket:
            if isinstance(frame, bytes):
                self.note_audio(opus.PACKET_SECONDS, self._announced_at)
                continue
            match json.loads(frame):
                case {"type": "tts", "state": "start"}:
                    self.in_reply, self._announced_at = True, time.monotonic()
                case {"type": "tts", "state": "stop"}:
                    self.in_reply = False
                    self.note_stop()
                case {"type": "stt", "text": text}:
                    self.captions.append(text)


@asynccontextmanager
async def dial(host: str, token: str, mode: Mode) -> AsyncIterator[Caller]:
    headers = {"Authorization": f"Bearer {token}", "Protocol-Version": "1"}
    async with connect(
        f"ws://{host}/ws/device/", additional_headers=headers, proxy=None, compression=None, ping_interval=None
    ) as socket:
        await socket.send(json.dumps(HELLO))
        await asyncio.wait_for(socket.recv(), 10)
        device = Device(socket, mode)
        async with alongside(*map(asyncio.create_task, (device.keep_microphone_open(), device.listen()))):
            yield device
