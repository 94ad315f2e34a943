"""Sealing words, and taking them back."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from django.db import transaction

from core import audit
from core.access import Scope, locked, refresh_live_calls
from core.custody import keepers, ledger
from core.errors import NotFound
from core.models import Elder, Mark, Recording, Span, Turn
from core.sources import conversations, overlays, recordings

HIDING = (Mark.Kind.SEALED, Mark.Kind.RETRACTED)


class Passage(NamedTuple):
    turn: Turn
    start: int
    end: int


@transaction.atomic
def seal(scope: Scope, passages: Sequence[Passage]) -> None:
    """The words stay, but neither they nor anything that cites or echoes them is read again."""
    hide(locked(scope, scope.purpose), [*passages, *echoes(passages)], Mark.Kind.SEALED)
    ledger.record("seal", scope.elder, passages=places(passages))
    refresh_live_calls(scope.elder)
    audit.record(scope, "words.sealed")


@transaction.atomic
def retract(scope: Scope, passages: Sequence[Passage], *, erase: bool) -> None:
    """Rebuild whatever cited the words. The marks stay, so that no later extraction brings them back."""
    repeated = echoes(passages)
    hide(locked(scope, scope.purpose), [*passages, *repeated], Mark.Kind.RETRACTED)
    refresh_live_calls(scope.elder)
    uproot(scope.elder, passages)
    erase_passages(scope.elder, [*passages, *repeated] if erase else repeated)
    audit.record(scope, "words.retracted", erased=erase)


def mask_afterwards(elder: Elder, passages: Sequence[Passage]) -> None:
    """For a secret that only a later turn gave away. Like all below, call it under the elder's lock."""
    for turn, start, end in passages:
        conversations.mask(turn, [(start, end)])
    if passages:
        ledger.record("mask", elder, passages=places(passages))
    if _spans(passages):
        uproot(elder, passages)


def hide(scope: Scope, passages: Sequence[Passage], kind: Mark.Kind) -> list[Mark]:
    """Deleting the marks undoes it. The caller refreshes live calls."""
    hers = Turn.objects.filter(conversation__elder=scope.elder, pk__in={passage.turn.pk for passage in passages})
    known = set(hers.values_list("pk", flat=True))
    if not all(turn.pk in known and 0 <= start < end <= len(turn.text) for turn, start, end in passages):
        raise NotFound
    return Mark.objects.bulk_create(Mark(turn=turn, start=start, end=end, kind=kind) for turn, start, end in passages)


def echoes(passages: Sequence[Passage]) -> list[Passage]:
    """The companion's turns that repeated these words."""
    return [Passage(turn, 0, len(turn.text)) for turn in Turn.objects.filter(echoes__in=_spans(passages)).distinct()]


def uproot(elder: Elder, passages: Sequence[Passage]) -> None:
    """Leave nothing that was made from the words."""
    spans = _spans(passages)
    for keeper in keepers.registered:
        keeper.rebuild(elder, spans)
    Span.objects.filter(pk__in=[span.pk for span in spans]).delete()


def erase_passages(elder: Elder, passages: Sequence[Passage]) -> None:
    """The words themselves, and the sound of their turns."""
    erased = []
    for turn, start, end in passages:
        turn.refresh_from_db()
        if (text := overlays.blank(turn.text, [(start, end)])) == turn.text:
            continue
        erased.append(Passage(turn, start, end))
        turn.text, turn.erasures = text, turn.erasures + 1
        turn.save(update_fields=["text", "erasures"])
        recordings.delete(Recording.objects.filter(turns=turn))
        turn.marks.filter(kind=Mark.Kind.MENDED, start__lt=end, end__gt=start).delete()
    if erased:
        ledger.record("span", elder, passages=places(erased))


def places(passages: Sequence[Passage]) -> list[tuple[UUID, int, int]]:
    return [(turn.pk, start, end) for turn, start, end in passages]


def _spans(passages: Sequence[Passage]) -> list[Span]:
    ranges = defaultdict(list)
    for turn, start, end in passages:
        ranges[turn.pk].append((start, end))
    cited = Span.objects.filter(turn__in=list(ranges)).select_related("turn")
    return [span for span in cited if any(span.start < end and start < span.end for start, end in ranges[span.turn_id])]
