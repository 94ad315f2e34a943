"""The elder's page, without a browser. The peer takes the same raw audio, so it is called the same way."""

import asyncio
import json
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from itertools import cycle

import numpy as np
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed

from benchmarks.rig.caller import Caller
from benchmarks.rig.scenes import in_a_room
from providers.ports import SAMPLE_RATE, Samples

PEER_RATE = 24_000
REPORT_SECONDS = 0.2
QUIET_FRAMES = 31


@dataclass
class Sentence:
    id: int
    seconds: float = 0
    ends_at: float = 0
    complete: bool = False


class Page(Caller):
    frame = 512

    def __init__(self, socket: ClientConnection) -> None:
        super().__init__()
        self._socket = socket
        self._rate = PEER_RATE
        self._unplayed: deque[Sentence] = deque()
        self._unsent: deque[bytes] = deque()
        self._frame_began = time.monotonic()
        self.captions: list[str] = []

    async def capture(self, samples: Samples) -> float:
        began = self._frame_began + len(self._unsent) * self.frame / SAMPLE_RATE
        self._unsent.extend(self._messages(samples))
        await asyncio.sleep(began + len(samples) / SAMPLE_RATE - time.monotonic())
        return began

    async def type(self, text: str) -> None:
        await self._socket.send(json.dumps({"type": "text", "text": text}))

    def drop(self) -> None:
        """As when the network goes: with no goodbye."""
        self._socket.transport.abort()

    async def keep_microphone_open(self) -> None:
        quiet = cycle(self._messages(in_a_room(np.zeros(QUIET_FRAMES * self.frame, np.float32))))
        while True:
            message = self._unsent.popleft() if self._unsent else next(quiet)
            self._frame_began += self.frame / SAMPLE_RATE
            await asyncio.sleep(self._frame_began - time.monotonic())
            await self._socket.send(message)

    async def listen(self) -> None:
        async for frame in self._socket:
            if isinstance(frame, bytes):
                self._play(len(frame) / 2 / self._rate)
                continue
            match json.loads(frame):
                case {"type": "sentence", "id": number, "rate": rate}:
                    self._complete_sentence()
                    self._unplayed.append(Sentence(number))
                    self._rate = rate
                case {"type": "finished"}:
                    self._complete_sentence()
                case {"type": "cut"}:
                    self.note_stop()
                    self.plays_until = self.stopped_at
                    self._unplayed.clear()
                case {"type": "heard", "text": text}:
                    self.captions.append(text)
                case {"type": "state", "state": state}:
                    self.in_reply = state == "speaking"

    async def report(self) -> None:
        while True:
            await asyncio.sleep(REPORT_SECONDS)
            while self._unplayed and self._unplayed[0].complete and self._unplayed[0].ends_at < time.monotonic():
                await self._socket.send(json.dumps({"type": "played", "id": self._unplayed.popleft().id}))
            if self._unplayed:
                sentence = self._unplayed[0]
                heard = max(0, sentence.seconds - max(0, sentence.ends_at - time.monotonic()))
                await self._socket.send(json.dumps({"type": "playing", "id": sentence.id, "ms": round(1000 * heard)}))

    def _messages(self, samples: Samples) -> list[bytes]:
        return [row.tobytes() for row in (samples.clip(-1, 1) * 32767).astype("<i2").reshape(-1, self.frame)]

    def _play(self, seconds: float) -> None:
        self.note_audio(seconds)
        if self._unplayed:
            self._unplayed[-1].seconds += seconds
            self._unplayed[-1].ends_at = self.plays_until

    def _complete_sentence(self) -> None:
        if self._unplayed:
            self._unplayed[-1].complete = True


@asynccontextmanager
async def dial(host: str, token: str = "", path: str = "/ws/talk/", microphone: bool = True) -> AsyncIterator[Page]:
    headers = {"Cookie": f"weilu_device={token}", "Origin": f"http://{host}"}
    async with connect(f"ws://{host}{path}", additional_headers=headers, proxy=None, compression=None) as socket:
        async with asyncio.timeout(60):
            while json.loads(await socket.recv())["type"] != "ready":
                pass
        await socket.send(json.dumps({"type": "listen", "mode": "realtime"}))
        page = Page(socket)
        tasks = [asyncio.create_task(work) for work in (page.listen(), page.report())]
        tasks += [asyncio.create_task(page.keep_microphone_open())] if microphone else []
        try:
            yield page
        finally:
            for task in tasks:
                task.cancel()
                # A call that the server ends shows as unanswered turns.
                with suppress(asyncio.CancelledError, ConnectionClosed):
                    await task
