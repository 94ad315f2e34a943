"""Notices' part in export, erasure and retraction. Nothing that a caregiver erases stops a confidential notice."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db.models import Q

from core import clock
from core.access import Scope
from core.models import Elder, Span
from core.notifications import notices
from core.notifications.models import Delivery, Notice

KEPT_AFTER_ERASURE = timedelta(days=1)
"""From a message's last attempt, so that its link still opens."""


def export(scope: Scope) -> dict[str, Any]:
    return {
        "contacts": [
            {
                **{
                    name: getattr(contact, name) for name in ("name", "relation", "for_emergencies", "for_safeguarding")
                },
                "channels": [{"means": channel.means, "label": channel.label} for channel in contact.channels.all()],
            }
            for contact in notices.contacts_of(scope.elder)
        ]
    }


def erase(elder: Elder) -> None:
    """That there was an alert stays; her words in it do not."""
    Notice.objects.filter(elder=elder, confidential=False).update(quote="")


def rebuild(elder: Elder, retracted: Sequence[Span]) -> None:
    Notice.objects.filter(elder=elder, confidential=False, span__in=retracted).update(quote="")


def spare_confidential(elder: Elder) -> None:
    """Before she is erased. Her words go, but her safeguarding contacts are still told, and ops keep a record."""
    spared = Notice.objects.filter(elder=elder, confidential=True)
    Notice.readers.through.objects.filter(notice__in=spared).delete()
    spared.update(elder=None, erased_elder=elder.pk, quote="", span=None)


def sweep_spared() -> None:
    """The messages of a spared notice name her, so they go once they have been sent or given up."""
    recent = Q(deliveries__due_at__gt=clock.now() - KEPT_AFTER_ERASURE) | Q(deliveries__state=Delivery.State.WAITING)
    spared = Notice.objects.filter(elder=None)
    finished = spared.exclude(pk__in=spared.filter(recent))
    finished.filter(deliveries__state=Delivery.State.DELIVERED).update(was_delivered=True)
    finished.exclude(acknowledged_by="").update(acknowledged_by="")
    Delivery.objects.filter(notice__in=finished).delete()
