"""The alerts that a viewer may see. One about abuse is seen only by the safeguarding contact who was sent it."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet

from companion.safety.models import Alert
from core.access import Scope
from core.errors import NotFound
from core.models import User
from core.notifications import notices
from core.notifications.models import Delivery, Notice

_ABOUT_HEALTH = (Alert.Kind.FALL, Alert.Kind.MEDICAL, Alert.Kind.SELF_HARM)


def visible(scope: Scope) -> QuerySet[Alert]:
    """Newest first. An alert needs no consent."""
    return _for(scope.user).filter(elder=scope.elder).annotate(is_withheld=notices.withheld("notice__span"))


def with_receipts(scope: Scope) -> QuerySet[Alert]:
    """Open ones first."""
    alerts = visible(scope).alias(is_answered=Q(notice__acknowledged_at__isnull=False))
    return alerts.prefetch_related("notice__deliveries").order_by("is_answered", "-created_at")


def receipts(alert: Alert) -> list[Delivery]:
    """Without messages that were never needed, or a second round that has not begun."""
    deliveries = list(alert.notice.deliveries.all())
    second_round = max((delivery.step for delivery in deliveries), default=0)
    return [
        delivery
        for delivery in deliveries
        if delivery.attempts or (delivery.state == Delivery.State.WAITING and delivery.step < second_round)
    ]


def access_alert(scope: Scope, alert_id: UUID) -> Alert:
    if alert := visible(scope).filter(pk=alert_id).first():
        return alert
    raise NotFound


def open_alerts(user: User, elder_ids: Iterable[UUID]) -> dict[UUID, list[Alert]]:
    """Unacknowledged, newest first, in one query. The caller has checked that the user may see these elders."""
    found = defaultdict(list)
    for alert in _for(user).filter(elder__in=elder_ids, notice__acknowledged_at=None):
        found[alert.elder_id].append(alert)
    return dict(found)


def words(scope: Scope, alert: Any) -> str:
    """Hers, if this viewer may read them. The alert comes from `visible`."""
    is_cleared = scope.cleared_for_health or alert.kind not in _ABOUT_HEALTH
    may_read = alert.notice.confidential or (scope.sees_words and is_cleared and not alert.is_withheld)
    return str(alert.notice.quote) if may_read else ""


def texts(scope: Scope) -> list[str]:
    """All that this viewer can read in her alerts."""
    parts = ((alert.get_kind_display(), alert.get_sign_display(), words(scope, alert)) for alert in visible(scope))
    return [str(text) for three in parts for text in three if text]


def _for(user: User | None) -> QuerySet[Alert]:
    is_reader = Exists(Notice.readers.through.objects.filter(notice=OuterRef("notice"), user=user))
    alerts = Alert.objects.filter(Q(notice__confidential=False) | is_reader)
    return alerts.select_related("notice").order_by("-created_at")
