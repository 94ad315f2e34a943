"""Taking words back from a page: by her on her own device, or by a caregiver in a transcript."""

import re
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from companion.privacy.models import Wish
from companion.privacy.wishes import UNDO_PERIOD_FOR_EVERYTHING, cover, make, undo, undoable, whole
from core import audit
from core.access import Purpose, Scope, locked
from core.errors import NotFound
from core.models import Span, Speaker, Turn
from core.sources import retraction
from core.sources.overlays import blank, shown
from core.sources.retraction import Passage
from memory.models import Memory
from memory.reading import access_memory


@transaction.atomic
def forget_memory(scope: Scope, memory_id: UUID, device_id: UUID) -> None:
    """From her page: the memory, its earlier wordings, and the words that told them."""
    scope = locked(scope, Purpose.CONVERSE)
    memory: Memory | None = access_memory(scope, memory_id)
    spans: list[Span] = []
    while memory:
        spans += memory.spans.all()
        memory = Memory.objects.filter(replacements=memory, status=Memory.Status.SUPERSEDED).first()
    wish = make(scope, Wish.Kind.FORGET, None, device_id=device_id)
    cover(scope, wish, [Passage(span.turn, span.start, span.end) for span in spans])


@transaction.atomic
def forget_everything(scope: Scope, device_id: UUID) -> None:
    """From her page. It reaches what was kept under a consent that she has since withdrawn."""
    scope = locked(scope, Purpose.CONVERSE)
    wish = make(scope, Wish.Kind.FORGET, None, UNDO_PERIOD_FOR_EVERYTHING, device_id=device_id)
    cover(scope, wish, map(whole, Turn.objects.filter(conversation__elder=scope.elder)))


def restorable(scope: Scope, device_id: UUID) -> QuerySet[Wish]:
    """No seal: whoever picks up her tablet must not learn of one."""
    return undoable(scope).filter(device_id=device_id, kind=Wish.Kind.FORGET)


@transaction.atomic
def restore(scope: Scope, wish_id: UUID, device_id: UUID) -> None:
    scope = locked(scope, Purpose.CONVERSE)
    if wish := restorable(scope, device_id).filter(pk=wish_id).first():
        undo(scope, wish)


@transaction.atomic
def disown(scope: Scope, conversation_id: UUID, turn_id: UUID) -> Wish:
    """A caregiver's "that was not her": a visitor spoke, or the television."""
    scope = locked(scope, Purpose.EDIT)
    turn = access_turn(scope, conversation_id, turn_id)
    wish = make(scope, Wish.Kind.NOT_HERS, turn, asked_by=scope.user)
    # Only what the caregiver could read: they must not erase what she sealed, nor learn that she did.
    hidden = [(mark.start, mark.end) for mark in turn.marks.all() if mark.kind in retraction.HIDING]
    cover(scope, wish, [Passage(turn, *run.span()) for run in re.finditer("x+", blank("x" * len(turn.text), hidden))])
    audit.record(scope, "words.not_hers", turn.conversation)
    return wish


def disowned_lately(scope: Scope, conversation_id: UUID) -> QuerySet[Wish]:
    return undoable(scope).filter(conversation=conversation_id, asked_by__isnull=False)


@transaction.atomic
def reclaim(scope: Scope, conversation_id: UUID, turn_id: UUID) -> None:
    """Undo `disown`. What she herself asked for is beyond a caregiver's reach."""
    scope = locked(scope, Purpose.EDIT)
    if not (wish := disowned_lately(scope, conversation_id).filter(asked_in=turn_id).first()):
        raise NotFound
    audit.record(scope, "words.restored", wish.conversation)
    undo(scope, wish)


def access_turn(scope: Scope, conversation_id: UUID, turn_id: UUID) -> Turn:
    """One that the transcript shows as hers."""
    hers = scope.turns().filter(conversation=conversation_id, pk=turn_id, speaker=Speaker.ELDER)
    if (turn := hers.first()) and shown(turn).strip():
        return turn
    raise NotFound
