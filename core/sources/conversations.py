"""Keeping what was said, reading it back and citing it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from core import clock
from core.access import Purpose, Scope
from core.errors import Forbidden, NotFound
from core.models import Conversation, Mark, SourceKind, Span, Speaker, Turn
from core.sources import overlays
from core.usage import meter
from core.work import tracing

after_turn: list[Callable[[Turn], object]] = []
"""Each lays its own marks over a turn, in the transaction that saves it."""


@dataclass(frozen=True)
class TranscriptLine:
    id: UUID
    speaker: str
    speaker_name: str
    text: str
    said_at: datetime
    typed: bool
    doubtful: bool
    audible: bool
    offset_ms: int | None = None


def storable(text: str) -> str:
    """PostgreSQL takes neither NUL nor half a surrogate pair."""
    return text.replace("\0", "").encode(errors="ignore").decode().strip()


def begin(scope: Scope, kind: str, *, device_id: UUID | None = None) -> Conversation:
    if not scope.keeps_words:
        raise Forbidden
    conversation = Conversation.objects.create(
        elder=scope.elder, kind=kind, device_id=device_id, last_turn_at=clock.now()
    )
    tracing.note(conversation=conversation.pk)
    meter.count(meter.Metric.CONVERSATIONS, kind)
    return conversation


@transaction.atomic(savepoint=False)
def add_turn(
    conversation: Conversation, speaker: str, text: str, *, secrets: Iterable[tuple[int, int]] = (), **fields: Any
) -> Turn:
    """The caller holds the elder's lock. It comes next and is said now, unless `fields` place it otherwise."""
    conversation.refresh_from_db(fields=["generation"])
    conversation.generation += 1
    conversation.last_turn_at = clock.now()
    conversation.save(update_fields=["generation", "last_turn_at"])
    fields = {"sequence": conversation.generation, "said_at": clock.now(), **fields}
    turn = Turn.objects.create(conversation=conversation, kind=conversation.kind, speaker=speaker, text=text, **fields)
    mask(turn, secrets)
    meter.observe_turn(turn.timings)
    for lay_over in after_turn:
        lay_over(turn)
    return turn


def mask(turn: Turn, secrets: Iterable[tuple[int, int]]) -> None:
    Mark.objects.bulk_create(Mark(turn=turn, start=start, end=end, kind=Mark.Kind.MASKED) for start, end in secrets)


def end(conversation_id: UUID) -> bool:
    """Whether this was the call that ended it."""
    return bool(Conversation.objects.filter(pk=conversation_id, ended_at=None).update(ended_at=clock.now()))


def cite(scope: Scope, turn: Turn, start: int, end: int) -> Span:
    """The only way to make a span, so that none crosses elders or quotes the companion."""
    if turn.conversation.elder_id != scope.elder.pk or turn.speaker == Speaker.COMPANION:
        raise Forbidden
    if not 0 <= start < end <= len(turn.text):
        raise ValueError("the span lies outside its turn")
    return Span.objects.get_or_create(turn=turn, start=start, end=end)[0]


def all_within(spans: Iterable[Span], used: Sequence[Span]) -> bool:
    """Whether each span touches words that were already used."""
    return all(any(s.turn_id == u.turn_id and s.start < u.end and u.start < s.end for u in used) for s in spans)


@transaction.atomic
def note(scope: Scope, text: str) -> Span:
    """What a caregiver writes about her is a source of its own, in the writer's name."""
    scope.require(Purpose.EDIT)
    conversation = begin(scope, SourceKind.OBSERVATION)
    turn = add_turn(conversation, Speaker.OTHER, text, typed=True, author=scope.user, speaker_name=str(scope.user)[:60])
    end(conversation.pk)
    return cite(scope, turn, 0, len(text))


def delete_notes(spans: QuerySet[Span]) -> None:
    """A note exists for the row that cites it, and goes when that row's words do. A care note has an id, and stays."""
    Conversation.objects.filter(kind=SourceKind.OBSERVATION, turns__spans__in=spans, turns__external_id="").delete()


def talks(scope: Scope) -> QuerySet[Conversation]:
    """Calls and imports in which anything was said, newest first."""
    return scope.conversations().filter(generation__gt=0).exclude(kind=SourceKind.OBSERVATION).order_by("-created_at")


def access_conversation(scope: Scope, conversation_id: UUID) -> Conversation:
    if conversation := talks(scope).filter(pk=conversation_id).first():
        return conversation
    raise NotFound


def transcript(scope: Scope, conversation: Conversation) -> list[TranscriptLine]:
    return [
        TranscriptLine(
            turn.pk,
            turn.speaker,
            turn.speaker_name,
            text,
            turn.said_at,
            turn.typed,
            turn.doubtful,
            audible=scope.hears_voice and overlays.audible(turn),
            offset_ms=turn.offset_ms,
        )
        for turn in scope.turns().filter(conversation=conversation)
        if (text := overlays.shown(turn).strip())
    ]
