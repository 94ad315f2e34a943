"""One reply of the vendor's on its way to her."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

import numpy as np

from companion.replies.cleaner import Cleaner
from companion.voice.line import Line, Playback, Position
from companion.voice.partner import Partner
from companion.voice.relay.rules import Rules
from companion.voice.sentences import beginning, joined, usual_seconds
from companion.voice.voicing import amplified, milliseconds_since
from providers.ports import Samples, Speech
from providers.realtime.port import REPLY_RATE

logger = logging.getLogger(__name__)

CHUNK = REPLY_RATE // 5
MOST_SAMPLES = 120 * REPLY_RATE
MOST_CHARACTERS = 4000


@dataclass(frozen=True)
class Setting:
    """What every answer in a call shares."""

    partner: Partner
    rules: Rules
    line: Line
    wait_for_floor: Callable[[], Awaitable[None]]
    changed: Callable[[], None]


class Answer:
    """No vendor says when each word is spoken, so the text is laid along the audio at an even pace."""

    def __init__(self, setting: Setting, cut: Callable[[str, int], None], has_transcript: Callable[[], bool]) -> None:
        self._setting, self._cut, self._has_transcript = setting, cut, has_transcript
        self._cleaner = Cleaner()
        self._sentences: list[str] = []
        self._audio: deque[Samples] = deque()
        self._samples = self._characters = 0
        self._playback: Playback | None = None
        self._given: list[int] = []
        """Samples handed to the playback under each caption."""
        self._timings: dict[str, int] = {}
        self._news = asyncio.Event()
        self._allowed = self._complete = False
        self.id: str | None = None
        self.interrupted = False
        self.made = False
        """The vendor has sent all of it."""
        self.spoiled = False
        """It was stopped by us, not by her."""
        self._delivery = asyncio.create_task(self._deliver(asyncio.get_running_loop().time()))
        self._delivery.add_done_callback(lambda _: setting.changed())

    @property
    def under_way(self) -> bool:
        return not (self.interrupted or self._delivery.done())

    @property
    def speaking(self) -> bool:
        return self.under_way and self._playback is not None

    async def write(self, text: str) -> None:
        self._characters += len(text)
        if self._characters > MOST_CHARACTERS:
            self.spoil()
        else:
            await self._screen(self._cleaner.feed(text))

    def voice(self, samples: Samples) -> None:
        self._samples += len(samples)
        if self._samples > MOST_SAMPLES:
            self.spoil()
        else:
            self._audio.extend(samples[start : start + CHUNK] for start in range(0, len(samples), CHUNK))
            self._news.set()

    async def end(self) -> None:
        await self._screen(self._cleaner.finish())
        self.made = True
        if not (self._sentences and self._samples):
            self.spoil()
        self._news.set()

    def allow(self) -> None:
        """Her words have been read, and the vendor may answer them."""
        self._allowed = True
        self._news.set()

    def spoil(self) -> None:
        self.spoiled = self.spoiled or self.under_way
        self.interrupt()

    def interrupt(self) -> None:
        if self.under_way:
            self.interrupted = True
            self._delivery.cancel()
            if self._playback:
                self._playback.stop()
            if self.id is not None:
                self._cut(self.id, round(self._played() * 1000 / REPLY_RATE))

    async def finish(self) -> bool:
        """Waits for the end and keeps what she heard. False when that was nothing."""
        await asyncio.wait([self._delivery])
        if not self._delivery.cancelled() and (failure := self._delivery.exception()):
            logger.error("A relayed reply failed", exc_info=failure)
            self.spoiled = self.interrupted = True
            if self._playback:
                self._playback.stop()
        # A reply from a brief that no longer stands may repeat what was taken back.
        if not ((heard := self._heard()) and await self._setting.rules.stands()):
            return False
        await self._setting.partner.said(heard, self._timings, joined(self._sentences))
        return True

    async def _screen(self, sentences: list[str]) -> None:
        for sentence in sentences:
            if not (self.under_way and await self._setting.rules.may_say(sentence)):
                self.spoil()
                return
            self._sentences.append(sentence)
            self._news.set()

    async def _deliver(self, since: float) -> None:
        """It waits for her words to be read if they have come, but not for them to come."""
        setting = self._setting
        await self._until(lambda: self._sentences and self._audio)
        await setting.wait_for_floor()
        if not await setting.rules.stands():
            self.spoil()
        await self._until(lambda: not self.interrupted and (self._allowed or not self._has_transcript()))
        self._playback = setting.line.speak()
        self._timings = {"relayed": 1, "first_audio_ms": milliseconds_since(since)}
        setting.changed()
        while self._audio or len(self._given) < len(self._sentences):
            caption, chunk = self._next()
            await self._playback.add(caption, amplified(Speech(chunk, REPLY_RATE), setting.partner.manner.gain))
            await self._until(lambda: self._audio or self.made)
        await self._playback.finish()
        self._complete = self._playback.position().sentence >= len(self._given)

    def _next(self) -> tuple[str, Samples]:
        # Captions left over at the end go with a moment of silence, or the device would voice them itself.
        chunk = self._audio.popleft() if self._audio else np.zeros(CHUNK // 10, np.float32)
        caption, shown = "", len(self._given)
        due = sum(self._given) >= self._length(self._sentences[:shown]) or (self.made and not self._audio)
        if due and shown < len(self._sentences):
            caption = self._sentences[shown]
            self._given.append(0)
        self._given[-1] += len(chunk)
        return caption, chunk

    async def _until(self, condition: Callable[[], object]) -> None:
        while not condition():
            self._news.clear()
            await self._news.wait()

    def _length(self, sentences: list[str]) -> float:
        """In samples."""
        rate = self._samples / sum(map(usual_seconds, self._sentences)) if self.made else REPLY_RATE
        return rate * sum(map(usual_seconds, sentences))

    def _played(self) -> float:
        at = self._playback.position() if self._playback else Position()
        return sum(self._given[: at.sentence]) + at.share * sum(self._given[at.sentence : at.sentence + 1])

    def _heard(self) -> str:
        played = self._played()
        for index, sentence in enumerate([] if self._complete else self._sentences):
            if played < (length := self._length([sentence])):
                return joined([*self._sentences[:index], beginning(sentence, played / length)])
            played -= length
        return joined(self._sentences)
