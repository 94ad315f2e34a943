"""Attempts, retries and receipts. A message may arrive twice, and is never given up silently."""

import logging
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import F, Min, QuerySet

from core import clock
from core.notifications import notices, sending
from core.notifications.guard import Undelivered
from core.notifications.models import Channel, Delivery, Failure
from core.work import jobs

logger = logging.getLogger(__name__)

RETRY_DELAYS = tuple(timedelta(seconds=seconds) for seconds in (2, 5, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200))
MAX_ATTEMPTS = len(RETRY_DELAYS) + 1
TEST = "test"
"""The event of a test message. Someone is waiting to see its result, so it is tried once."""
OVERDUE = timedelta(seconds=30)
_FINAL = (Failure.PRIVATE, Failure.NO_SERVICE, Failure.UNREADABLE)


def due() -> QuerySet[Delivery]:
    """Emergencies first, and a first attempt before any retry."""
    waiting = Delivery.objects.filter(state=Delivery.State.WAITING, due_at__lte=clock.now())
    return waiting.order_by("-notice__urgent", "attempts", "due_at")


def attempt(delivery_id: UUID) -> None:
    with jobs.claim(delivery_id) as claimed:
        if claimed and (delivery := due().select_related("notice__elder").filter(pk=delivery_id).first()):
            _attempt(delivery)


def send_overdue() -> None:
    """For the ordinary worker, so that alerts still go out, late, where nobody runs the courier."""
    for delivery_id in list(due().filter(due_at__lt=clock.now() - OVERDUE).values_list("pk", flat=True)):
        attempt(delivery_id)


def _attempt(delivery: Delivery) -> None:
    if delivery.attempts >= MAX_ATTEMPTS:
        _failed(delivery, Failure.UNREACHABLE)
        return
    # Counted first, so that a courier killed in mid-send is followed by another attempt, and not for ever.
    delivery.attempts += 1
    Delivery.objects.filter(pk=delivery.pk).update(attempts=F("attempts") + 1, due_at=clock.now() + _delay(delivery))
    try:
        sending.send(delivery)
    except Undelivered as error:
        logger.warning("Delivery %s failed on attempt %d: %s", delivery.pk, delivery.attempts, error.failure)
        _failed(delivery, error.failure)
    except Exception:
        logger.exception("Delivery %s failed on attempt %d", delivery.pk, delivery.attempts)
        _failed(delivery, Failure.UNREACHABLE)
    else:
        _delivered(delivery)


def _delay(delivery: Delivery) -> timedelta:
    return RETRY_DELAYS[min(delivery.attempts, len(RETRY_DELAYS)) - 1]


def _delivered(delivery: Delivery) -> None:
    now = clock.now()
    Delivery.objects.filter(pk=delivery.pk).update(
        state=Delivery.State.DELIVERED, delivered_at=now, failure="", details=""
    )
    _channel(delivery).update(delivered_at=now, failure="")


def _failed(delivery: Delivery, failure: Failure) -> None:
    row = Delivery.objects.filter(pk=delivery.pk, state=Delivery.State.WAITING)
    if failure in _FINAL or delivery.attempts >= MAX_ATTEMPTS or delivery.notice.event == TEST:
        row.update(state=Delivery.State.FAILED, failure=failure, details="")
    else:
        row.update(failure=failure, due_at=clock.now() + _delay(delivery))
    _channel(delivery).update(failure=failure)
    if delivery.attempts == 1:
        _hasten(delivery)


def _channel(delivery: Delivery) -> QuerySet[Channel]:
    """A confidential message leaves no trace on the channel, which caregivers can see."""
    if delivery.notice.confidential or delivery.channel_id is None:
        return Channel.objects.none()
    return Channel.objects.filter(pk=delivery.channel_id)


@transaction.atomic
def _hasten(delivery: Delivery) -> None:
    """When nothing has reached this contact, the next one is not kept waiting for their answer."""
    all_of_them = delivery.notice.deliveries
    later = all_of_them.filter(step__gt=delivery.step, state=Delivery.State.WAITING, attempts=0)
    last_step = all_of_them.order_by("-step").values_list("step", flat=True)[0]
    following = later.exclude(step=last_step).aggregate(step=Min("step"))["step"]
    if following == delivery.step + 1 and not all_of_them.filter(step=delivery.step, failure="").exists():
        later.filter(step=following).update(due_at=clock.now())
        notices.wake_courier()
