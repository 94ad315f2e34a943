"""After a conversation: an extractor proposes, the gate checks, and what passes is stored."""

from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import cast

from django.db import transaction

from companion.builtin.extractor import BuiltinExtractor
from companion.extraction import rereading, storing
from companion.extraction.model import ModelExtractor
from companion.extraction.proposals import FORMAT_VERSION, Dialogue, Extractor, Line, Speaker
from companion.grounding.gate import check
from companion.imports.models import Part
from companion.models import ContextSnapshot, ExtractionRun
from companion.summaries import unextracted
from core import audit, clock
from core.access import COMPANION, Purpose, Scope, access_elder, locked
from core.errors import Stale
from core.models import Conversation, Job, Span, Turn
from core.sources import overlays
from core.usage import meter
from memory import forgetting
from providers import registry
from providers.choices import Choices
from providers.ports import Chat, Message, Shape

MODEL_ATTEMPTS = 3
"""After so many failures the built-in engine takes over, so that an outage costs her no story."""
CHOICE_STANDS = timedelta(days=7)
"""A call is read by its own bundle's model. One read again much later must not go to a vendor long since left."""


def extract(job: Job) -> None:
    while True:
        with suppress(Stale):
            return _extract(job)


def _extract(job: Job) -> None:
    assert job.target_id
    scope = access_elder(COMPANION, job.her_id, Purpose.EXTRACT)
    conversation = unextracted(scope.conversations().filter(pk=job.target_id)).first()
    if conversation is None:
        return
    turns = list(scope.turns().filter(conversation=conversation))
    deleted = list(forgetting.deleted_spans(turns))
    lines = [Line(turn.sequence, cast(Speaker, turn.speaker), _readable(turn, deleted)) for turn in turns]
    is_interview = Part.objects.filter(conversation=conversation).exists()
    dialogue = Dialogue(scope.elder.language, lines, "other" if is_interview else "companion")
    extractor = _extractor(scope, job, conversation)
    extraction, rejections = check(extractor.extract(dialogue), dialogue)
    with transaction.atomic():
        scope = _unchanged(scope, locked(scope, Purpose.EXTRACT))
        # A conversation that has grown since is read again, whole; one read meanwhile needs nothing more.
        if not unextracted(scope.conversations().filter(pk=conversation.pk, generation=conversation.generation)):
            return
        # Another engine may simply know less, which is no reason to forget.
        if conversation.extraction_runs.filter(engine=extractor.id).exists():
            rereading.withdraw_outdated(scope, conversation, extraction)
        storing.store(scope, conversation, turns, extraction)
        ExtractionRun.objects.create(
            conversation=conversation,
            generation=conversation.generation,
            format_version=FORMAT_VERSION,
            engine=extractor.id,
            rejections=[asdict(rejection) for rejection in rejections],
        )
        audit.record(scope, "companion.updated", conversation, generation=conversation.generation)
    for rejection in rejections:
        meter.count(meter.Metric.GATE_REJECTIONS, f"{rejection.item} {rejection.reason}")


def _readable(turn: Turn, deleted: Sequence[Span]) -> str:
    """The words behind a deleted memory make no story or summary either."""
    return overlays.blank(overlays.blanked(turn), [(s.start, s.end) for s in deleted if s.turn_id == turn.pk])


def _extractor(scope: Scope, job: Job, conversation: Conversation) -> Extractor:
    recent = ContextSnapshot.objects.filter(conversation=conversation, created_at__gt=clock.now() - CHOICE_STANDS)
    chosen = Choices.of(recent.values_list("providers", flat=True).first() or {})
    if scope.may_spend and job.attempts <= MODEL_ATTEMPTS and (chat := registry.chat(chosen.chat)):
        return ModelExtractor(_WhileAllowed(chat, scope, chat.id))
    return BuiltinExtractor()


def _unchanged(before: Scope, now: Scope) -> Scope:
    """Consent or words were taken back after we read them, so the job must start again from what is left."""
    if now.elder.epoch != before.elder.epoch:
        raise Stale
    return now


@dataclass
class _WhileAllowed:
    """A long conversation takes many requests, and a withdrawal must stop the next one."""

    chat: Chat
    scope: Scope
    id: str

    def stream(self, messages: Sequence[Message]) -> AsyncIterator[str]:
        return self.chat.stream(messages)

    def structured(self, messages: Sequence[Message], shape: type[Shape]) -> Shape:
        _unchanged(self.scope, access_elder(COMPANION, self.scope.elder.pk, Purpose.EXTRACT))
        return self.chat.structured(messages, shape)
