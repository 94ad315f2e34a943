"""How each of a caregiver's elders is doing, in the same few queries however many there are."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Exists, Max, OuterRef, QuerySet, Subquery

from companion.care import silence
from companion.safety import reading as safety
from companion.safety.models import Alert
from core import clock
from core.access import Scope, accesses
from core.models import Access, Consent, Elder, Role, User
from core.notifications import reach
from devices.models import Device

ONLINE_WITHIN = timedelta(minutes=3)
UNREACHABLE_AFTER = timedelta(days=1)
NEWLY = timedelta(days=10)
"""A silence that is older has been noticed, and gives way on the ward screen."""


@dataclass(frozen=True)
class Glance:
    elder: Elder
    by_ward: bool
    """Whether the viewer sees her only as staff of her ward."""
    alerts: list[Alert]
    was_asked: bool
    """Whether any consent was ever recorded."""
    consented: bool
    """To keeping conversations and sharing them, without which her last talk is not told."""
    last_talk: datetime | None
    silent_since: datetime | None
    paired: bool
    last_seen: datetime | None
    has_contact: bool

    @property
    def at_home(self) -> bool:
        return self.elder.presence == Elder.Presence.HOME

    @property
    def days_since_talk(self) -> int | None:
        zone = self.elder.zone
        return (
            (clock.now().astimezone(zone).date() - self.last_talk.astimezone(zone).date()).days
            if self.last_talk
            else None
        )

    @property
    def online(self) -> bool:
        return self.last_seen is not None and clock.now() - self.last_seen < ONLINE_WITHIN

    @property
    def unreachable(self) -> bool:
        return self.paired and (self.last_seen is None or clock.now() - self.last_seen > UNREACHABLE_AFTER)

    @property
    def need(self) -> tuple[int, float, str]:
        """Sorts the neediest first: open alerts, the newly silent, missing consent, the long silent, the rest."""
        name = self.elder.name
        if self.alerts:
            return 0, -self.alerts[0].last_at.timestamp(), name
        if self.silent_since:
            return 1 if clock.now() - self.silent_since < NEWLY else 3, -self.silent_since.timestamp(), name
        if not self.at_home:
            return 5 if self.elder.presence == Elder.Presence.AWAY else 6, 0, name
        return 4 if self.consented else 2, 0, name


def of(user: User, **which: object) -> list[Glance]:
    """`which` filters her accesses."""
    return _through(user, accesses(user).filter(**which))


def at(user: User, scope: Scope) -> Glance:
    """Support has no Access, and reads the same facts by way of her main caregiver's."""
    ways = (
        scope.elder.accesses.filter(role=Role.OWNER) if scope.is_support else accesses(user).filter(elder=scope.elder)
    )
    return _through(user, ways)[0]


def _through(user: User, ways: QuerySet[Access]) -> list[Glance]:
    own_devices = Device.objects.filter(elder=OuterRef("elder"), ward=None)
    rows: list[Any] = list(
        ways.select_related("elder")
        .annotate(
            was_asked=Exists(Consent.objects.filter(elder=OuterRef("elder"))),
            keeps=silence.agreed(Consent.Kind.CONVERSATIONS, "elder"),
            shares=silence.agreed(Consent.Kind.FAMILY, "elder"),
            last_talk=silence.last_call("elder"),
            paired=Exists(own_devices),
            last_seen=Subquery(own_devices.values("elder").annotate(latest=Max("last_seen_at")).values("latest")),
        )
        .order_by("elder__created_at")
    )
    elder_ids = [row.elder_id for row in rows]
    alerts, reachable = safety.open_alerts(user, elder_ids), reach.reachable(elder_ids)
    return [
        Glance(
            elder=row.elder,
            by_ward=row.ward_id is not None,
            alerts=alerts.get(row.elder_id, []),
            was_asked=row.was_asked,
            consented=row.keeps and row.shares,
            last_talk=row.last_talk,
            silent_since=silence.silent_since(row.elder, row.last_talk),
            paired=row.paired,
            last_seen=row.last_seen,
            has_contact=row.elder_id in reachable,
        )
        for row in rows
    ]
