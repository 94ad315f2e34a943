"""Sends one delivery by its channel's means."""

import base64
import hashlib
import hmac
import json
import smtplib
import time
from collections.abc import Mapping

from django.conf import settings
from django.core.mail import EmailMessage
from django.utils import translation
from django.utils.translation import gettext as _

from core.notifications import guard, links, notices, vault
from core.notifications.guard import Undelivered
from core.notifications.models import Delivery, Failure, Means

MARK = "[Weilu]"
"""It opens every message, so that a group robot can be set to require the keyword."""


def send(delivery: Delivery) -> None:
    """Returns once the other side has taken the message, and otherwise raises Undelivered."""
    if (details := vault.unlock(delivery.details)) is None:
        raise Undelivered(Failure.UNREADABLE)
    with translation.override(delivery.language):
        if delivery.means == Means.WEBHOOK:
            _post(delivery, details)
        elif delivery.means == Means.EMAIL:
            _mail(delivery, details["address"])
        else:
            from core.notifications import messengers  # Apprise is slow to load, and most servers never need it.

            # Groups and carriers are strangers, so her words stay behind the link.
            messengers.send(delivery.means, details, f"{MARK} {delivery.title}\n{_text(delivery, quote='')}")


def _text(delivery: Delivery, quote: str) -> str:
    lines = [delivery.body, _("Their words: “%(words)s”") % {"words": quote} if quote else ""]
    if delivery.notice.urgent:
        lines += [_("Open this link to say that you are seeing to it:"), links.link_to(delivery)]
    return "\n".join(filter(None, lines))


def _mail(delivery: Delivery, address: str) -> None:
    if not settings.EMAIL_CONFIGURED:
        raise Undelivered(Failure.NO_SERVICE)
    # The same id on every attempt lets a mail program drop a duplicate.
    headers = {"Message-ID": f"<{delivery.pk}@weilu>", "Auto-Submitted": "auto-generated"}
    text = _text(delivery, notices.quote_for_contacts(delivery.notice))
    try:
        EmailMessage(f"{MARK} {delivery.title}", text, to=[address], headers=headers).send()
    except (smtplib.SMTPRecipientsRefused, smtplib.SMTPDataError, ValueError):
        raise Undelivered(Failure.REFUSED) from None
    except OSError:
        raise Undelivered(Failure.UNREACHABLE) from None


def _post(delivery: Delivery, details: Mapping[str, str]) -> None:
    """Signed as the Standard Webhooks specification lays down."""
    notice, elder = delivery.notice, delivery.notice.elder
    payload = {
        "type": notice.event,
        "timestamp": notice.created_at.isoformat(),
        "data": {
            "notice_id": str(notice.pk),
            "subject": {"id": str(notice.elder_id or notice.erased_elder), "name": elder.name if elder else ""},
            "recipient": delivery.recipient,
            "urgent": notice.urgent,
            "title": delivery.title,
            "body": delivery.body,
            "words": notices.quote_for_contacts(notice),
            "acknowledge_url": links.link_to(delivery) if notice.urgent else None,
        },
    }
    body, now = json.dumps(payload, ensure_ascii=False).encode(), str(int(time.time()))
    key = base64.b64decode(details["secret"].removeprefix("whsec_"))
    signature = hmac.digest(key, f"{delivery.pk}.{now}.".encode() + body, hashlib.sha256)
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "Weilu",
        "webhook-id": str(delivery.pk),
        "webhook-timestamp": now,
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }
    guard.post(details["url"], body, headers)
