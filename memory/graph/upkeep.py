"""Daily decay and compaction, and the weekly snapshot. Neither touches a memory, a story or a turn."""

from collections import defaultdict
from datetime import datetime, timedelta
from math import isclose
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from core import clock
from core.access import COMPANION, Purpose, access_elder
from core.models import Elder, Job
from core.work import jobs
from core.work.schedule import in_batches
from memory.graph import linking
from memory.graph.models import Edge, Entity, Evidence, Snapshot, SnapshotEdge, Theme
from memory.graph.profile import building
from memory.models import Memory

COMPACT = "memory.graph.compact"
SNAPSHOT = "memory.graph.snapshot"
LONGEST_CHAIN = 30
RARE = 2
ARCHIVE_AFTER = timedelta(days=180)
DELETE_AFTER = timedelta(days=730)
SNAPSHOTS_KEPT = 12


def _with_a_graph() -> QuerySet[Elder]:
    return Elder.objects.filter(Exists(Entity.objects.filter(elder=OuterRef("pk"))), organisation__throwaway=False)


@in_batches(_with_a_graph, 10)
def compact_daily(elder_ids: list[UUID]) -> None:
    _enqueue(COMPACT, elder_ids)


@in_batches(_with_a_graph, 20)
def snapshot_weekly(elder_ids: list[UUID]) -> None:
    _enqueue(SNAPSHOT, elder_ids)


@transaction.atomic
def compact(job: Job) -> None:
    """Weights are summed afresh, so that what was taken back counts no longer."""
    scope, now = access_elder(COMPANION, job.her_id, Purpose.EXTRACT, lock=True), clock.now()
    if scope.is_memorial:
        return
    evidence = Evidence.objects.filter(elder=scope.elder)
    lasting = Q(memory__category__in=[Memory.Category.EVENT, Memory.Category.PROFILE]) | Q(
        memory__confirmed_at__isnull=False
    )
    protected = set(evidence.filter(lasting, memory__status=Memory.Status.ACTIVE).values_list("edge", flat=True))
    chains: dict[UUID, list[Evidence]] = defaultdict(list)
    for row in evidence.order_by("-said_at"):
        chains[row.edge_id].append(row)
    changed, surplus = [], []
    for edge in Edge.objects.filter(entity__elder=scope.elder):
        if chain := chains[edge.pk]:
            weight, standing = edge.weight * linking.faded(edge.weighed_at, now), (edge.trimmed, edge.archived)
            surplus += _weigh(edge, chain, now, kept=edge.pk in protected or edge.theme == Theme.FAMILY)
            # Readers work out the fading, so on most days there is nothing to write.
            if standing != (edge.trimmed, edge.archived) or not isclose(weight, edge.weight, rel_tol=1e-6):
                changed.append(edge)
    Edge.objects.bulk_update(changed, ["weight", "weighed_at", "trimmed", "archived"], batch_size=200)
    evidence.filter(pk__in=[row.pk for row in surplus]).delete()
    linking.prune(scope.elder)
    # Facts lapse with no one writing anything, and the profile follows.
    jobs.enqueue(building.JOB, scope.elder)


@transaction.atomic
def snapshot(job: Job) -> None:
    scope, now = access_elder(COMPANION, job.her_id, Purpose.EXTRACT, lock=True), clock.now()
    earlier = Snapshot.objects.filter(elder=scope.elder).order_by("-created_at")
    if not scope.keeps_words or scope.is_memorial or earlier.filter(created_at__gt=now - timedelta(days=1)).exists():
        return
    taken = Snapshot.objects.create(elder=scope.elder)
    SnapshotEdge.objects.bulk_create(
        SnapshotEdge(snapshot=taken, edge=edge, weight=edge.weight * linking.faded(edge.weighed_at, now))
        for edge in Edge.objects.filter(entity__elder=scope.elder, archived=False)
    )
    Snapshot.objects.filter(pk__in=earlier[SNAPSHOTS_KEPT:].values("pk")).delete()


def _weigh(edge: Edge, chain: list[Evidence], now: datetime, *, kept: bool) -> list[Evidence]:
    """Returns the evidence to delete. A chain keeps its newest links, its first, and any that a memory gave."""
    unseen = now - chain[0].said_at
    edge.weight = sum(linking.faded(row.said_at, now) for row in chain)
    edge.weight += edge.trimmed * linking.faded(chain[min(LONGEST_CHAIN, len(chain)) - 1].said_at, now)
    edge.weighed_at = now
    edge.archived = not kept and len(chain) + edge.trimmed <= RARE and unseen > ARCHIVE_AFTER
    passing = [row for row in chain if not (row.memory_id or row.observation_id)]
    if edge.archived and unseen > DELETE_AFTER:
        return passing
    surplus = passing[LONGEST_CHAIN:-1]
    edge.trimmed += sum(not row.beside_name for row in surplus)
    return surplus


def _enqueue(kind: str, elder_ids: list[UUID]) -> None:
    for elder in Elder.objects.filter(pk__in=elder_ids).select_related("organisation"):
        jobs.enqueue(kind, elder)
