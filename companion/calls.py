"""One call with one elder: her consent, her brief, her turns and the replies to them."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing
from typing import Any, Self
from uuid import UUID

from channels.db import database_sync_to_async
from django.db import transaction

from companion import boundaries, intake
from companion.brief import selector, snapshot
from companion.brief.types import Brief, Fact, Persona
from companion.grounding.secrets import find_secrets
from companion.replies.intents import Intent, detect
from companion.replies.responder import Moment, respond
from companion.voice.partner import CallEnded, Heard, Utterance
from core import clock, conversations, overlays
from core.access import COMPANION, Purpose, Scope, access_elder
from core.errors import NotFound
from core.models import Conversation, SourceKind, Speaker
from memory import recall
from memory.models import Memory
from providers import registry
from providers.ports import Message, Recogniser, Synthesiser

HISTORY_MESSAGES = 80


class Call:
    """The Partner of a voice or typed call. Consent and the device's binding are checked again at every step."""

    recalled: tuple[Fact, ...] = ()
    """What recall found for the last reply."""

    def __init__(
        self, elder_id: UUID, persona: Persona, device_id: UUID | None, still_bound: Callable[[], bool]
    ) -> None:
        self._elder_id, self._persona = elder_id, persona
        self._device_id, self._still_bound = device_id, still_bound
        self._conversation: Conversation | None = None
        self._history: deque[Message] = deque(maxlen=HISTORY_MESSAGES)
        self._last = Utterance("")
        with transaction.atomic():
            self._scope = self._access(lock=True)
            self._selection = selector.select(self._scope)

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
    def brief(self) -> Brief:
        return self._selection.brief

    @property
    def keeps_words(self) -> bool:
        return self._scope.keeps_words

    async def recogniser(self) -> Recogniser:
        scope = await database_sync_to_async(self._access)()
        return await asyncio.to_thread(registry.recogniser, scope.elder.spoken, remote_allowed=scope.remote_allowed)

    async def synthesiser(self) -> Synthesiser | None:
        scope = await database_sync_to_async(self._access)()
        return await asyncio.to_thread(registry.synthesiser, scope.elder.language, remote_allowed=scope.remote_allowed)

    async def hear(self, utterance: Utterance) -> Heard:
        heard: Heard = await database_sync_to_async(self._hear)(utterance)
        return heard

    async def reply(self) -> AsyncIterator[str]:
        memories = await database_sync_to_async(self._candidates)()
        scope, last = self._scope, self._last
        found = await recall.relevant(last.text, memories, remote_allowed=scope.remote_allowed)
        self.recalled = tuple(selector.fact_of(scope, memory) for memory in found)
        moment = Moment(
            persona=self._persona,
            brief=self.brief,
            history=tuple(self._history)[:-1],
            text=last.text,
            doubtful=last.doubtful,
            recalled=self.recalled,
            now=clock.now().astimezone(scope.elder.zone),
        )
        chat = await asyncio.to_thread(registry.chat) if scope.remote_allowed else None
        async with aclosing(respond(moment, chat)) as sentences:
            async for sentence in sentences:
                yield sentence

    async def said(self, text: str) -> None:
        await database_sync_to_async(self._said)(text)

    async def close(self) -> None:
        if self._conversation:
            await database_sync_to_async(intake.finish)(self._conversation)

    def _access(self, *, lock: bool = False) -> Scope:
        try:
            scope = access_elder(COMPANION, self._elder_id, Purpose.CONVERSE, lock=lock)
        except NotFound:
            raise CallEnded from None
        if not self._still_bound():
            raise CallEnded
        return scope

    def _refresh(self) -> bool:
        """Whether something was taken back meanwhile. Earlier replies may hold it too, so the history goes."""
        before, self._scope = self._scope, self._access(lock=True)
        taken_back = self._scope.elder.epoch != before.elder.epoch
        if taken_back or self._scope.consents != before.consents:
            self._selection = selector.select(self._scope)
        if taken_back:
            self._history.clear()
        return taken_back

    @transaction.atomic
    def _hear(self, utterance: Utterance) -> Heard:
        self._refresh()
        text = conversations.storable(utterance.text)
        masked = self._keep(
            Speaker.ELDER, text, typed=utterance.typed, confidence=utterance.confidence, doubtful=utterance.doubtful
        )
        self._last = Utterance(masked, doubtful=utterance.doubtful)
        self._history.append(Message("user", masked))
        # A goodbye that may be misheard gets its answer, but does not cut her off.
        farewell = not utterance.doubtful and detect(masked, self.brief.language) is Intent.FAREWELL
        return Heard(overlays.dotted(masked), farewell)

    @transaction.atomic
    def _said(self, text: str) -> None:
        # A reply made before something was taken back may repeat it.
        if not self._refresh() and (text := conversations.storable(text)):
            self._history.append(Message("assistant", self._keep(Speaker.COMPANION, text)))

    @transaction.atomic
    def _candidates(self) -> list[Memory]:
        if self._refresh():
            self._history.append(Message("user", self._last.text))
        return list(boundaries.sayable(self._scope).order_by("-said_at"))

    def _keep(self, speaker: Speaker, text: str, **fields: Any) -> str:
        """Save the turn if she has agreed to that. Returns it with its secrets blanked."""
        if text and self.keeps_words:
            return overlays.blanked(intake.save_turn(self._open_conversation(), speaker, text, **fields))
        before = " ".join(message.content for message in list(self._history)[-2:])
        return overlays.blank(text, find_secrets(text, before=before))

    def _open_conversation(self) -> Conversation:
        """The sweep may have closed the last one during a long silence, or a caregiver erased it."""
        if self._conversation:
            self._conversation = self._scope.conversations().filter(pk=self._conversation.pk, ended_at=None).first()
        if self._conversation is None:
            self._conversation = conversations.begin(self._scope, SourceKind.CALL, device_id=self._device_id)
            snapshot.freeze(self._conversation, self._selection, self._persona)
        return self._conversation
