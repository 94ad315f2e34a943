"""A call answered by a speech-to-speech vendor for as long as that goes well, and by the cascade from then on."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from companion.voice.keeping import keep
from companion.voice.line import Caption, Controls, Ending, Line, Mode, Notice, State
from companion.voice.partner import MAX_TYPED_CHARACTERS, CallEnded, Heard, Partner, Utterance
from companion.voice.recorder import Recorder
from companion.voice.relay.answer import Answer, Setting
from companion.voice.relay.link import TICK_SECONDS, Link
from companion.voice.relay.rules import Handling, Rules
from companion.voice.relay.tape import Tape
from companion.voice.relay.transcriber import Spoken, Transcriber
from companion.voice.reply import Reply
from companion.voice.setup import Setup
from companion.voice.tasks import Tasks
from companion.voice.turns import as_pcm
from companion.voice.voicing import Script, Stage
from providers.ports import SAMPLE_RATE, Samples
from providers.realtime.port import Realtime

logger = logging.getLogger(__name__)

BARGE_IN_SECONDS = 0.22
LONGEST_FLOOR_WAIT_SECONDS = 10
"""A television must not hold a reply back for ever."""
LAST_WORDS_SECONDS = 1.5
MOST_SECONDS_HELD = 200
MOST_TYPED_WAITING = 5
MOST_TURNS_WAITING = 20


class Relay:
    """Implements Controls. The cascade always ends the call, so it alone closes the conversation."""

    def __init__(
        self,
        vendor: Realtime,
        partner: Partner,
        rules: Rules,
        line: Line,
        setup: Setup,
        cascade: Callable[[], Controls],
    ) -> None:
        self._partner, self._rules, self._line, self._setup, self._new_cascade = partner, rules, line, setup, cascade
        self._tasks, self._recorder = Tasks(), Recorder(partner)
        self._transcriber = Transcriber(partner, setup.language, self._tasks, line.tell)
        self._tape = Tape(setup.new_detector, self._update)
        setting = Setting(partner, rules, line, self._wait_for_floor, self._update)
        self._link = Link(vendor, setting, self._tape, self, self._transcriber.may_hold_words)
        self._manner = partner.manner
        self._cascade: Controls | None = None
        self._turns: deque[Spoken | str] = deque()
        """In spoken order. Each stays until it and its answer are kept."""
        self._answer: Answer | Reply | None = None
        self._news, self._floor_is_free = asyncio.Event(), asyncio.Event()
        self._mode = Mode.AUTO
        self._state: State | None = None
        self._ending: Ending | None = None
        self._now = asyncio.get_running_loop().time
        self._owed = False
        self._active_at = self._ended_at = self._now()

    async def run(self) -> Ending:
        self._line.tell(self._manner)
        self._update()
        self._tasks.start(self._tape.follow())
        self._tasks.start(self._watch())
        try:
            await self._link.open()
            await self._keep_turns()
        except CallEnded:
            self.hang_up(Ending.REVOKED)
        except Exception:
            logger.exception("The relay failed")
        self.interrupt()
        self._link.leave()
        cascade = self._hand_over()
        # Her recordings must be stored before the call is known to be over.
        ending, *_ = await asyncio.gather(
            cascade.run(), self._tasks.cancel(), self._link.closed(), self._recorder.finish()
        )
        return ending

    def audio(self, samples: Samples) -> None:
        if self._cascade:
            self._cascade.audio(samples)
        elif self._is_listening():
            self._link.audio(samples)
            waiting = sum(len(turn.take.audio) for turn in self._turns if isinstance(turn, Spoken))
            if self._tape.seconds + waiting / SAMPLE_RATE > MOST_SECONDS_HELD:
                self.hang_up(Ending.OVERLOADED)

    def typed(self, text: str) -> None:
        if self._cascade:
            self._cascade.typed(text)
        elif self._ending or not (text := text.strip()):
            return
        elif len(text) > MAX_TYPED_CHARACTERS:
            self._line.tell(Notice.TOO_LONG)
        elif sum(isinstance(turn, str) for turn in self._turns) >= MOST_TYPED_WAITING:
            self._line.tell(Notice.BUSY)
        else:
            self._queue(text)

    def listen(self, mode: Mode) -> None:
        if self._cascade:
            self._cascade.listen(mode)
            return
        self._mode, self._link.button_down = mode, mode is Mode.MANUAL
        # A reply that has not begun only waits: it may answer an emergency.
        if self._link.button_down and self._state is State.SPEAKING:
            self.interrupt()
        self._update()

    def end_turn(self) -> None:
        if self._cascade:
            self._cascade.end_turn()
            return
        self._link.button_down = False
        if self._tape.has_speech or self._tape.held or not self._turns:
            self._link.end_turn()
        self._update()

    def interrupt(self) -> None:
        if self._cascade:
            self._cascade.interrupt()
        elif self._answer:
            self._answer.interrupt()
            self._update()

    def hang_up(self, ending: Ending) -> None:
        if self._cascade:
            self._cascade.hang_up(ending)
        elif not self._ending:
            self._ending, self._ended_at = ending, self._now()
            self.interrupt()
            if ending is Ending.REVOKED:
                self._link.leave()
            elif self._tape.has_speech or self._tape.held:
                self._link.end_turn()

    def speech_started(self) -> None:
        if isinstance(self._answer, Answer):
            self.interrupt()
        self._update()

    def turn_ended(self, turn: Spoken) -> None:
        self._queue(turn)
        self._answer = turn.answer
        if self._ending:
            self.interrupt()
        elif len(self._turns) > MOST_TURNS_WAITING:
            self._link.leave()

    def link_lost(self) -> None:
        self._news.set()

    def _is_listening(self) -> bool:
        if self._mode is Mode.MANUAL:
            return self._link.button_down and not self._ending
        return not self._ending and (self._mode is Mode.REALTIME or self._state is not State.SPEAKING)

    def _queue(self, turn: Spoken | str) -> None:
        self._turns.append(turn)
        self._news.set()
        self.interrupt()
        self._update()

    async def _keep_turns(self) -> None:
        while self._turns or not self._link.lost:
            if self._turns:
                try:
                    await self._take(self._turns[0])
                except CallEnded:
                    raise
                except Exception:
                    logger.exception("A relayed turn failed")
                    self.interrupt()
                    self._link.leave()
                self._turns.popleft()
                self._update()
            else:
                self._news.clear()
                await self._news.wait()

    async def _take(self, turn: Spoken | str) -> None:
        theirs = turn.answer if isinstance(turn, Spoken) else None
        heard, handling = await self._hear(turn)
        if handling is Handling.TAKE_OVER:
            self._link.leave()
        if theirs and (handling is not Handling.VENDOR or (not heard and theirs.id is None)):
            theirs.spoil()
        elif theirs:
            theirs.allow()
        elif heard and handling is Handling.VENDOR and self._is_latest():
            theirs = self._answer = self._link.ask(heard.caption)

        reached_her = bool(theirs and await theirs.finish())
        if not heard:
            # It was only a noise, and it may have held back the answer to her last words.
            if self._owed and not reached_her and self._is_latest():
                await self._answer_ourselves()
            return
        owed = self._owed = handling is not Handling.VENDOR or not theirs or (theirs.spoiled and not reached_her)
        last: Answer | Reply | None = theirs
        if (handling is Handling.TAKE_OVER and not self._ending) or (owed and self._is_latest()):
            last = await self._answer_ourselves()
        self._active_at = self._now()
        if heard.farewell and last and not last.interrupted and self._is_latest():
            self.hang_up(Ending.FAREWELL)

    def _is_latest(self) -> bool:
        return len(self._turns) == 1 and not (self._ending or self._tape.has_speech)

    async def _hear(self, turn: Spoken | str) -> tuple[Heard | None, Handling]:
        """None when the turn had no words, or they could not be kept."""
        utterance = Utterance(turn, typed=True) if isinstance(turn, str) else await self._transcriber.utterance(turn)
        if not utterance:
            return None, Handling.VENDOR
        heard = await keep(self._partner, self._line, utterance, {"relayed": 1})
        if heard is None:
            return None, Handling.VENDOR
        if not heard.kept:
            return heard, Handling.TAKE_OVER
        if heard.manner != self._manner:
            self._manner = heard.manner
            self._line.tell(heard.manner)
        self._line.tell(Caption(heard.caption, utterance.typed))
        if heard.voice_for and isinstance(turn, Spoken) and len(turn.take.audio):
            await self._recorder.add(heard.voice_for, as_pcm(turn.take.audio))
        return heard, await self._rules.handling(utterance.text)

    async def _answer_ourselves(self) -> Reply:
        self._owed = False
        if isinstance(self._answer, Answer):
            self._answer.spoil()
        stage, began = Stage(self._partner, self._line, self._setup, self._tasks), self._now()
        reply = self._answer = Reply(stage, Script(stage, None))

        def may_begin() -> bool:
            overdue = self._now() - began > LONGEST_FLOOR_WAIT_SECONDS and not self._link.button_down
            return overdue or self._floor_is_free.is_set()

        reply.start(may_begin, self._update, began, {})
        try:
            await reply.finish(self._update)
        except CallEnded:
            raise
        except Exception:
            logger.exception("A reply failed")
            self._line.tell(Notice.REPLY_FAILED)
        finally:
            reply.drop()
        return reply

    def _hand_over(self) -> Controls:
        """Without a wait, so that no sound falls between the two."""
        cascade = self._cascade = self._new_cascade()
        cascade.listen(self._mode)
        cascade.audio(self._tape.rest())
        if self._mode is Mode.MANUAL and not self._link.button_down:
            cascade.end_turn()
        if self._ending:
            cascade.hang_up(self._ending)
        return cascade

    async def _wait_for_floor(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(LONGEST_FLOOR_WAIT_SECONDS):
                    await self._floor_is_free.wait()
            if not self._link.button_down:
                return

    async def _watch(self) -> None:
        while not self._ending:
            await asyncio.sleep(TICK_SECONDS)
            self._update()
            # Only words keep a call open. Sound that may yet prove to be words earns it as long again.
            if self._now() - self._active_at > self._setup.idle_seconds * (1 if self._state is State.LISTENING else 2):
                self.hang_up(Ending.IDLE)
        while self._link.owes_words and self._now() - self._ended_at < LAST_WORDS_SECONDS:
            await asyncio.sleep(TICK_SECONDS)
        self._link.leave()

    def _update(self) -> None:
        if self._cascade:
            return
        answer, tape = self._answer, self._tape
        talked_over = self._mode is Mode.REALTIME and tape.talking_seconds >= BARGE_IN_SECONDS
        if answer and answer.speaking and talked_over and not (isinstance(answer, Reply) and answer.insistent):
            answer.interrupt()
        if isinstance(answer, Reply):
            answer.nudge()
        if tape.talking_seconds or self._link.button_down:
            self._floor_is_free.clear()
        else:
            self._floor_is_free.set()
        if answer and answer.speaking:
            state = State.SPEAKING
        elif tape.has_speech or tape.held:
            state = State.HEARING
        else:
            state = State.THINKING if self._turns else State.LISTENING
        if state is not self._state and not self._ending:
            self._state = state
            self._line.tell(state)
