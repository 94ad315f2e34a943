"""Whether a message about an elder would reach anyone."""

from collections.abc import Iterable
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet

from core.notifications.models import Channel, Means


def unavailable_means() -> list[str]:
    """Those that need a service which the operator has not set up."""
    services = {Means.EMAIL: settings.EMAIL_CONFIGURED, Means.SMS: settings.SMS_URL}
    return [means for means, is_set_up in services.items() if not is_set_up]


def working() -> QuerySet[Channel]:
    """Channels that this server can use, and whose last message did not fail."""
    return Channel.objects.filter(failure="").exclude(means__in=unavailable_means())


def reachable(elder_ids: Iterable[UUID]) -> set[UUID]:
    """Those with a working channel to an emergency contact, in one query."""
    channels = working().filter(contact__elder__in=elder_ids, contact__for_emergencies=True)
    return set(channels.values_list("contact__elder", flat=True))
