"""Queueing a notice for an elder's contacts, and acknowledging it."""

from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import connection, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone, translation

from core import clock
from core.models import Elder, Mark
from core.notifications.models import Channel, Contact, Delivery, Notice

WAKE_UP = "weilu_courier"
"""The PostgreSQL channel on which the courier listens."""
SECOND_ROUND_AFTER = timedelta(minutes=10)

Wording = Callable[[], tuple[str, str]]
"""A title and a body. It is called in each recipient's language, and in her time zone."""
Step = tuple[timedelta, Sequence[Channel]]


def tell(elder: Elder, event: str, wording: Wording) -> Notice:
    """Ordinary news, for all her emergency contacts at once. It is retried, and asks for no answer."""
    channels = [channel for contact in contacts_of(elder, for_emergencies=True) for channel in contact.channels.all()]
    return queue(Notice(elder=elder, event=event), wording, [(timedelta(0), channels)])


def escalate(notice: Notice, wording: Wording, contacts: Iterable[Contact]) -> Notice:
    """One contact after another, and then all of them once more, until someone acknowledges."""
    wait = timedelta(seconds=settings.ALERT_ESCALATION_SECONDS)
    turns = [channels for contact in contacts if (channels := list(contact.channels.all()))]
    steps: list[Step] = [(place * wait, channels) for place, channels in enumerate(turns)]
    steps.append((len(turns) * wait + SECOND_ROUND_AFTER, [channel for channels in turns for channel in channels]))
    return queue(notice, wording, steps)


def contacts_of(elder: Elder, **role: bool) -> QuerySet[Contact]:
    return Contact.objects.filter(elder=elder, **role).prefetch_related("channels")


@transaction.atomic
def queue(notice: Notice, wording: Wording, steps: Sequence[Step]) -> Notice:
    notice.save()
    if (elder := notice.elder) is None or elder.organisation.throwaway:
        return notice
    now = clock.now()
    Delivery.objects.bulk_create(
        Delivery(notice=notice, step=step, due_at=now + delay, **_addressed(channel, wording, elder))
        for step, (delay, channels) in enumerate(steps)
        for channel in channels
    )
    wake_courier()
    return notice


def wake_courier() -> None:
    """PostgreSQL passes it on when the transaction commits."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_notify(%s, '')", [WAKE_UP])


@transaction.atomic
def acknowledge(notice: Notice, name: str) -> bool:
    """Whether this was the first answer. It ends the escalation."""
    unanswered = Notice.objects.filter(pk=notice.pk, acknowledged_at=None)
    is_first = bool(unanswered.update(acknowledged_at=clock.now(), acknowledged_by=name))
    cancel(notice.deliveries.all())
    notice.refresh_from_db()
    return is_first


def cancel(deliveries: QuerySet[Delivery]) -> None:
    deliveries.filter(state=Delivery.State.WAITING).update(state=Delivery.State.CANCELLED, details="")


def withheld(span: str) -> Exists:
    """Whether the words at that path to a span have been sealed or taken back."""
    return Exists(
        Mark.objects.filter(
            kind__in=[Mark.Kind.SEALED, Mark.Kind.RETRACTED],
            turn=OuterRef(f"{span}__turn"),
            start__lt=OuterRef(f"{span}__end"),
            end__gt=OuterRef(f"{span}__start"),
        )
    )


def quote_for_contacts(notice: Notice) -> str:
    """An emergency is told even when she asks for secrecy, but her words then go to a safeguarding contact only."""
    is_withheld = Notice.objects.filter(withheld("span"), pk=notice.pk).exists
    return notice.quote if notice.quote and (notice.confidential or not is_withheld()) else ""


def _addressed(channel: Channel, wording: Wording, elder: Elder) -> dict[str, Any]:
    contact = channel.contact
    with translation.override(contact.language), timezone.override(elder.zone):
        title, body = map(str, wording())
    return {
        "channel": channel,
        "recipient": contact.name,
        "language": contact.language,
        "means": channel.means,
        "details": channel.details,
        "title": " ".join(title.split())[:200],
        "body": body,
    }
