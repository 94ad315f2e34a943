"""The versions of a memory: which gave way to which."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet

from core.access import Scope
from memory.models import Memory, Verdict
from memory.reading import readable

STANDING = (Memory.Status.ACTIVE, Memory.Status.REVIEW, Memory.Status.EXPIRED)


class Version(NamedTuple):
    memory: Memory
    reason: str
    """Why it gave way, in words for people."""


def before(memory: Memory) -> QuerySet[Memory]:
    """Those that it replaced, or would replace if it were confirmed."""
    earlier = [memory.replaces_id, *memory.verdicts.values_list("earlier", flat=True)]
    return Memory.objects.filter(pk__in=filter(None, earlier))


def after(memory: Memory) -> QuerySet[Memory]:
    later = [*memory.replacements.values_list("pk", flat=True), *memory.challenges.values_list("memory", flat=True)]
    return Memory.objects.filter(pk__in=later)


def ancestors(memory: Memory) -> list[Memory]:
    """Every replaced version behind it."""
    found: list[Memory] = []
    waiting = [memory]
    while waiting:
        earlier = [old for old in before(waiting.pop()).filter(status=Memory.Status.SUPERSEDED) if old not in found]
        found += earlier
        waiting += earlier
    return found


def versions(scope: Scope, memory: Memory) -> list[Version]:
    """Newest first, as far as this viewer may see."""
    earlier = [old.pk for old in ancestors(memory)]
    verdicts = Verdict.objects.filter(earlier__in=earlier).exclude(reason=Verdict.Reason.REMAINDER)
    reasons = {verdict.earlier_id: str(verdict.get_reason_display()) for verdict in verdicts}
    rows = (
        readable(scope).filter(pk__in=earlier).prefetch_related("spans__turn__marks").order_by("-version", "-said_at")
    )
    return [Version(old, reasons.get(old.pk, "")) for old in rows]


def rivals(scope: Scope, memories: Iterable[Memory]) -> dict[UUID, list[Memory]]:
    """For each memory in doubt, those that it disagrees with and that still stand."""
    ids = {memory.pk for memory in memories if memory.doubt}
    links = {
        *Verdict.objects.filter(Q(memory__in=ids) | Q(earlier__in=ids), earlier__isnull=False).values_list(
            "memory", "earlier"
        )
    }
    links |= {(memory.pk, memory.replaces_id) for memory in memories if memory.doubt and memory.replaces_id}
    standing = readable(scope).filter(status__in=STANDING).prefetch_related("spans__turn__marks")
    rows = standing.in_bulk({memory_id for link in links for memory_id in link})
    found = defaultdict(list)
    for later, earlier in links:
        if later in rows and earlier in rows:
            found[later].append(rows[earlier])
            found[earlier].append(rows[later])
    return found


def withdraw(memory: Memory) -> None:
    """Remove a version as if it had never been said. If it stood, what it displaced stands again."""
    memory.refresh_from_db()
    earlier = list(before(memory))
    for later in after(memory):
        for verdict in memory.verdicts.exclude(earlier=None):
            Verdict.objects.create(
                elder_id=memory.elder_id,
                memory=later,
                earlier=verdict.earlier,
                kind=verdict.kind,
                reason=verdict.reason,
            )
    memory.replacements.update(replaces=memory.replaces_id)
    stood = memory.status in (Memory.Status.ACTIVE, Memory.Status.EXPIRED)
    memory.delete()
    for old in earlier if stood else ():
        remainders = Memory.objects.filter(verdicts__earlier=old, verdicts__reason=Verdict.Reason.REMAINDER)
        if after(old).exclude(pk__in=remainders).exclude(status=Memory.Status.REVIEW).exists():
            continue
        if remainders.exclude(status=Memory.Status.ACTIVE).exists():
            continue
        remainders.delete()
        displaced = Q(status=Memory.Status.SUPERSEDED) | Q(
            status=Memory.Status.REVIEW, doubt=Memory.Doubt.CONTRADICTION
        )
        Memory.objects.filter(displaced, pk=old.pk).update(status=Memory.Status.ACTIVE, doubt="")
