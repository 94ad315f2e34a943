"""One reply, paced for firmware that drops what it has no room for and never says what it has played."""

import asyncio
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from companion.voice.line import Position
from devices.xiaozhi.wire import SPEAKER_RATE
from providers.ports import Speech
from providers.sound.opus import PACKET_SECONDS, Encoder

SPEAKING_GATE_SECONDS = 0.1
"""From `tts start` to the first packet. The firmware changes state on another task, and then empties its queue."""
LEAD_SECONDS = 6 * PACKET_SECONDS
"""The most that is queued on the device, which has room for 40 packets. It is still heard after an interruption."""
TAIL_SECONDS = 0.12
"""From the end of the audio to `tts stop`, at which older firmware discards what it has not played."""
MOST_UNSENT_SECONDS = 10
# With no voice at all, a caption stays up for about as long as it takes to read.
READING_SECONDS_A_CHARACTER = 0.15
LONGEST_READING_SECONDS = 5


class Downlink(Protocol):
    def say(self, kind: str, **fields: object) -> None: ...

    def play(self, packet: bytes) -> None: ...


@dataclass
class Sentence:
    """Its place in the reply's audio, in seconds."""

    caption: str
    start: float
    end: float


class PacedPlayback:
    def __init__(self, downlink: Downlink, tail_seconds: float = TAIL_SECONDS) -> None:
        self._downlink = downlink
        self._now = asyncio.get_running_loop().time
        self._encoder = Encoder(SPEAKER_RATE)
        self._sentences: list[Sentence] = []
        self._unshown: deque[Sentence] = deque()
        self._sent_seconds = 0.0
        self._plays_until = 0.0
        self._more = asyncio.Event()
        self._complete = False
        self._stopped = False
        downlink.say("tts", state="start")
        self._pacing = asyncio.create_task(self._pace(tail_seconds))

    async def add(self, caption: str, speech: Speech | None) -> None:
        if self._stopped:
            return
        if caption:
            self._sentences.append(Sentence(caption, self._encoder.seconds, self._encoder.seconds))
            self._unshown.append(self._sentences[-1])
        if speech is None:
            seconds = min(len(caption) * READING_SECONDS_A_CHARACTER, LONGEST_READING_SECONDS)
            speech = Speech(np.zeros(int(seconds * SPEAKER_RATE), np.float32), SPEAKER_RATE)
        self._encoder.add(speech.samples, speech.rate)
        if self._sentences:
            self._sentences[-1].end = self._encoder.seconds
        self._more.set()
        if (excess := self._encoder.seconds - self._sent_seconds - MOST_UNSENT_SECONDS) > 0:
            await asyncio.wait([self._pacing], timeout=excess)

    async def finish(self) -> None:
        self._complete = True
        self._encoder.pad()
        self._more.set()
        await asyncio.wait([self._pacing])
        if not self._pacing.cancelled():
            self._pacing.result()

    def stop(self) -> None:
        self._pacing.cancel()
        self._leave_speaking()

    def position(self) -> Position:
        heard = self._sent_seconds - (0 if self._stopped else max(0, self._plays_until - self._now()))
        for index, sentence in enumerate(self._sentences):
            if heard < sentence.end:
                return Position(index, max(0, heard - sentence.start) / (sentence.end - sentence.start or 1))
        # Until the reply is complete, its last sentence may yet go on.
        if self._sentences and not self._complete:
            return Position(len(self._sentences) - 1, 1.0)
        return Position(len(self._sentences))

    async def _pace(self, tail_seconds: float) -> None:
        try:
            await asyncio.sleep(SPEAKING_GATE_SECONDS)
            while packet := await self._next_packet():
                self._show_captions(before=self._sent_seconds + PACKET_SECONDS)
                self._downlink.play(packet)
                self._sent_seconds += PACKET_SECONDS
                # If the device has run dry, the time lost is not made up: that would overfill its queue.
                self._plays_until = max(self._plays_until, self._now()) + PACKET_SECONDS
                await asyncio.sleep(self._plays_until + PACKET_SECONDS - LEAD_SECONDS - self._now())
            self._show_captions(before=float("inf"))
            await asyncio.sleep(self._plays_until + tail_seconds - self._now())
        finally:
            self._leave_speaking()

    async def _next_packet(self) -> bytes | None:
        while not (packet := self._encoder.take()) and not self._complete:
            self._more.clear()
            # The end of a sentence waits to share a packet with the next, but only while the device has more to play.
            spare = self._plays_until - 2 * PACKET_SECONDS - self._now()
            with suppress(TimeoutError):
                async with asyncio.timeout(spare if self._sent_seconds and not self._encoder.padded else None):
                    await self._more.wait()
            if not self._more.is_set():
                self._encoder.pad()
        return packet

    def _show_captions(self, before: float) -> None:
        while self._unshown and self._unshown[0].start < before:
            self._downlink.say("tts", state="sentence_start", text=self._unshown.popleft().caption)

    def _leave_speaking(self) -> None:
        if not self._stopped:
            self._stopped = True
            self._downlink.say("tts", state="stop")
