"""The figures behind the dashboard and the metrics. Each is read from a running total or a small index."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import Count, Min, Q, QuerySet

from core import clock
from core.models import Conversation, Job, Organisation, SourceKind
from core.notifications.models import Delivery
from core.usage.meter import BOUNDS
from core.usage.models import Tally
from core.work import jobs
from opsconfig.console import triage

IN_A_CALL = timedelta(minutes=2)
MOST_CLASSED = 500

count_fleet: list[Callable[[], dict[str, int]]] = []
"""Devices by when they were last seen. Their app stands above this one."""


@dataclass
class Figure:
    """A count, or durations by the upper bound of their bucket."""

    buckets: Counter[int] = field(default_factory=Counter)
    total: int = 0

    @property
    def count(self) -> int:
        return self.buckets.total()

    def percentile(self, share: float) -> float | None:
        """Interpolated within its bucket, as Prometheus does."""
        left, lower = share * self.count, 0
        for bound in BOUNDS:
            if (inside := self.buckets[bound]) and left <= inside:
                return lower + (bound - lower) * left / inside
            left, lower = left - inside, bound
        return None


class Tallies:
    """By metric and label: over the whole time, and at each step of it."""

    def __init__(self, span: str, since: datetime, metrics: Collection[str]) -> None:
        self.whole = defaultdict[str, dict[str, Figure]](lambda: defaultdict(Figure))
        self.steps = defaultdict[tuple[str, str, datetime], Figure](Figure)
        rows = Tally.objects.filter(span=span, start__gte=since, metric__in=metrics)
        for metric, label, start, bound, count, total in rows.values_list(
            "metric", "label", "start", "bound", "count", "total"
        ):
            for figure in self.whole[metric][label], self.steps[metric, label, start]:
                figure.buckets[bound] += count
                figure.total += total


class Backlog(NamedTuple):
    waiting: int = 0
    oldest_seconds: float = 0


def backlogs() -> dict[str, Backlog]:
    """By queue, of the jobs whose time has come."""
    found, now = dict.fromkeys(jobs.QUEUES, Backlog()), clock.now()
    for kind, waiting, since in jobs.due().order_by().values_list("kind").annotate(Count("pk"), Min("run_after")):
        before = found[queue := jobs.queue_of(kind)]
        found[queue] = Backlog(before.waiting + waiting, max(before.oldest_seconds, (now - since).total_seconds()))
    return found


def dead_letters() -> Counter[str]:
    """By fault. After an outage there may be thousands, and all but the newest are left `unclassed`."""
    newest = triage.classed(Job.objects.order_by("-created_at")).values_list("fault", flat=True)[:MOST_CLASSED]
    found = Counter(dict.fromkeys(triage.Fault.values, 0))
    found.update(newest)
    found["unclassed"] = max(0, Job.objects.filter(state=Job.State.DEAD).count() - found.total())
    return found


def calls_in_progress() -> int:
    talking = Q(ended_at=None, last_turn_at__gt=clock.now() - IN_A_CALL, elder__organisation__throwaway=False)
    return Conversation.objects.filter(talking, kind=SourceKind.CALL).count()


def messages_due() -> Backlog:
    """Alerts and other notices that the courier should have sent by now."""
    due = Delivery.objects.filter(state=Delivery.State.WAITING, due_at__lte=clock.now())
    found = due.exclude(notice__elder__organisation__throwaway=True).aggregate(waiting=Count("pk"), since=Min("due_at"))
    return Backlog(found["waiting"], (clock.now() - found["since"]).total_seconds() if found["since"] else 0)


def over_quota() -> int:
    return Organisation.objects.filter(over_quota_until__gt=clock.now()).count()


def fleet() -> dict[str, int]:
    return {seen: devices for count in count_fleet for seen, devices in count().items()}


def counted(rows: QuerySet[Any], conditions: Mapping[str, Q]) -> dict[str, int]:
    return rows.aggregate(**{name: Count("pk", filter=condition) for name, condition in conditions.items()})
