"""Sealing words, and taking them back."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db import transaction

from core import audit, conversations, keepers, ledger, recordings
from core.access import Scope, locked, refresh_live_calls
from core.errors import NotFound
from core.models import Elder, Mark, Recording, Span, Turn
from core.overlays import HIDDEN


class Passage(NamedTuple):
    turn: Turn
    start: int
    end: int


@transaction.atomic
def seal(scope: Scope, passages: Sequence[Passage]) -> None:
    """The words stay, but neither they nor anything that cites or echoes them is read again."""
    _mark(scope, [*passages, *_echoes(_spans(passages))], Mark.Kind.SEALED)
    audit.record(scope, "words.sealed")


@transaction.atomic
def retract(scope: Scope, passages: Sequence[Passage], *, erase: bool) -> None:
    """Rebuild whatever cited the words. The marks stay, so that no later extraction brings them back."""
    spans = _spans(passages)
    echoes = _echoes(spans)
    _mark(scope, [*passages, *echoes], Mark.Kind.RETRACTED)
    _rebuild(scope.elder, spans)
    for turn, start, end in [*passages, *echoes] if erase else echoes:
        ledger.record("span", scope.elder, turn=turn.pk, start=start, end=end)
        turn.refresh_from_db()
        turn.text = turn.text[:start] + HIDDEN * (end - start) + turn.text[end:]
        turn.erasures += 1
        turn.save(update_fields=["text", "erasures"])
        recordings.delete(Recording.objects.filter(turns=turn))
        turn.marks.filter(kind=Mark.Kind.MENDED, start__lt=end, end__gt=start).delete()
    audit.record(scope, "words.retracted", erased=erase)


def mask_afterwards(elder: Elder, passages: Sequence[Passage]) -> None:
    """For a secret that only a later turn gave away. Call it under the elder's lock."""
    for turn, start, end in passages:
        conversations.mask(turn, [(start, end)])
    if spans := _spans(passages):
        _rebuild(elder, spans)


def _spans(passages: Sequence[Passage]) -> list[Span]:
    return [span for turn, start, end in passages for span in turn.spans.filter(start__lt=end, end__gt=start)]


def _echoes(spans: Sequence[Span]) -> list[Passage]:
    return [Passage(turn, 0, len(turn.text)) for turn in Turn.objects.filter(echoes__in=spans).distinct()]


def _rebuild(elder: Elder, spans: Sequence[Span]) -> None:
    for keeper in keepers.registered:
        keeper.rebuild(elder, spans)
    Span.objects.filter(pk__in=[span.pk for span in spans]).delete()


def _mark(scope: Scope, passages: Sequence[Passage], kind: Mark.Kind) -> None:
    locked(scope, scope.purpose)
    for turn, start, end in passages:
        if turn.conversation.elder_id != scope.elder.pk or not 0 <= start < end <= len(turn.text):
            raise NotFound
    Mark.objects.bulk_create(Mark(turn=turn, start=start, end=end, kind=kind) for turn, start, end in passages)
    refresh_live_calls(scope.elder)
