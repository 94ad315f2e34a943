"""One reply on its way to the page: paced by the clock, and placed by the page's own reports."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from companion.voice.line import Manner, Position
from devices.browser import wire
from providers.ports import Speech

CHUNK_SECONDS = 0.2
AHEAD_SECONDS = 3.0
"""Enough to ride out poor Wi-Fi. It does not slow an interruption, since the page drops what it holds."""
GRACE_SECONDS = 5.0
REPORT_SECONDS = 0.2
"""Playback is taken to have gone on for this long after a report, and no longer: the page may have gone."""
SECONDS_A_LETTER = 0.075
SECONDS_A_SYLLABLE = 0.26


@dataclass
class _Sentence:
    text: str
    seconds: float = 0
    """Of all its audio so far, sent or not. An estimate, if it has none."""
    sent_seconds: float = 0


class PagePlayback:
    """`say` and `send_audio` queue a message without waiting."""

    def __init__(
        self, first_id: int, manner: Manner, say: Callable[..., None], send_audio: Callable[[bytes], None]
    ) -> None:
        self._first_id = first_id
        self._manner = manner
        self._say = say
        self._send_audio = send_audio
        self._sentences: list[_Sentence] = []
        self._current = 0
        self._heard_seconds = 0.0
        self._reported_at: float | None = None
        self._reported = asyncio.Event()
        self._runs_out_at = 0.0
        self._final: Position | None = None

    @property
    def next_id(self) -> int:
        return self._first_id + len(self._sentences)

    async def add(self, caption: str, speech: Speech | None) -> None:
        if self._final:
            return
        if caption:
            self._say("sentence", id=self.next_id, text=caption, rate=speech.rate if speech else None)
            self._sentences.append(_Sentence(caption))
        sentence = self._sentences[-1]
        if speech is None:
            sentence.seconds = _speaking_time(sentence.text) / self._manner.speed
            self._count_as_sent(sentence, sentence.seconds)
            return
        sentence.seconds += len(speech.samples) / speech.rate
        step = int(CHUNK_SECONDS * speech.rate)
        for start in range(0, len(speech.samples), step):
            while not self._final and (early := self._unplayed_seconds() + CHUNK_SECONDS - AHEAD_SECONDS) > 0:
                await self._await_report(early)
            if self._final:
                return
            chunk = speech.samples[start : start + step]
            self._send_audio(wire.pcm(chunk))
            self._count_as_sent(sentence, len(chunk) / speech.rate)

    async def finish(self) -> None:
        if self._final:
            return
        self._say("finished")
        while not self._final and self._current < len(self._sentences):
            if (patience := self._unplayed_seconds() + GRACE_SECONDS) > 0:
                await self._await_report(patience)
            else:
                self.stop()
        self._final = self.position()

    def stop(self) -> None:
        if self._final:
            return
        self._final = position = self.position()
        text = self._sentences[position.sentence].text if position.share else ""
        self._say("cut", id=self._first_id + position.sentence, text=text[: int(len(text) * position.share)])
        self._reported.set()

    def position(self) -> Position:
        if self._final:
            return self._final
        if self._reported_at is None:
            return Position(self._current)
        sentence = self._sentences[self._current]
        heard = self._heard_seconds + min(REPORT_SECONDS, time.monotonic() - self._reported_at)
        return Position(self._current, min(heard, sentence.sent_seconds) / (sentence.seconds or 1))

    def report(self, message: wire.Playing | wire.Played) -> None:
        """One about another reply, or about a sentence that is over, is ignored."""
        index = message.id - self._first_id
        if not self._current <= index < len(self._sentences):
            return
        now = time.monotonic()
        if isinstance(message, wire.Played):
            self._current, self._heard_seconds, self._reported_at = index + 1, 0, None
        else:
            self._current, self._reported_at = index, now
            self._heard_seconds = min(message.ms / 1000, self._sentences[index].sent_seconds)
        sent_seconds = sum(sentence.sent_seconds for sentence in self._sentences[self._current :])
        self._runs_out_at = now + sent_seconds - self._heard_seconds
        self._reported.set()

    def _count_as_sent(self, sentence: _Sentence, seconds: float) -> None:
        sentence.sent_seconds += seconds
        if self._current < len(self._sentences):
            self._runs_out_at = max(self._runs_out_at, time.monotonic()) + seconds

    def _unplayed_seconds(self) -> float:
        """Negative once the page should have run out."""
        return self._runs_out_at - time.monotonic()

    async def _await_report(self, seconds: float) -> None:
        self._reported.clear()
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._reported.wait()


def _speaking_time(text: str) -> float:
    return sum(SECONDS_A_LETTER if character.isascii() else SECONDS_A_SYLLABLE for character in text)
