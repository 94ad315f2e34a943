"""Notices' part in export, erasure and retraction. A confidential notice goes only when the elder herself is erased."""

from collections.abc import Sequence
from typing import Any

from core.access import Scope
from core.models import Elder, Span
from core.notifications import notices
from core.notifications.models import Notice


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
