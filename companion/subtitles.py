"""Calls that hardware holds with a vendor directly. We give the background before, and get the subtitles after."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from companion import acts, boundaries, intake
from companion.brief import selector, snapshot
from companion.brief.render import render
from companion.brief.types import Persona
from companion.models import ContextSnapshot
from companion.replies import prompting
from core import clock, conversations, jobs, overlays
from core.access import Scope
from core.errors import Forbidden, NotFound
from core.models import Conversation, SourceKind, Speaker
from providers.hearing import DOUBTFUL_BELOW
from providers.text import in_script


@dataclass(frozen=True)
class Opening:
    persona: Persona
    authorized_context: str
    instructions: str
    snapshot: ContextSnapshot | None
    """None when she has not agreed to keeping conversations, so that there is nothing to upload to."""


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
    selection, frozen = selector.select(scope), None
    if scope.keeps_words:
        frozen = snapshot.freeze(conversations.begin(scope, SourceKind.CALL, device_id=device_id), selection, persona)
    return Opening(persona, render(selection.brief), prompting.instructions(persona, selection.brief), frozen)


def add(scope: Scope, device_id: UUID, conversation_id: UUID, subtitles: Sequence[Subtitle]) -> Receipt:
    """The first final subtitle with a sequence number stands. They may come in any order, and after the close."""
    conversation = _own(scope, device_id, conversation_id)
    withdrawn = conversation.context_snapshot.epoch != scope.elder.epoch
    if not scope.keeps_words:
        return Receipt(0, withdrawn)
    taken = set(conversation.turns.values_list("sequence", flat=True))
    before = len(taken)
    for subtitle in sorted(subtitles, key=lambda subtitle: subtitle.sequence):
        if subtitle.final and subtitle.sequence not in taken and (text := conversations.storable(subtitle.text)):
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
                acts.hear(acts.begin(), said)
                boundaries.note_refusal(scope, turn)
    if conversation.ended_at and len(taken) > before:
        jobs.enqueue(intake.EXTRACT, scope.elder, conversation.pk)
    return Receipt(len(taken) - before, withdrawn)


def close(scope: Scope, device_id: UUID, conversation_id: UUID) -> None:
    intake.finish(_own(scope, device_id, conversation_id))


def close_all(device_id: UUID) -> None:
    """A device that starts anew has left whatever it was in."""
    for conversation in Conversation.objects.filter(device_id=device_id, ended_at=None):
        intake.finish(conversation)


def _own(scope: Scope, device_id: UUID, conversation_id: UUID) -> Conversation:
    """After a rebinding, the former elder's conversation is as good as missing."""
    ours = Conversation.objects.filter(elder=scope.elder, device_id=device_id, context_snapshot__isnull=False)
    if conversation := ours.select_related("context_snapshot").filter(pk=conversation_id).first():
        return conversation
    raise NotFound
