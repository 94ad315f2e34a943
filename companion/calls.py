"""One call with one elder: her consent, her brief, her turns and the replies to them."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncGenerator, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing
from dataclasses import replace
from functools import partial
from typing import Any, Self
from uuid import UUID

from channels.db import database_sync_to_async
from django.db import transaction

from companion import acts, boundaries, echoes, intake, manners, recalling
from companion.brief import selector, snapshot
from companion.brief.types import Brief, Fact, Persona
from companion.grounding.secrets import find_secrets
from companion.hints.guidance import Guidance, Hinting
from companion.replies.cleaner import sentences
from companion.replies.commands import find_commands
from companion.replies.intents import Intent, detect
from companion.replies.lexicon import parse
from companion.replies.responder import Moment, respond
from companion.safety.candour import Candour
from companion.safety.detection.detector import Finding, is_emergency
from companion.safety.scripts import corrected_numbers
from companion.safety.second_opinion import Flagged, Flagging
from companion.safety.watch import Watch
from companion.voice.line import Manner
from companion.voice.partner import CallEnded, Draft, Heard, Timings, Utterance
from companion.voice.voicing import milliseconds_since
from core import clock, conversations, overlays, recordings
from core.access import COMPANION, Purpose, Scope, access_elder
from core.errors import Forbidden, NotFound
from core.models import Conversation, Elder, Mark, SourceKind, Speaker, Turn
from memory.models import Memory
from providers import opus, registry
from providers.ports import SAMPLE_RATE, Chat, Message, Recogniser, Samples, Synthesiser
from providers.realtime.port import Realtime

HISTORY_MESSAGES = 80
MOST_NAMES = 10
MOST_FOUND = 12
FRESH_SECONDS = 1
"""For this long, the check made for a reply serves for voicing its sentences too."""
RECEIPT_SECONDS = 4
"""The answer to an emergency stays open this long for word of its delivery. Saying the script takes longer."""
POLL_SECONDS = 0.1

# Encoding is heavy and can wait, and slow storage must not hold up a call's own queries.
_recording = ThreadPoolExecutor(1, "recording")


class Call:
    """The Partner of a voice or typed call. Consent and the device's binding are checked again at every step."""

    recalled: tuple[Fact, ...] = ()
    """What recall found for the last reply."""
    outcome = acts.Outcome()
    """What was done within her last turn."""

    def __init__(
        self, elder_id: UUID, persona: Persona, device_id: UUID | None, still_bound: Callable[[], bool]
    ) -> None:
        self._elder_id, self._persona = elder_id, persona
        self._device_id, self._still_bound = device_id, still_bound
        self._conversation: Conversation | None = None
        self._history: deque[Message] = deque(maxlen=HISTORY_MESSAGES)
        self._unmasked: deque[str] = deque(maxlen=intake.SECRET_REACH)
        self._last, self._last_reply, self._at_limit = Utterance(""), "", False
        self._turns, self._checked_at = 0, time.monotonic()
        self._misheard: set[str] = set()
        self._found: list[Memory] = []
        self._heard: acts.Said | None = None
        with transaction.atomic():
            self._scope = self._access(lock=True)
            self._numbers = tuple(corrected_numbers(self._scope.elder.region).items())
            self._select()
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

    @property
    def persona(self) -> Persona:
        return self._persona

    @property
    def brief(self) -> Brief:
        return replace(self._selection.brief, numbers=self._numbers)

    @property
    def scope(self) -> Scope:
        """As it was when the brief was last checked."""
        return self._scope

    @property
    def keeps_words(self) -> bool:
        return self._scope.keeps_words

    @property
    def manner(self) -> Manner:
        return manners.of(self._scope.elder)

    async def recogniser(self) -> Recogniser:
        scope = await database_sync_to_async(self._current)()
        choose = partial(registry.recogniser, choice=self._persona.providers.speech_in)
        return await asyncio.to_thread(choose, scope.elder.spoken, remote_allowed=scope.remote_allowed)

    async def synthesiser(self) -> Synthesiser | None:
        is_fresh = time.monotonic() - self._checked_at < FRESH_SECONDS
        scope = self._scope if is_fresh else await database_sync_to_async(self._current)()
        choose = partial(registry.synthesiser, choice=self._persona.providers.speech_out)
        return await asyncio.to_thread(choose, scope.elder.language, remote_allowed=scope.remote_allowed)

    async def chat(self, scope: Scope) -> Chat | None:
        return await asyncio.to_thread(registry.chat, self._persona.providers.chat) if scope.may_spend else None

    async def realtime(self) -> Realtime | None:
        """Over quota the vendor stays for a dialect that the local recogniser cannot hear."""
        scope, choice = self._scope, self._persona.providers.realtime
        is_needed = scope.remote_allowed and registry.dialect_fit(scope.elder.spoken) == "none"
        return await asyncio.to_thread(registry.realtime, choice) if scope.may_spend or is_needed else None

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

    async def keep_voice(self, turn_id: UUID, audio: Samples) -> None:
        await database_sync_to_async(self._keep_voice, thread_sensitive=False, executor=_recording)(turn_id, audio)

    async def close(self) -> None:
        if self._conversation:
            await database_sync_to_async(intake.finish)(self._conversation)

    def _access(self, *, lock: bool = False) -> Scope:
        try:
            scope = access_elder(COMPANION, self._elder_id, Purpose.CONVERSE, lock=lock)
        except (NotFound, Forbidden):
            raise CallEnded from None
        if not self._still_bound():
            raise CallEnded
        return scope

    def _current(self) -> Scope:
        """Cheap while nothing has changed: every withdrawal raises her epoch."""
        unchanged = Elder.objects.filter(pk=self._elder_id, epoch=self._scope.elder.epoch)
        if not (unchanged.exists() and self._still_bound()):
            self._refresh()
        return self._scope

    def _refresh(self, *, lock: bool = False) -> None:
        """When something was taken back, earlier replies may hold it too, so the history goes."""
        before, self._scope = self._scope, self._access(lock=lock)
        self._checked_at = time.monotonic()
        taken_back = self._scope.elder.epoch != before.elder.epoch
        if taken_back:
            self._history.clear()
            self._watch.forget()
            self.guidance.forget()
            self._last_reply, self._found = "", []
        if taken_back or self._scope.consents != before.consents:
            self._select()

    def _select(self) -> None:
        self._selection = selector.select(self._scope, self._persona)
        # The names that her family has had to mend are the ones that a recogniser gets wrong.
        open_turns = self._scope.turns().exclude(marks__kind__in=[Mark.Kind.SEALED, Mark.Kind.RETRACTED])
        mended = Mark.objects.filter(turn__in=open_turns, kind=Mark.Kind.MENDED).order_by("-created_at")
        self.names = tuple(mended.values_list("replacement", flat=True)[:MOST_NAMES])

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
        chat = hinting(chat)
        async with aclosing(respond(moment, Flagging(chat) if chat else None)) as reply:
            async for sentence in reply:
                yield sentence

    def _keep_voice(self, turn_id: UUID, audio: Samples) -> None:
        ogg = opus.to_ogg(audio)
        if turn := Turn.objects.filter(pk=turn_id).first():
            recordings.keep(self._scope, turn, ogg, 1000 * len(audio) // SAMPLE_RATE)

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

    def _open_conversation(self) -> Conversation:
        """The sweep may have closed the last one during a long silence, or a caregiver erased it."""
        if self._conversation:
            self._conversation = self._scope.conversations().filter(pk=self._conversation.pk, ended_at=None).first()
        if self._conversation is None:
            self._conversation = conversations.begin(self._scope, SourceKind.CALL, device_id=self._device_id)
            snapshot.freeze(self._conversation, self._selection, self._persona)
        return self._conversation
