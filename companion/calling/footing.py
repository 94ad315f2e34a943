"""What a call stands on: her consent, the binding, the brief, the providers and the conversation."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from uuid import UUID

from channels.db import database_sync_to_async
from django.db import transaction

from companion.brief import selector, snapshot
from companion.brief.types import Brief, Persona
from companion.calling import intake, manners
from companion.safety.scripts import corrected_numbers
from companion.voice.line import Manner
from companion.voice.partner import CallEnded
from core.access import COMPANION, Purpose, Scope, access_elder
from core.errors import Forbidden, NotFound
from core.models import Conversation, Elder, Mark, SourceKind, Turn
from core.sources import conversations, recordings
from providers import registry
from providers.ports import SAMPLE_RATE, Chat, Recogniser, Samples, Synthesiser
from providers.realtime.port import Realtime
from providers.sound import opus

MOST_NAMES = 10
FRESH_SECONDS = 1
"""For this long, the check made for a reply serves for voicing its sentences too."""

# Encoding is heavy and can wait, and slow storage must not hold up a call's own queries.
_recording = ThreadPoolExecutor(1, "recording")


class Footing(ABC):
    """Consent and the device's binding are checked again at every step. The persona never changes."""

    def __init__(
        self, elder_id: UUID, persona: Persona, device_id: UUID | None, still_bound: Callable[[], bool]
    ) -> None:
        self._elder_id, self._persona = elder_id, persona
        self._device_id, self._still_bound = device_id, still_bound
        self._conversation: Conversation | None = None
        self._checked_at = time.monotonic()
        with transaction.atomic():
            self._scope = self._access(lock=True)
            self._numbers = tuple(corrected_numbers(self._scope.elder.region).items())
            self._select()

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
        """Over quota too, since it also listens for emergencies."""
        return await asyncio.to_thread(registry.chat, self._persona.providers.chat) if scope.remote_allowed else None

    async def realtime(self) -> Realtime | None:
        """Over quota the vendor stays for a dialect that the local recogniser cannot hear."""
        scope, choice = self._scope, self._persona.providers.realtime
        is_needed = scope.remote_allowed and registry.dialect_fit(scope.elder.spoken) == "none"
        return await asyncio.to_thread(registry.realtime, choice) if scope.may_spend or is_needed else None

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
        before, self._scope = self._scope, self._access(lock=lock)
        self._checked_at = time.monotonic()
        taken_back = self._scope.elder.epoch != before.elder.epoch
        if taken_back:
            self._forget()
        if taken_back or self._scope.consents != before.consents:
            self._select()

    @abstractmethod
    def _forget(self) -> None:
        """Something was taken back."""

    def _select(self) -> None:
        self._selection = selector.select(self._scope, self._persona)
        # The names that her family has had to mend are the ones that a recogniser gets wrong.
        open_turns = self._scope.turns().exclude(marks__kind__in=[Mark.Kind.SEALED, Mark.Kind.RETRACTED])
        mended = Mark.objects.filter(turn__in=open_turns, kind=Mark.Kind.MENDED).order_by("-created_at")
        self.names = tuple(mended.values_list("replacement", flat=True)[:MOST_NAMES])

    def _keep_voice(self, turn_id: UUID, audio: Samples) -> None:
        ogg = opus.to_ogg(audio)
        if turn := Turn.objects.filter(pk=turn_id).first():
            recordings.keep(self._scope, turn, ogg, 1000 * len(audio) // SAMPLE_RATE)

    def _open_conversation(self) -> Conversation:
        """The sweep may have closed the last one during a long silence, or a caregiver erased it."""
        if self._conversation:
            self._conversation = self._scope.conversations().filter(pk=self._conversation.pk, ended_at=None).first()
        if self._conversation is None:
            self._conversation = conversations.begin(self._scope, SourceKind.CALL, device_id=self._device_id)
            snapshot.freeze(self._conversation, self._selection, self._persona)
        return self._conversation
