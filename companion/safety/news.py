"""What she may truthfully be told about her alerts. Only a receipt lets Weilu say that anyone was told."""

from collections.abc import Sequence
from uuid import UUID

from companion.safety.scripts import phrases
from core.notifications.models import Delivery
from providers.ports import Language


def latest(notice_ids: Sequence[UUID], language: Language) -> str:
    """One sentence, or nothing while the first attempts are under way or when there is no one to tell."""
    lines = phrases(language)
    deliveries = list(Delivery.objects.filter(notice__in=notice_ids).select_related("notice"))
    if name := next(filter(None, (delivery.notice.acknowledged_by for delivery in deliveries)), None):
        return str(lines["acknowledged"].format(name=name))
    if name := next((one.recipient for one in deliveries if one.state == Delivery.State.DELIVERED), None):
        return str(lines["delivered"].format(name=name))
    last_round = max((delivery.step for delivery in deliveries), default=0)
    has_failed = deliveries and all(delivery.failure for delivery in deliveries if delivery.step < last_round)
    return str(lines["undelivered"]) if has_failed else ""
