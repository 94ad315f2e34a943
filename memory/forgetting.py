"""Deleting memories, so that nothing made from them stays and no rerun brings them back."""

from collections.abc import Iterable, Sequence
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.crypto import salted_hmac

from core import audit
from core.access import Purpose, Scope, locked, refresh_live_calls
from core.custody import keepers, ledger
from core.models import Elder, Span, Turn
from core.sources import conversations
from core.work import jobs
from memory import changes, history, keeper
from memory.models import Deletion, Key, Memory
from memory.reading import access_memory, readable
from memory.wording import gist

DELETED = "memory.deleted"
"""A job for whoever keeps copies."""


def writing(scope: Scope) -> Scope:
    """An editor, or she herself from her own page."""
    return locked(scope, Purpose.EDIT if scope.user else scope.purpose)


@transaction.atomic
def delete(scope: Scope, memory_id: UUID) -> None:
    """Its earlier wordings go with it. Her words stay in the transcript."""
    scope = writing(scope)
    memory = access_memory(scope, memory_id)
    audit.record(scope, "memory.deleted", memory)
    if memory.status == Memory.Status.ACTIVE:
        # It was in use while a person chose between the two, and they have chosen.
        disputed = history.before(memory).filter(status=Memory.Status.REVIEW, doubt=Memory.Doubt.CONTRADICTION)
        disputed.update(status=Memory.Status.ACTIVE, doubt="")
    history.after(memory).filter(status=Memory.Status.ACTIVE).update(doubt="")
    gone = [memory, *history.ancestors(memory)]
    for version in gone:
        ledger.record("memory", scope.elder, memory=version.pk, digest=_digest(version))
        jobs.enqueue(DELETED, scope.elder, version.pk)
    erase(scope.elder, gone)


@transaction.atomic
def clear(scope: Scope) -> int:
    """Every memory, seen by this viewer or not. Returns how many of them the viewer could see."""
    scope = locked(scope, Purpose.MANAGE if scope.user else scope.purpose)
    count = readable(scope).exclude(status=Memory.Status.SUPERSEDED).count()
    erase_all(scope.elder)
    audit.record(scope, "memory.cleared", count=count)
    return count


def erase_all(elder: Elder) -> None:
    ledger.record("memories", elder)
    erase(elder, list(Memory.objects.filter(elder=elder).exclude(status=Memory.Status.DELETED)))
    Deletion.objects.create(elder=elder)


def erase(elder: Elder, memories: Sequence[Memory]) -> None:
    """Call it under her lock. The rows stay, empty, with their spans."""
    cited = Span.objects.filter(pk__in=Memory.spans.through.objects.filter(memory__in=memories).values("span"))
    overlapping = cited.filter(turn=OuterRef("turn"), start__lt=OuterRef("end"), end__gt=OuterRef("start"))
    reached = list(Span.objects.filter(Exists(overlapping), turn__in=cited.values("turn")).select_related("turn"))
    Deletion.objects.bulk_create(Deletion(elder=elder, digest=_digest(memory)) for memory in memories)
    Key.objects.filter(memory__in=memories).delete()
    Memory.objects.filter(pk__in=[memory.pk for memory in memories]).update(
        status=Memory.Status.DELETED,
        provisional=False,
        happened_from=None,
        happened_until=None,
        **dict.fromkeys(("content", "subject", "time_phrase", "withdrawn", "doubt"), ""),
    )
    # Another memory from the same sentence is not the one that was deleted.
    for other in keepers.registered:
        if other is not keeper:
            other.rebuild(elder, reached)
    conversations.delete_notes(
        cited.filter(turn__text__in=[memory.content for memory in memories if memory.replaces_id])
    )
    refresh_live_calls(elder)
    changes.note(elder)


def bars(memory: Memory) -> bool:
    """Whether it was deleted after it was said. If she says it again later, it is remembered afresh."""
    markers = Deletion.objects.filter(elder=memory.elder_id, digest__in=["", _digest(memory)])
    return markers.filter(created_at__gt=memory.said_at).exists()


def deleted_spans(turns: Iterable[Turn]) -> QuerySet[Span]:
    """The words behind deleted memories. Nothing more is to be made from them."""
    links = Memory.spans.through.objects.filter(span__turn__in=turns, memory__status=Memory.Status.DELETED)
    return Span.objects.filter(pk__in=links.values("span"))


def _digest(memory: Memory) -> str:
    return salted_hmac("memory.deletion", f"{memory.elder_id}{gist(memory.content)}", algorithm="sha256").hexdigest()
