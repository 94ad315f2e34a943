"""A call's one session with the vendor: what goes to it, what comes back, and when to give it up."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Protocol

from companion.voice.relay.answer import Answer, Setting
from companion.voice.relay.tape import Tape
from companion.voice.relay.transcriber import Spoken
from companion.voice.relay.updates import Updates
from providers.ports import ProviderError, Samples, Unavailable
from providers.realtime import port

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.1
RECHECK_SECONDS = 0.5
LONGEST_TURN_SECONDS = 120
"""A monologue is kept in parts, so that a crash cannot take the whole of it."""


class Listener(Protocol):
    def speech_started(self) -> None: ...

    def turn_ended(self, turn: Spoken) -> None: ...

    def link_lost(self) -> None: ...


class Link:
    def __init__(
        self,
        vendor: port.Realtime,
        setting: Setting,
        tape: Tape,
        listener: Listener,
        has_words: Callable[[Samples], Awaitable[bool]],
    ) -> None:
        self._vendor, self._setting, self._tape = vendor, setting, tape
        self._listener, self._has_words = listener, has_words
        self._pause = setting.rules.opening.pause_ms / 1000
        self._session: port.Session | None = None
        self._tasks: list[asyncio.Task[None]] = []
        self._closing: asyncio.Task[None] | None = None
        self._awaited: dict[str, asyncio.Future[str | None]] = {}
        self._answer: Answer | None = None
        self._replies: deque[str] = deque(maxlen=64)
        self._now = asyncio.get_running_loop().time
        self._audio_at = self._asked_at = self._news_at = self._now()
        self._nudged = self._forced = False
        self.button_down = self.lost = False

    @property
    def owes_words(self) -> bool:
        return not self.lost and (self._tape.has_speech or self._tape.held or bool(self._awaited))

    async def open(self) -> None:
        try:
            session = await self._vendor.open(self._setting.rules.opening)
        except ProviderError as error:
            self.leave(error)
            return
        if self.lost:
            await session.close()
            return
        session.audio(self._tape.rest())
        self._session, self._asked_at, self._nudged = session, self._now(), False
        updates = Updates(self._vendor, session)
        guide = partial(self._setting.rules.guide, updates)
        for work in (partial(self._pump, session, updates), self._watch_stalls, self._watch_standing, guide):
            self._tasks.append(asyncio.create_task(self._guarded(work)))

    def audio(self, samples: Samples) -> None:
        self._audio_at, self._nudged = self._now(), False
        self._tape.add(samples)
        if self._session:
            self._session.audio(samples)

    def end_turn(self) -> None:
        if not self._nudged:
            self._nudged, self._asked_at = True, self._now()
            self._tape.add_pause()
            if self._session:
                self._session.end_turn()

    def ask(self, text: str) -> Answer | None:
        """None when the vendor takes no typed turn."""
        return self._expect(lambda: False) if self._session and self._session.text(text) else None

    def leave(self, failure: ProviderError | None = None) -> None:
        """From this moment nothing more of hers goes to the vendor."""
        if self.lost:
            return
        if failure:
            logger.warning("The call goes on without its relay: %s", failure)
        session, self._session, self.lost = self._session, None, True
        for task in self._tasks:
            task.cancel()
        # A reply that came whole may still be played when the vendor has merely failed.
        if self._answer and not (failure and self._answer.made):
            self._answer.spoil()
        for turn in list(self._awaited):
            self._transcribed(turn, None)
        self._closing = asyncio.create_task(self._close(session))
        self._listener.link_lost()

    async def closed(self) -> None:
        self.leave()
        assert self._closing
        await self._closing

    async def _close(self, session: port.Session | None) -> None:
        if session:
            await asyncio.wait(self._tasks)
            await session.close()

    async def _guarded(self, work: Callable[[], Awaitable[None]]) -> None:
        try:
            await work()
        except ProviderError as error:
            self.leave(error)
        except Exception:
            logger.exception("The relay failed")
            self.leave()

    async def _pump(self, session: port.Session, updates: Updates) -> None:
        async for event in session.events():
            match event:
                case port.SpeechStarted():
                    self._tape.held, self._asked_at = True, self._now()
                    self._listener.speech_started()
                case port.Committed(turn):
                    take, self._forced = await self._tape.take_turn(), False
                    words = self._awaited[turn] = asyncio.get_running_loop().create_future()
                    asyncio.get_running_loop().call_later(self._vendor.stall_timeout, self._transcribed, turn, None)
                    self._listener.turn_ended(Spoken(take, words, self._expect(words.done)))
                case port.Transcript(turn, text):
                    self._transcribed(turn, text)
                case port.Updated(accepted):
                    updates.answered(accepted)
                case port.Dropped(reason):
                    raise Unavailable(reason)
                case _:
                    await self._route(event)

    async def _route(self, event: port.ReplyText | port.ReplyAudio | port.ReplyDone) -> None:
        """A reply that nobody awaits, such as a welcome, is never played."""
        answer = self._answer if self._answer and self._answer.under_way else None
        if event.reply not in self._replies and not isinstance(event, port.ReplyDone):
            self._replies.append(event.reply)
            if answer and answer.id is None:
                answer.id = event.reply
            else:
                self._cut(event.reply, 0)
        if answer and answer.id == event.reply:
            self._news_at = self._now()
            if isinstance(event, port.ReplyText):
                await answer.write(event.text)
            elif isinstance(event, port.ReplyAudio):
                answer.voice(event.speech.samples)
            else:
                await answer.end()

    def _expect(self, has_transcript: Callable[[], bool]) -> Answer:
        if self._answer:
            self._answer.interrupt()
        self._answer, self._news_at = Answer(self._setting, self._cut, has_transcript), self._now()
        return self._answer

    def _cut(self, reply: str, played_ms: int) -> None:
        if self._session:
            self._session.interrupt(reply, played_ms)

    def _transcribed(self, turn: str, text: str | None) -> None:
        if words := self._awaited.pop(turn, None):
            words.set_result(text)

    async def _watch_standing(self) -> None:
        while await self._setting.rules.stands():
            await asyncio.sleep(RECHECK_SECONDS)
        self.leave()

    async def _watch_stalls(self) -> None:
        while True:
            await asyncio.sleep(TICK_SECONDS)
            answer, tape, patience = self._answer, self._tape, self._vendor.stall_timeout
            if answer and answer.under_way and not answer.made and self._now() - self._news_at > patience:
                raise Unavailable(f"{self._vendor.id}: its reply stalled")
            if tape.deaf:
                raise Unavailable("the voice detector failed, so lost speech would go unnoticed")
            if tape.seconds > LONGEST_TURN_SECONDS:
                self._force_turn()
            elif (tape.has_speech or tape.held) and not self.button_down:
                if self._now() - self._audio_at > self._pause:
                    self.end_turn()
                if self._now() - max(tape.voice_at, self._asked_at) > self._pause + patience:
                    await self._claim_speech()

    def _force_turn(self) -> None:
        if not self._forced:
            self._forced = True
            self.end_turn()
        elif self._now() - self._asked_at > self._vendor.stall_timeout:
            raise Unavailable(f"{self._vendor.id}: it would not end a long turn")

    async def _claim_speech(self) -> None:
        """The vendor has passed over a sound. It may have been right to."""
        began = self._now()
        worded = await self._has_words(self._tape.rest())
        if max(self._tape.voice_at, self._asked_at, self._news_at) < began:
            if worded:
                raise Unavailable(f"{self._vendor.id}: it did not hear her")
            await self._tape.take_turn()
            self._setting.changed()
