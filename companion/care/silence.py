"""When she last talked, and telling her contacts when that is too long ago."""

from datetime import datetime, timedelta
from functools import partial
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Case, Exists, OuterRef, Subquery, When
from django.utils.translation import gettext as _

from companion.care.models import Silence
from core import clock
from core.models import Consent, Conversation, Elder, SourceKind
from core.notifications import notices
from core.work.schedule import in_batches

WAKING_HOURS = range(9, 20)


def agreed(kind: str, elder: str) -> Exists:
    return Exists(Consent.objects.filter(elder=OuterRef(elder), kind=kind, withdrawn_at=None))


def last_call(elder: str) -> Case:
    """For rows with that path to an elder. Even the time of a call is told only with both consents."""
    calls = Conversation.objects.filter(elder=OuterRef(elder), kind=SourceKind.CALL).order_by("-created_at")
    shared = agreed(Consent.Kind.CONVERSATIONS, elder) & agreed(Consent.Kind.FAMILY, elder)
    return Case(When(shared, then=Subquery(calls.values("last_turn_at")[:1])))


def silent_since(elder: Elder, last_talk: datetime | None) -> datetime | None:
    """Someone who has never talked is not silent, and the days start again when she comes home."""
    if last_talk is None or elder.presence != Elder.Presence.HOME or settings.SILENT_AFTER_DAYS <= 0:
        return None
    since = max(last_talk, elder.presence_since or last_talk)
    return since if clock.now() - since >= timedelta(days=settings.SILENT_AFTER_DAYS) else None


@in_batches(lambda: Elder.objects.filter(presence=Elder.Presence.HOME, organisation__throwaway=False), 100)
def tell_contacts(elder_ids: list[UUID]) -> None:
    """Once a silence, and not at night."""
    elders: Any = Elder.objects.filter(pk__in=elder_ids)
    longest = clock.now() - timedelta(days=settings.SILENT_AFTER_DAYS)
    for elder in elders.annotate(last_talk=last_call("pk")).filter(last_talk__lte=longest):
        since = silent_since(elder, elder.last_talk)
        if since and clock.now().astimezone(elder.zone).hour in WAKING_HOURS:
            with transaction.atomic():
                if Silence.objects.get_or_create(elder=elder, since=since)[1]:
                    notices.tell(elder, "silence", partial(_wording, elder.name, (clock.now() - since).days))


def _wording(name: str, days: int) -> tuple[str, str]:
    return (
        _("%(name)s has not talked with Weilu for %(days)d days") % {"name": name, "days": days},
        _("It may only be that the device is off. A phone call would tell you. If they are away, say so in Weilu."),
    )
