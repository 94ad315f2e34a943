"""What a caregiver can do to a memory."""

from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from core import audit, clock, conversations, jobs, ledger
from core.access import Purpose, Scope, locked, refresh_live_calls
from core.errors import Stale
from memory import changes
from memory.models import MAX_CONTENT, Memory
from memory.reading import access_memory, readable
from memory.wording import touches_health

DELETED = "memory.deleted"
"""A job for whoever keeps copies."""


@transaction.atomic
def confirm(scope: Scope, memory_id: UUID) -> Memory:
    scope = locked(scope, Purpose.EDIT)
    memory = access_memory(scope, memory_id)
    memory.status, memory.doubt = Memory.Status.ACTIVE, ""
    memory.confirmed_at, memory.confirmed_by = clock.now(), scope.user
    memory.save()
    _supersede(scope, memory.replaces_id)
    audit.record(scope, "memory.confirmed", memory)
    return memory


@transaction.atomic
def correct(scope: Scope, memory_id: UUID, content: str) -> Memory:
    """The new wording cites the caregiver's note as well as her words. Raises Stale if it was already replaced."""
    scope = locked(scope, Purpose.EDIT)
    if readable(scope).filter(pk=memory_id, status=Memory.Status.SUPERSEDED).exists():
        raise Stale
    old = access_memory(scope, memory_id)
    content = conversations.storable(content)
    if not 0 < len(content) <= MAX_CONTENT:
        raise ValidationError({"content": _("Write between 1 and %(limit)d characters.") % {"limit": MAX_CONTENT}})
    if content == old.content:
        return confirm(scope, memory_id)
    kept = ("type", "category", "about", "subject", "importance", "said_at", "valid_until")
    new = Memory.objects.create(
        elder=scope.elder,
        content=content,
        touches_health=old.touches_health or touches_health(content),
        version=old.version + 1,
        replaces=old,
        written_by=str(scope.user)[:60],
        confirmed_at=clock.now(),
        confirmed_by=scope.user,
        **{name: getattr(old, name) for name in kept},
    )
    new.spans.set([*old.spans.all(), conversations.note(scope, content)])
    _supersede(scope, old.pk, old.replaces_id)
    changes.note(scope.elder)
    audit.record(scope, "memory.corrected", new)
    return new


@transaction.atomic
def delete(scope: Scope, memory_id: UUID) -> None:
    """Its earlier wordings go with it. Her words stay in the transcript."""
    scope = locked(scope, Purpose.EDIT)
    memory: Memory | None = access_memory(scope, memory_id)
    audit.record(scope, "memory.deleted", memory)
    while memory:
        ledger.record("memory", scope.elder, memory=memory.pk)
        jobs.enqueue(DELETED, scope.elder, memory.pk)
        conversations.delete_notes(memory.spans.all())
        Memory.objects.filter(pk=memory.pk).update(status=Memory.Status.DELETED, content="", subject="", time_phrase="")
        memory = Memory.objects.filter(replacements=memory, status=Memory.Status.SUPERSEDED).first()
    refresh_live_calls(scope.elder)


def _supersede(scope: Scope, *memory_ids: UUID | None) -> None:
    standing = Memory.objects.filter(
        pk__in=filter(None, memory_ids), status__in=[Memory.Status.ACTIVE, Memory.Status.REVIEW]
    )
    if standing.update(status=Memory.Status.SUPERSEDED):
        refresh_live_calls(scope.elder)
