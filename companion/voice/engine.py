"""One call, from its first sound to its last saved word. A reply may be cancelled; keeping her words may not."""

import asyncio
import logging

from companion.voice.ear import Ear
from companion.voice.keeping import keep
from companion.voice.line import Caption, Ending, Line, Mode, Notice, State
from companion.voice.partner import MAX_TYPED_CHARACTERS, CallEnded, Heard, Partner, Timings, Utterance
from companion.voice.patience import Part
from companion.voice.recorder import Recorder
from companion.voice.reply import Reply
from companion.voice.sentences import joined
from companion.voice.setup import Setup as Setup
from companion.voice.tasks import Tasks
from companion.voice.telling import assemble, failed
from companion.voice.voicing import Script, Stage, milliseconds_since
from providers.ports import Samples

logger = logging.getLogger(__name__)

MOST_ATTEMPTS = 10
"""Replies begun ahead of one turn. Each costs money."""


class Engine:
    """The Controls of a call that is recognised, answered and voiced in turn."""

    def __init__(self, partner: Partner, line: Line, setup: Setup) -> None:
        self._partner, self._line, self._setup = partner, line, setup
        self._tasks = Tasks()
        self._stage = Stage(partner, line, setup, self._tasks)
        self._ear = Ear(partner, setup, self._tasks, self._expect, self._update, line.tell)
        self._recorder = Recorder(partner)
        self._clock = asyncio.get_running_loop().time
        self._mode, self._held = Mode.AUTO, False
        self._manner = partner.manner
        self._prepared: Reply | None = None
        self._reply: Reply | None = None
        self._answering: asyncio.Task[None] | None = None
        self._talked_over = self._leaving = False
        self._captions: list[str] = []
        self._attempts = 0
        self._state: State | None = None
        self._ending: Ending | None = None
        self._active_at = self._clock()

    async def run(self) -> Ending:
        self._line.tell(self._manner)
        self._update()
        self._tasks.start(self._ear.detect())
        self._tasks.start(self._end_when_idle())
        try:
            async for turn in self._ear.turns():
                await (self._take_typed(turn) if isinstance(turn, Utterance) else self._take_spoken(turn))
                del turn
        except CallEnded:
            self.hang_up(Ending.REVOKED)
        finally:
            self.hang_up(Ending.FAILED)
            await self._settle_reply()
            await self._tasks.cancel()
            await self._recorder.finish()
            await self._partner.close()
        assert self._ending
        return self._ending

    def audio(self, samples: Samples) -> None:
        muted = self._state is State.SPEAKING if self._mode is Mode.AUTO else self._mode is Mode.MANUAL
        if self._ending or (muted and not self._held):
            return
        if not self._ear.take_audio(samples, at_once=bool(self._reply and self._reply.under_way)):
            self.hang_up(Ending.OVERLOADED)

    def typed(self, text: str) -> None:
        if self._ending or not (text := text.strip()):
            return
        if len(text) > MAX_TYPED_CHARACTERS:
            self._line.tell(Notice.TOO_LONG)
        elif self._ear.take_text(text):
            self.interrupt()
        else:
            self._line.tell(Notice.BUSY)

    def listen(self, mode: Mode) -> None:
        if self._ending:
            return
        self._mode = mode
        if mode is Mode.MANUAL and not self._held:
            self._held = True
            self._ear.hold()
            if self._state is State.SPEAKING:
                self.interrupt()
        elif mode is not Mode.MANUAL and self._held:
            self.end_turn()

    def end_turn(self) -> None:
        if not self._ending:
            self._held = False
            self._ear.release()

    def interrupt(self) -> None:
        # A tap cannot be meant for an emergency's answer that she has not begun to hear.
        if not ((reply := self._reply) and reply.under_way and reply.insistent and not reply.speaking):
            self._stop_reply()

    def hang_up(self, ending: Ending) -> None:
        if not self._ending:
            self._ending = ending
            self._ear.close()
            self._expect(None)
            self._stop_reply()

    def _stop_reply(self) -> None:
        self._talked_over = False
        if self._reply:
            self._reply.interrupt()
            self._reply.drop()
        self._update()

    def _expect(self, utterance: Utterance | None) -> None:
        if self._prepared:
            self._prepared.drop()
            self._prepared = None
        if utterance and not self._ending and self._attempts < MOST_ATTEMPTS:
            self._attempts += 1
            self._prepared = Reply(self._stage, Script(self._stage, utterance))

    async def _take_typed(self, utterance: Utterance) -> None:
        ended_at = self._clock()
        if heard := await self._keep(utterance, {}):
            if heard.kept:
                self._line.tell(Caption(heard.caption, typed=True))
            self._answer(heard, ended_at, insistent=False)

    async def _take_spoken(self, part: Part) -> None:
        results = [await piece for piece in part.pieces]
        attempts, self._attempts, heard = self._attempts, 0, None
        if failed(results):
            await self._raise_if_ended()
            self._line.tell(Notice.RECOGNITION_FAILED)
        if utterance := assemble(results):
            timings = {"wait_ms": part.waited_ms, "recognition_ms": results[-1].took_ms}
            heard = await self._keep(utterance, timings | {"recognitions": part.recognitions, "attempts": attempts})
        if heard and heard.kept:
            self._captions.append(heard.caption)
            if heard.voice_for:
                await self._recorder.add(heard.voice_for, part.audio)
        if not part.last and (heard is None or heard.kept):
            return
        if heard or self._captions:
            if self._captions:
                self._line.tell(Caption(joined(self._captions), typed=False))
            self._captions.clear()
            self._answer(heard, part.ended_at, insistent=part.forced)
        elif not (utterance or await self._carry_on(part) or part.forced or failed(results)):
            self._line.tell(Notice.NOT_UNDERSTOOD)

    async def _raise_if_ended(self) -> None:
        """Any other failure must not cost her the pieces that were recognised."""
        try:
            await self._partner.recogniser()
        except CallEnded:
            raise
        except Exception:
            logger.exception("The call's standing could not be checked")

    async def _carry_on(self, noise: Part) -> bool:
        """It was not words after all. Whether there was a reply that it had held back or stopped."""
        if self._reply and self._talked_over:
            await self._reply_kept()
        if self._reply and self._talked_over:
            self._start(self._reply.rest(), noise.ended_at, {"resumed": 1})
        if not (self._reply and self._reply.under_way):
            return False
        if noise.forced:
            self._reply.insist()
        return True

    async def _keep(self, utterance: Utterance, timings: Timings) -> Heard | None:
        await self._settle_reply()
        self._active_at = self._clock()
        heard = await keep(self._partner, self._line, utterance, timings)
        if heard and heard.manner != self._manner:
            self._manner = heard.manner
            self._line.tell(heard.manner)
        return heard

    def _answer(self, heard: Heard | None, ended_at: float, insistent: bool) -> None:
        reply, self._leaving = self._prepared, bool(heard and heard.farewell)
        if reply and heard and reply.script.draft and reply.script.draft.basis == heard.basis:
            self._prepared = None
        else:
            reply = None
            self._expect(None)
        if not self._ending:
            timings = {"prepared": int(reply is not None), "commit_ms": milliseconds_since(self._active_at)}
            reply = reply or Reply(self._stage, Script(self._stage, None))
            if insistent:
                reply.insist()
            self._start(reply, ended_at, timings)

    def _start(self, reply: Reply, ended_at: float, timings: Timings) -> None:
        self._reply, self._talked_over = reply, False
        reply.start(lambda: self._ear.quiet and not self._held, self._update, ended_at, timings)
        self._answering = asyncio.create_task(self._see_through(reply))

    async def _see_through(self, reply: Reply) -> None:
        try:
            await reply.finish(self._update)
        except CallEnded:
            self.hang_up(Ending.REVOKED)
        except Exception:
            logger.exception("A reply failed")
            self._line.tell(Notice.REPLY_FAILED)
        self._active_at = self._clock()

    async def _settle_reply(self) -> None:
        """What the companion said is kept before whatever she said next."""
        if not (self._reply and self._reply.under_way and self._reply.insistent):
            self._stop_reply()
        await self._reply_kept()
        self._reply = None

    async def _reply_kept(self) -> None:
        if self._answering:
            await self._answering

    async def _end_when_idle(self) -> None:
        """Only words keep a call open. Sound that may yet prove to be words earns it as long again."""
        while True:
            await asyncio.sleep(self._setup.idle_seconds / 20)
            idle = self._clock() - max(self._ear.last_words_at, self._active_at)
            if idle > self._setup.idle_seconds * (1 if self._state is State.LISTENING else 2):
                self.hang_up(Ending.IDLE)
                return

    def _update(self) -> None:
        if reply := self._reply:
            self._watch(reply)
        if reply and reply.speaking:
            state = State.SPEAKING
        elif self._ear.hearing:
            state = State.HEARING
        elif self._ear.working or (reply and reply.under_way):
            state = State.THINKING
        else:
            state = State.LISTENING
        if state is not self._state and not self._ending:
            self._state = state
            self._line.tell(state)

    def _watch(self, reply: Reply) -> None:
        if reply.speaking:
            if self._mode is Mode.REALTIME and (self._ear.hearing or self._ear.working) and not reply.insistent:
                self._talked_over = True
                reply.interrupt()
        elif reply.under_way:
            reply.nudge()
        elif self._leaving and not reply.interrupted and self._ear.quiet and not self._held:
            self.hang_up(Ending.FAREWELL)
