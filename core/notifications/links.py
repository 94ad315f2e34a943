"""The link in each message. Holding it is the right to read that notice and to acknowledge it."""

from datetime import timedelta

from django.core import signing
from django.urls import reverse

from core import clock, site
from core.errors import NotFound
from core.notifications.models import Delivery

LIFETIME = timedelta(days=30)


def link_to(delivery: Delivery) -> str:
    return site.address() + reverse("notice", args=[_signer().sign(delivery.pk.hex)])


def delivery_behind(token: str) -> Delivery:
    """Removing a channel ends its links, unless the notice is confidential."""
    try:
        delivery_id = _signer().unsign(token)
    except signing.BadSignature:
        raise NotFound from None
    recent = Delivery.objects.filter(pk=delivery_id, created_at__gt=clock.now() - LIFETIME)
    delivery = recent.select_related("notice__elder").first()
    if delivery is None or not (delivery.channel_id or delivery.notice.confidential):
        raise NotFound
    return delivery


def _signer() -> signing.Signer:
    return signing.Signer(salt=__name__, sep=".")
