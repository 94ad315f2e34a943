"""One reply on its way to the page: paced by the clock, and placed by the page's own reports."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from companion.voice.line import Manner, Position
from companion.voice.sentences import beginning, usual_seconds
from companion.voice.wording import spoken_form
from devices.browser import wire
from providers.ports import Language, Speech

CHUNK_SECONDS = 0.2
AHEAD_SECONDS = 3.0
"""Enough to ride out poor Wi-Fi. It does not slow an interruption, since the page drops what it holds."""
GRACE_SECONDS = 5.0
REPORT_SECONDS = 0.2
"""Playback is taken to have gone on for this long after a report, and no longer: the page may have gone."""


@dataclass
class _Sentence:
    text: str
    seconds: float = 0
    """Of all its audio so far, sent or not. An estimate, if it has none."""
    sent_seconds: float = 0
    whole: bool = False


class PagePlayback:
    """`say` and `send_audio` queue a message without waiting."""

    def __init__(
        self,
        first_id: int,
        language: Language,
        manner: Manner,
        say: Callable[..., None],
        send_audio: Callable[[bytes], None],
    ) -> None:
        self._first_id = first_id
        self._language = language
        self._manner = manner
        self._say = say
        self._send_audio = send_audio
        self._sentences: list[_Sentence] = []
        self._unsent: deque[Speech] = deque()
        self._pacing: asyncio.TimerHandle | None = None
        self._current = 0
        self._heard_seconds = 0.0
        self._reported_at: float | None = None
        self._moved = asyncio.Event()
        self._runs_out_at = 0.0
        self._final: Position | None = None

    @property
    def next_id(self) -> int:
        return self._first_id + len(self._sentences)

    async def add(self, caption: str, speech: Speech | None) -> None:
        """Only a new sentence waits. The rest of one is taken at once, so that its length is known if it is cut."""
        if caption:
            await self._send_the_rest()
        if self._final:
            return
        if speech is None:
            self._leave_to_page(caption)
            return
        if caption:
            self._say("sentence", id=self.next_id, text=caption, rate=speech.rate)
            self._sentences.append(_Sentence(caption))
        self._sentences[-1].seconds += len(speech.samples) / speech.rate
        step = int(CHUNK_SECONDS * speech.rate)
        self._unsent += (
            Speech(speech.samples[at : at + step], speech.rate) for at in range(0, len(speech.samples), step)
        )
        self._send_what_is_due()

    async def finish(self) -> None:
        await self._send_the_rest()
        if self._final:
            return
        self._say("finished")
        while not self._final and self._current < len(self._sentences):
            if (patience := self._unplayed_seconds() + GRACE_SECONDS) > 0:
                await self._await_movement(patience)
            else:
                self.stop()
        self._final = self.position()

    def stop(self) -> None:
        if self._final:
            return
        self._final = position = self.position()
        self._unsent.clear()
        self._send_what_is_due()
        self._say("cut", id=self._first_id + position.sentence, text=self._words_heard(position))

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
        self._send_what_is_due()

    def _leave_to_page(self, caption: str) -> None:
        spoken = spoken_form(caption, self._language)
        self._say("sentence", id=self.next_id, text=caption, rate=None, spoken=spoken)
        self._sentences.append(_Sentence(caption, usual_seconds(spoken) / self._manner.speed, whole=True))
        self._count_as_sent(self._sentences[-1].seconds)

    async def _send_the_rest(self) -> None:
        if self._sentences:
            self._sentences[-1].whole = True
        while self._unsent:
            await self._await_movement(None)

    def _send_what_is_due(self) -> None:
        if self._pacing:
            self._pacing.cancel()
        self._moved.set()
        while self._unsent:
            if (early := self._unplayed_seconds() + CHUNK_SECONDS - AHEAD_SECONDS) > 0:
                self._pacing = asyncio.get_running_loop().call_later(early, self._send_what_is_due)
                return
            chunk = self._unsent.popleft()
            self._count_as_sent(len(chunk.samples) / chunk.rate)
            self._send_audio(wire.pcm(chunk.samples))

    def _words_heard(self, position: Position) -> str:
        """As the engine reckons it for the transcript."""
        if not position.share:
            return ""
        sentence = self._sentences[position.sentence]
        length = sentence.seconds if sentence.whole else max(sentence.seconds, usual_seconds(sentence.text))
        return beginning(sentence.text, position.share * sentence.seconds / length)

    def _count_as_sent(self, seconds: float) -> None:
        self._sentences[-1].sent_seconds += seconds
        if self._current < len(self._sentences):
            self._runs_out_at = max(self._runs_out_at, time.monotonic()) + seconds

    def _unplayed_seconds(self) -> float:
        """Negative once the page should have run out."""
        return self._runs_out_at - time.monotonic()

    async def _await_movement(self, seconds: float | None) -> None:
        self._moved.clear()
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._moved.wait()
