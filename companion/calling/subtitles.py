"""Calls that hardware holds with a vendor directly. We give the background before, and get the subtitles after."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from uuid import UUID

from companion import boundaries
from companion.brief import selector, snapshot
from companion.brief.render import render
from companion.brief.types import Persona
from companion.calling import acts, intake
from companion.grounding.secrets import find_secrets
from companion.models import ContextSnapshot
from companion.replies import prompting
from companion.safety import uploads
from companion.safety.models import Alert
from companion.safety.watch import TURNS_REMEMBERED, Watch
from core import clock
from core.access import Scope
from core.errors import Forbidden, NotFound
from core.models import Conversation, SourceKind, Speaker
from core.sources import conversations, overlays
from core.work import jobs
from providers.sound.hearing import DOUBTFUL_BELOW
from providers.text import in_script


@dataclass(frozen=True)
class Opening:
    persona: Persona
    authorized_context: str
    instructions: str
    conversation_id: UUID
    snapshot: ContextSnapshot | None
    """None when she has not agreed to keeping conversations. Subtitles are then read for emergencies, and dropped."""


@dataclass(frozen=True)
class Subtitle:
    sequence: int
    speaker: str
    text: str
    offset_ms: int = 0
    confidence: float | None = None
    final: bool = True


@dataclass(frozen=True)
class Receipt:
    stored: int
    context_withdrawn: bool
    """The vendor holds background that may no longer be used."""


def open_conversation(scope: Scope, persona: Persona, device_id: UUID) -> Opening:
    """Like all here, call it under the elder's lock."""
    if not scope.remote_allowed:
        raise Forbidden
    close_all(device_id)
    selection, frozen = selector.select(scope, persona), None
    if scope.keeps_words:
        frozen = snapshot.freeze(conversations.begin(scope, SourceKind.CALL, device_id=device_id), selection, persona)
    conversation_id = frozen.conversation_id if frozen else uploads.unkept_id(scope, device_id)
    instructions = prompting.instructions(persona, selection.brief)
    return Opening(persona, render(selection.brief), instructions, conversation_id, frozen)


def add(scope: Scope, device_id: UUID, conversation_id: UUID, subtitles: Sequence[Subtitle]) -> Receipt:
    """The first final subtitle with a sequence number stands. They may come in any order, and after the close."""
    finals = sorted((subtitle for subtitle in subtitles if subtitle.final), key=lambda subtitle: subtitle.sequence)
    if opened_at := uploads.opened_at(scope, device_id, conversation_id):
        _only_watch(scope, conversation_id, finals, opened_at, clock.now())
        return Receipt(0, False)
    conversation = _own(scope, device_id, conversation_id)
    withdrawn = conversation.context_snapshot.epoch != scope.elder.epoch
    opened_at, active_at = conversation.created_at, conversation.ended_at or clock.now()
    if not scope.keeps_words:
        _only_watch(scope, conversation_id, finals, opened_at, active_at)
        return Receipt(0, withdrawn)
    latest = conversation.turns.filter(speaker=Speaker.ELDER).order_by("-sequence").prefetch_related("marks")
    watch = Watch(scope, conversation_id, [overlays.blanked(turn) for turn in latest[:TURNS_REMEMBERED]][::-1])
    taken = set(conversation.turns.values_list("sequence", flat=True))
    before = len(taken)
    for subtitle in finals:
        if subtitle.sequence not in taken and (text := conversations.storable(subtitle.text)):
            taken.add(subtitle.sequence)
            turn = intake.insert_turn(
                conversation,
                subtitle.sequence,
                subtitle.speaker,
                in_script(text, scope.elder.language),
                said_at=min(conversation.created_at + timedelta(milliseconds=subtitle.offset_ms), clock.now()),
                confidence=subtitle.confidence,
                doubtful=subtitle.confidence is not None and subtitle.confidence < DOUBTFUL_BELOW,
            )
            if turn.speaker == Speaker.ELDER:
                said = acts.Said(scope, overlays.blanked(turn), turn, (), turn.doubtful, device_id, answerable=False)
                is_live = uploads.is_live(opened_at, subtitle.offset_ms, active_at)
                acts.hear([watch, *acts.begin()] if is_live else acts.begin(), replace(said, subtitle=turn.sequence))
                boundaries.note_refusal(scope, turn)
            else:
                watch.played(scope, turn.text, turn)
    if conversation.ended_at and len(taken) > before:
        jobs.enqueue(intake.EXTRACT, scope.elder, conversation.pk)
    return Receipt(len(taken) - before, withdrawn)


def close(scope: Scope, device_id: UUID, conversation_id: UUID) -> None:
    if not uploads.opened_at(scope, device_id, conversation_id):
        intake.finish(_own(scope, device_id, conversation_id))


def close_all(device_id: UUID) -> None:
    """A device that starts anew has left whatever it was in."""
    for conversation in Conversation.objects.filter(device_id=device_id, ended_at=None):
        intake.finish(conversation)


def _only_watch(scope: Scope, episode: UUID, finals: list[Subtitle], opened_at: datetime, active_at: datetime) -> None:
    """With nothing stored, the alerts themselves show which subtitles have come before."""
    watch, before = Watch(scope, episode), ""
    alerted = set(Alert.objects.filter(episode=episode).values_list("subtitle", flat=True))
    for subtitle in finals:
        text = in_script(conversations.storable(subtitle.text), scope.elder.language)
        is_new = subtitle.speaker == Speaker.ELDER and subtitle.sequence not in alerted
        if is_new and uploads.is_live(opened_at, subtitle.offset_ms, active_at):
            masked = overlays.blank(text, find_secrets(text, before=before))
            watch.hear(acts.Said(scope, masked, None, answerable=False, subtitle=subtitle.sequence))
        before = text


def _own(scope: Scope, device_id: UUID, conversation_id: UUID) -> Conversation:
    """After a rebinding, the former elder's conversation is as good as missing."""
    ours = Conversation.objects.filter(elder=scope.elder, device_id=device_id, context_snapshot__isnull=False)
    if conversation := ours.select_related("context_snapshot").filter(pk=conversation_id).first():
        return conversation
    raise NotFound
