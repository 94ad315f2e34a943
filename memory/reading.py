"""Which memories a viewer has."""

from uuid import UUID

from django.db.models import Q, QuerySet

from core import clock
from core.access import Scope
from core.errors import NotFound
from core.sources.overlays import SPAN_DETAILS
from memory.models import Memory


def readable(scope: Scope) -> QuerySet[Memory]:
    memories = scope.rows(Memory).exclude(status=Memory.Status.DELETED)
    return memories if scope.sees_health else memories.filter(type=Memory.Type.GENERAL, touches_health=False)


def current(scope: Scope) -> QuerySet[Memory]:
    """What the companion may use: not in doubt, replaced or expired."""
    unexpired = Q(valid_until=None) | Q(valid_until__gt=clock.now())
    return readable(scope).filter(unexpired, status=Memory.Status.ACTIVE)


def listed(scope: Scope) -> QuerySet[Memory]:
    """What a caregiver manages, newest first: the doubtful and the expired too, since nothing is kept secretly."""
    memories = readable(scope).exclude(status=Memory.Status.SUPERSEDED)
    return memories.prefetch_related(SPAN_DETAILS).order_by("-said_at", "-updated_at")


def doubtful(scope: Scope) -> QuerySet[Memory]:
    """The review queue. Two that disagree are one item, under the later of them."""
    waiting = listed(scope).exclude(doubt="")
    in_use = Memory.objects.filter(elder=scope.elder, status=Memory.Status.ACTIVE).exclude(doubt="")
    return waiting.exclude(challenges__memory__in=in_use)


def access_memory(scope: Scope, memory_id: UUID) -> Memory:
    if memory := listed(scope).filter(pk=memory_id).first():
        return memory
    raise NotFound
