"""Sealing words, and taking them back."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db import transaction

from core import audit, keepers, ledger, recordings
from core.access import Scope, locked, refresh_live_calls
from core.errors import NotFound
from core.models import Mark, Recording, Span, Turn
from core.overlays import HIDDEN


class Passage(NamedTuple):
    turn: Turn
    start: int
    end: int


@transaction.atomic
def seal(scope: Scope, passages: Sequence[Passage]) -> None:
    """The words stay, but neither they nor anything that cites them is read again."""
    _mark(scope, passages, Mark.Kind.SEALED)
    audit.record(scope, "words.sealed")


@transaction.atomic
def retract(scope: Scope, passages: Sequence[Passage], *, erase: bool) -> None:
    """Rebuild whatever cited the words. The marks stay, so that no later extraction brings them back."""
    _mark(scope, passages, Mark.Kind.RETRACTED)
    spans = [span for turn, start, end in passages for span in turn.spans.filter(start__lt=end, end__gt=start)]
    for keeper in keepers.registered:
        keeper.rebuild(scope.elder, spans)
    Span.objects.filter(pk__in=[span.pk for span in spans]).delete()
    for turn, start, end in passages if erase else ():
        ledger.record("span", scope.elder, turn=turn.pk, start=start, end=end)
        turn.refresh_from_db()
        turn.text = turn.text[:start] + HIDDEN * (end - start) + turn.text[end:]
        turn.erasures += 1
        turn.save(update_fields=["text", "erasures"])
        recordings.delete(Recording.objects.filter(turns=turn))
        turn.marks.filter(kind=Mark.Kind.MENDED, start__lt=end, end__gt=start).delete()
    audit.record(scope, "words.retracted", erased=erase)


def _mark(scope: Scope, passages: Sequence[Passage], kind: Mark.Kind) -> None:
    locked(scope, scope.purpose)
    for turn, start, end in passages:
        if turn.conversation.elder_id != scope.elder.pk or not 0 <= start < end <= len(turn.text):
            raise NotFound
    Mark.objects.bulk_create(Mark(turn=turn, start=start, end=end, kind=kind) for turn, start, end in passages)
    refresh_live_calls(scope.elder)
