"""One call, from its first sound to its last saved word. A reply may be cancelled; keeping her words may not."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass

from companion.voice.ear import Ear
from companion.voice.line import Caption, Ending, Line, Notice, State
from companion.voice.partner import MAX_TYPED_CHARACTERS, CallEnded, Partner, Utterance
from companion.voice.reply import Reply
from providers.ports import Language, Samples, Synthesiser, VoiceDetector

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Setup:
    language: Language
    end_of_turn_ms: int
    new_detector: Callable[[], VoiceDetector]
    last_resort: Callable[[], Synthesiser | None]
    """The voice for a device that has none. Both of these may block."""
    idle_seconds: float = 180


class Engine:
    """The edge awaits `run`, and meanwhile calls the other methods, none of which waits."""

    def __init__(self, partner: Partner, line: Line, setup: Setup) -> None:
        self._partner = partner
        self._line = line
        self._setup = setup
        self._ear = Ear(partner, setup.new_detector, setup.language, setup.end_of_turn_ms, self._update, line.tell)
        self._reply: Reply | None = None
        self._answering: asyncio.Task[None] | None = None
        self._floor_is_free = asyncio.Event()
        self._state: State | None = None
        self._ending: Ending | None = None
        self._answered_at = self._ear.last_words_at
        self._leaving = False

    async def run(self) -> Ending:
        """Returns once her last words are kept and the conversation is closed. Never cancel it."""
        self._update()
        helpers = [asyncio.create_task(self._ear.detect()), asyncio.create_task(self._end_when_idle())]
        try:
            async for utterance in self._ear.utterances():
                await self._take(utterance)
        except CallEnded:
            self.hang_up(Ending.REVOKED)
        finally:
            self.hang_up(Ending.FAILED)
            for helper in helpers:
                helper.cancel()
            await asyncio.wait(helpers)
            await self._settle_reply()
            await self._partner.close()
        assert self._ending
        return self._ending

    def audio(self, samples: Samples) -> None:
        """Mono at SAMPLE_RATE, in chunks of any length."""
        if self._ending or self._state is State.SPEAKING:
            return
        if not self._ear.take_audio(samples):
            self.hang_up(Ending.OVERLOADED)
        self._update()

    def typed(self, text: str) -> None:
        if self._ending or not (text := text.strip()):
            return
        if len(text) > MAX_TYPED_CHARACTERS:
            self._line.tell(Notice.TOO_LONG)
        elif self._ear.take_text(text):
            self.interrupt()
        else:
            self._line.tell(Notice.BUSY)

    def interrupt(self) -> None:
        if self._reply:
            self._reply.interrupt()
        self._update()

    def hang_up(self, ending: Ending) -> None:
        """Speech still in hand is recognised and kept, but not answered. The first reason stands."""
        if not self._ending:
            self._ending = ending
            self._ear.close()
            self.interrupt()

    async def _take(self, utterance: Utterance) -> None:
        await self._settle_reply()
        try:
            heard = await self._partner.hear(utterance)
        except CallEnded:
            raise
        except Exception:
            logger.exception("A turn could not be kept")
            self._line.tell(Notice.NOT_SAVED)
            return
        self._line.tell(Caption(heard.caption, utterance.typed))
        if not self._ending:
            self._reply = Reply(self._partner, self._line, self._setup.last_resort, self._floor_is_free, self._update)
            self._leaving = heard.farewell
            self._answering = asyncio.create_task(self._answer(self._reply))

    async def _settle_reply(self) -> None:
        """What the companion said is kept before whatever she said next."""
        self.interrupt()
        if self._answering:
            await self._answering

    async def _answer(self, reply: Reply) -> None:
        try:
            await reply.finish()
        except CallEnded:
            self.hang_up(Ending.REVOKED)
        except Exception:
            logger.exception("A reply failed")
            self._line.tell(Notice.REPLY_FAILED)
        self._answered_at = asyncio.get_running_loop().time()

    async def _end_when_idle(self) -> None:
        """Only words keep a call open. Sound that may yet prove to be words earns it as long again."""
        while True:
            await asyncio.sleep(self._setup.idle_seconds / 20)
            idle = asyncio.get_running_loop().time() - max(self._ear.last_words_at, self._answered_at)
            if idle > self._setup.idle_seconds * (1 if self._state is State.LISTENING else 2):
                self.hang_up(Ending.IDLE)
                return

    def _update(self) -> None:
        if self._leaving and self._reply and not (self._reply.under_way or self._reply.interrupted):
            self.hang_up(Ending.FAREWELL)
        if self._ear.quiet:
            self._floor_is_free.set()
        else:
            self._floor_is_free.clear()
        if self._reply and self._reply.speaking:
            state = State.SPEAKING
        elif self._ear.hearing:
            state = State.HEARING
        elif self._ear.working or (self._reply and self._reply.under_way):
            state = State.THINKING
        else:
            state = State.LISTENING
        if state is not self._state and not self._ending:
            self._state = state
            self._line.tell(state)
