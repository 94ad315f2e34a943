"""Chat apps and text messages, through Apprise. Caregivers give keys only, so the hosts are the vendors' own."""

import logging
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any
from urllib.parse import quote, unquote

import requests
from apprise import Apprise
from apprise.plugins import dingtalk, feishu, line, twilio, wecombot
from django.conf import settings

from core.notifications.guard import TIMEOUT_SECONDS, Undelivered
from core.notifications.models import Failure, Means

# Its warnings quote keys.
logging.getLogger("apprise").disabled = True
_SMS_LENGTH = 1000


class _DingTalk(dingtalk.NotifyDingTalk):
    def get_signature(self) -> tuple[str, str]:
        # Apprise escapes the signature, and `requests` would escape it again.
        timestamp, signature = dingtalk.NotifyDingTalk.get_signature(self)
        return timestamp, unquote(signature)


def _post_to_robot(url: str, **options: Any) -> requests.Response:
    """WeCom and DingTalk refuse a message with status 200 and an error code, which Apprise takes for success."""
    response = requests.post(url, **options)
    if response.ok and response.json().get("errcode"):
        raise Undelivered(Failure.REFUSED)
    return response


for _plugin in (wecombot, dingtalk):
    vars(_plugin)["requests"] = SimpleNamespace(**{**vars(requests), "post": _post_to_robot})


def send(means: str, details: Mapping[str, str], text: str) -> None:
    try:
        service = _service(means, details)
    except (TypeError, ValueError):
        raise Undelivered(Failure.REFUSED) from None
    if service is None:
        raise Undelivered(Failure.NO_SERVICE)
    service.socket_connect_timeout = service.socket_read_timeout = TIMEOUT_SECONDS
    # `notify` would cut a text message at 160 characters, and the link with it.
    if not service.send(text[:_SMS_LENGTH]):
        raise Undelivered(Failure.UNREACHABLE)


def _service(means: str, details: Mapping[str, str]) -> Any:
    match means:
        case Means.WECOM:
            return wecombot.NotifyWeComBot(details["key"])
        case Means.DINGTALK:
            return _DingTalk(details["key"], secret=details.get("secret") or None)
        case Means.FEISHU:
            return feishu.NotifyFeishu(details["key"])
        case Means.LINE:
            return line.NotifyLine(details["token"], [details["user"]], include_image=False)
        case Means.TWILIO:
            return twilio.NotifyTwilio(details["account"], details["token"], details["sender"], [details["phone"]])
    return (
        Apprise.instantiate(settings.SMS_URL.replace("{phone}", quote(details["phone"]))) if settings.SMS_URL else None
    )
