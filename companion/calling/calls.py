"""One call with one elder: her turns and the replies to them."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from dataclasses import replace
from typing import Any, Self
from uuid import UUID

from channels.db import database_sync_to_async
from django.db import transaction

from companion import boundaries
from companion.brief import selector
from companion.brief.types import Fact, Persona
from companion.calling import acts, echoes, intake, manners, recalling
from companion.calling.footing import Footing
from companion.grounding.secrets import find_secrets
from companion.hints.guidance import Guidance, Hinting
from companion.replies.cleaner import sentences
from companion.replies.hearing.commands import find_commands
from companion.replies.hearing.intents import Intent, detect
from companion.replies.lexicon import parse
from companion.replies.responder import Moment, respond
from companion.safety.candour import Candour
from companion.safety.detection.detector import Finding, is_emergency
from companion.safety.second_opinion import Flagged, Flagging, Screening
from companion.safety.watch import Watch
from companion.voice.line import Manner
from companion.voice.partner import Draft, Heard, Timings, Utterance
from companion.voice.voicing import milliseconds_since
from core import clock
from core.access import Scope
from core.models import Speaker, Turn
from core.sources import conversations, overlays
from memory.models import Memory
from providers.ports import Message

HISTORY_MESSAGES = 80
MOST_FOUND = 12
RECEIPT_SECONDS = 4
"""The answer to an emergency stays open this long for word of its delivery. Saying the script takes longer."""
POLL_SECONDS = 0.1


class Call(Footing):
    """The Partner of a voice or typed call."""

    recalled: tuple[Fact, ...] = ()
    """What recall found for the last reply."""
    outcome = acts.Outcome()
    """What was done within her last turn."""

    def __init__(
        self, elder_id: UUID, persona: Persona, device_id: UUID | None, still_bound: Callable[[], bool]
    ) -> None:
        super().__init__(elder_id, persona, device_id, still_bound)
        self._history: deque[Message] = deque(maxlen=HISTORY_MESSAGES)
        self._unmasked: deque[str] = deque(maxlen=intake.SECRET_REACH)
        self._last, self._last_reply, self._at_limit = Utterance(""), "", False
        self._turns = 0
        self._misheard: set[str] = set()
        self._found: list[Memory] = []
        self._heard: acts.Said | None = None
        self._watch, self._candour = Watch(self._scope), Candour(self._scope, on_device=device_id is not None)
        self.guidance = Guidance(persona.switches.in_call_guidance)
        self._acts = [self._watch, self._candour, *acts.begin(), self.guidance]
        self._reply_epoch = self._scope.elder.epoch
        # The lexicons take a quarter of a second to compile, which her first turn should not wait for.
        detect(self._masked(""), self.brief.language)

    @classmethod
    async def open(
        cls,
        elder_id: UUID,
        persona: Persona,
        *,
        device_id: UUID | None = None,
        still_bound: Callable[[], bool] = lambda: True,
    ) -> Self:
        """Nothing is stored until she says something."""
        call: Self = await database_sync_to_async(cls)(elder_id, persona, device_id, still_bound)
        return call

    def is_urgent(self, text: str) -> bool:
        return is_emergency(text)

    @property
    def in_danger(self) -> bool:
        return bool(self._watch.script)

    async def has_own_words(self) -> bool:
        """Whether the next reply holds something that a speech-to-speech vendor would not say."""
        if self._watch.remark or self._candour.line:
            return True
        return self._watch.has_sent and bool(await database_sync_to_async(self._watch.fresh_news)())

    def acts_on(self, text: str) -> bool:
        return any(act.concerns(text, self.brief.language) for act in self._acts)

    async def hear(self, utterance: Utterance, timings: Timings | None = None) -> Heard:
        heard: Heard = await database_sync_to_async(self._hear)(utterance, timings or {})
        return heard

    async def draft(self, expected: Utterance | None) -> Draft:
        draft: Draft = await database_sync_to_async(self._draft)(expected)
        return draft

    async def reply(self) -> AsyncGenerator[str, None]:
        """Speakable sentences that answer the last turn heard. It stores nothing, so it may be cancelled."""
        async with aclosing((await self.draft(None)).sentences) as reply:
            async for sentence in reply:
                yield sentence

    async def said(self, text: str, timings: Timings | None = None, whole: str = "") -> None:
        await database_sync_to_async(self._said)(text, timings or {}, whole or text)

    def _forget(self) -> None:
        """Earlier replies may hold what was taken back, so the history goes."""
        self._history.clear()
        self._watch.forget()
        self.guidance.forget()
        self._last_reply, self._found = "", []

    def _basis(self, masked: Utterance) -> object:
        return self._scope.elder.epoch, self._scope.consents, self.manner, self._turns, masked

    def _asked_for(self, text: str) -> tuple[Manner, bool]:
        """Her manner once these words are obeyed, and whether they ask for more than there is."""
        commands = find_commands(parse(text, self.brief.language))
        manner = manners.after(self.manner, commands)
        return manner, bool(commands) and manner == self.manner

    @transaction.atomic
    def _hear(self, utterance: Utterance, timings: Timings) -> Heard:
        self._refresh(lock=True)
        text, doubtful = conversations.storable(utterance.text), utterance.doubtful
        fields = {"typed": utterance.typed, "confidence": utterance.confidence, "doubtful": doubtful}
        masked, turn = self._keep(Speaker.ELDER, text, timings=dict(timings), **fields)
        self._last, self._reply_epoch = Utterance(masked, doubtful=doubtful), self._scope.elder.epoch
        basis = self._basis(self._last)
        manner, self._at_limit = self._asked_for(masked)
        manners.keep(self._scope.elder, manner)
        # A goodbye that may be misheard gets its answer, but does not cut her off. Nor does one just after danger.
        farewell = not doubtful and detect(masked, self.brief.language) is Intent.FAREWELL
        said = self._heard = acts.Said(self._scope, masked, turn, tuple(self._history), doubtful, self._device_id)
        self._note(Message("user", masked), text)
        if self._act(said):
            basis = None
        farewell = farewell and not (self._watch.script or self._watch.remark)
        if doubtful:
            self._misheard.add(masked)
        if turn and boundaries.refusals_in(masked, self.brief.language):
            boundaries.note_refusal(self._scope, turn)
            self._select()
        voice_for = turn.pk if turn and self._scope.hears_voice else None
        return Heard(overlays.dotted(masked), farewell, manner, basis, voice_for)

    def _act(self, said: acts.Said) -> bool:
        outcome = acts.hear(self._acts, said)
        self.outcome = outcome or acts.Outcome()
        if outcome:
            self._refresh()
            self._select()
            self._reply_epoch = self._scope.elder.epoch
        return outcome is not None

    @transaction.atomic
    def _said(self, text: str, timings: Timings, whole: str) -> None:
        self._refresh(lock=True)
        made_in, self._reply_epoch = self._reply_epoch, self._scope.elder.epoch
        if made_in != self._reply_epoch:
            # A reply made before something was taken back may repeat it.
            self._history.clear()
            self._watch.played(self._scope, text, None)
        elif text := conversations.storable(text):
            masked, turn = self._keep(Speaker.COMPANION, text, timings=dict(timings))
            self._note(Message("assistant", masked), text)
            if turn:
                echoes.note(turn, [*self._selection.rows, *self._found])
            for act in self._acts:
                act.played(self._scope, masked, turn)
            if not find_commands(parse(self._last.text, self.brief.language)):
                self._last_reply = whole

    def _draft(self, expected: Utterance | None) -> Draft:
        self._refresh()
        scope, history = self._scope, tuple(self._history)
        if expected:
            last = Utterance(self._masked(conversations.storable(expected.text)), doubtful=expected.doubtful)
            manner, at_limit = self._asked_for(last.text)
        else:
            last, manner, at_limit = self._last, self.manner, self._at_limit
            history = history[:-1] if history[-1:] == (Message("user", last.text),) else history
            self._reply_epoch = scope.elder.epoch
        now = clock.now().astimezone(scope.elder.zone)
        moment = Moment(
            self._persona, self.brief, history, last.text, last.doubtful, (), now, self._last_reply, at_limit
        )
        asides = (act.aside(scope, self.brief, last.text, history) for act in self._acts)
        script = self._watch.script or (self._watch.script_ahead(last.text) if expected else "")
        settled = script or ("" if expected else self.outcome.reply or self._watch.remark)
        moment = replace(moment, settled=settled, aside=next(filter(None, asides), ""))
        if script:
            return Draft(self._emergency(script), manner, self._basis(last), urgent=True)
        memories = recalling.prepare(scope)
        timings: dict[str, int] = {}
        hinting = self.guidance.for_reply(moment, is_ahead=bool(expected))
        reply = self._sentences(scope, moment, memories, timings, hinting)
        opening = (self._candour.line, self._watch.fresh_news())
        reply = self._guarded(opening, reply, self._heard if expected else None, is_ahead=bool(expected))
        return Draft(reply, manner, self._basis(last), timings=timings)

    async def _emergency(self, script: str) -> AsyncGenerator[str, None]:
        """It waits for no recall and no model."""
        self.recalled = ()
        for sentence in sentences(script):
            yield sentence
        for _ in range(round(RECEIPT_SECONDS / POLL_SECONDS) if self._watch.has_sent else 0):
            if news := await database_sync_to_async(self._watch.fresh_news)():
                yield news
                return
            await asyncio.sleep(POLL_SECONDS)

    async def _guarded(
        self, opening: Sequence[str], reply: AsyncGenerator[str, None], previous: acts.Said | None, is_ahead: bool
    ) -> AsyncGenerator[str, None]:
        """The reply after its opening, unless the model flags an emergency in its place."""
        try:
            async with aclosing(reply):
                first = await anext(reply)
                for sentence in (*(sentence for part in opening for sentence in sentences(part)), first):
                    yield sentence
                async for sentence in reply:
                    yield sentence
        except Flagged as flagged:
            # A draft made ahead changes nothing until her turn is kept. If she says more, it is cancelled here.
            while is_ahead and self._heard is previous:
                await asyncio.sleep(POLL_SECONDS)
            await database_sync_to_async(self._raise_flagged)(flagged.kind)
            async for sentence in self._emergency(self._watch.script):
                yield sentence

    @transaction.atomic
    def _raise_flagged(self, kind: str) -> None:
        self._refresh(lock=True)
        if said := self._heard:
            self._watch.raise_alerts(replace(said, scope=self._scope), [Finding(kind, True, end=len(said.text))])
            self.outcome = acts.Outcome(alerts=(kind,))
            self._refresh()
            self._reply_epoch = self._scope.elder.epoch

    async def _sentences(
        self, scope: Scope, moment: Moment, memories: recalling.Recollection, timings: dict[str, int], hinting: Hinting
    ) -> AsyncGenerator[str, None]:
        began = asyncio.get_running_loop().time()
        found = await memories.relevant(moment)
        timings["recall_ms"] = milliseconds_since(began)
        # Added to, not replaced: this draft may be dropped for an earlier one, and "again" repeats an earlier reply.
        self._found = list(dict.fromkeys([*found, *self._found]))[:MOST_FOUND]
        self.recalled = tuple(selector.fact_of(scope, memory) for memory in found)
        moment = replace(moment, recalled=self.recalled, library=memories.library, misheard=frozenset(self._misheard))
        chat = await self.chat(scope)
        writer = hinting(chat if scope.may_spend else None)
        model = Flagging(writer) if writer else Screening(chat) if chat else None
        async with aclosing(respond(moment, model)) as reply:
            async for sentence in reply:
                yield sentence

    def _keep(self, speaker: Speaker, text: str, **fields: Any) -> tuple[str, Turn | None]:
        """Save the turn if she has agreed to that. Returns its text with the secrets blanked."""
        if not (text and self.keeps_words):
            return self._masked(text), None
        turn = intake.save_turn(self._open_conversation(), speaker, text, **fields)
        return overlays.blanked(turn), turn

    def _masked(self, text: str) -> str:
        return overlays.blank(text, find_secrets(text, before=" ".join(self._unmasked)))

    def _note(self, message: Message, unmasked: str) -> None:
        self._history.append(message)
        self._unmasked.append(unmasked)
        self._turns += 1
