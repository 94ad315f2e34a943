"""What each kind of channel needs to know. The portal and the API check it with the same forms."""

import base64
import re
import secrets
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.core.exceptions import ValidationError
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from core.models.accounts import plain_email
from core.notifications import guard
from core.notifications.models import Failure, Means


def _secret(label: Any, pattern: str, **more: Any) -> forms.RegexField:
    """Never shown again, not even on a form that comes back with an error."""
    widget = forms.PasswordInput(attrs={"autocomplete": "off"})
    return forms.RegexField(rf"\A{pattern}\Z", strip=True, max_length=500, label=label, widget=widget, **more)


class PhoneField(forms.CharField):
    widget = forms.TextInput(attrs={"inputmode": "tel"})

    def clean(self, value: Any) -> str:
        number = re.sub(r"[\s()-]", "", plain_email(super().clean(value)))
        if not re.fullmatch(r"\+[1-9][0-9]{9,13}", number):
            raise ValidationError(_("Write the number with its country code, such as +86 138 0000 0000."))
        return number


class Details(forms.Form):
    how: str | Promise = ""
    """Where to find what it asks for."""

    def details(self) -> dict[str, str]:
        return dict(self.cleaned_data)

    def label(self) -> str:
        return ""


class Email(Details):
    address = forms.EmailField(label=_("Email address"), max_length=254)

    def label(self) -> str:
        return str(self.cleaned_data["address"])


class Sms(Details):
    phone = PhoneField(label=_("Mobile number"), max_length=30, help_text=_("With the country code, such as +86."))

    def label(self) -> str:
        return str(self.cleaned_data["phone"])


class Twilio(Sms):
    how = _("The Twilio console shows these on its first page. Twilio charges for each message.")
    account = forms.RegexField(r"\AAC[0-9a-fA-F]{32}\Z", strip=True, label="Account SID")
    token = _secret("Auth Token", "[0-9a-zA-Z]+")
    sender = PhoneField(label=_("Your Twilio number"), max_length=30)


class Robot(Details):
    """Only the key is kept from the pasted address, so a message can go nowhere but to the vendor."""

    opening, key_pattern = "", "[0-9A-Za-z_-]{8,100}"
    url = _secret(_("The robot's webhook address"), r"\S+")

    def clean_url(self) -> str:
        if match := re.fullmatch(rf"{re.escape(self.opening)}({self.key_pattern})/?", self.cleaned_data["url"]):
            return match[1]
        raise ValidationError(_("Paste the whole address. It begins with %(prefix)s"), params={"prefix": self.opening})

    def details(self) -> dict[str, str]:
        return {"key": self.cleaned_data["url"], "secret": self.cleaned_data.get("secret", "")}


class WeCom(Robot):
    how = _("In the WeCom group's settings, add a group robot, and copy its webhook address.")
    opening = "https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key="


class DingTalk(Robot):
    how = _("In the DingTalk group's settings, add a custom robot. For security, choose signing or the keyword Weilu.")
    opening, key_pattern = "https://oapi.dingtalk.com/robot/send?access_token=", "[0-9A-Za-z]{8,100}"
    secret = _secret(_("Signing secret"), "[0-9A-Za-z]+", required=False, help_text=_("It begins with SEC."))


class Feishu(Robot):
    how = _("In the Feishu group's settings, add a custom bot. For security, choose the keyword Weilu, not signing.")
    opening = "https://open.feishu.cn/open-apis/bot/v2/hook/"


class Line(Details):
    how = _("Make a LINE Official Account with the Messaging API, and add it as a friend. LINE Developers shows both.")
    token = _secret("Channel access token", "[0-9A-Za-z+/=._-]{20,}")
    user = forms.RegexField(
        r"\A[UCR][0-9a-f]{32}\Z", strip=True, label=_("User or group ID"), help_text=_("It begins with U or C.")
    )


class Webhook(Details):
    how = _("For a nurse-call system or another program. Weilu posts signed JSON to it.")
    url = _secret(_("Address to post to"), r"[^\s\x00-\x1f]+")

    def clean_url(self) -> str:
        url, is_sound = str(self.cleaned_data["url"]), False
        with suppress(ValueError):
            parts = urlsplit(url)
            is_sound = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
            is_sound = is_sound and "@" not in parts.netloc and len(parts.netloc) < 254
        if not is_sound:
            raise ValidationError(_("Give an address that begins with https:// or http://, with no password in it."))
        try:
            guard.resolve(url)
        except guard.Undelivered as error:
            # A name that does not resolve today may tomorrow, and it is checked again at every send.
            if error.failure == Failure.PRIVATE:
                raise ValidationError(Failure.PRIVATE.label) from None
        return url

    def details(self) -> dict[str, str]:
        return {**self.cleaned_data, "secret": "whsec_" + base64.b64encode(secrets.token_bytes(24)).decode()}

    def label(self) -> str:
        return str(urlsplit(self.cleaned_data["url"]).hostname)


FORMS: dict[str, type[Details]] = {
    Means.WECOM: WeCom,
    Means.DINGTALK: DingTalk,
    Means.FEISHU: Feishu,
    Means.LINE: Line,
    Means.SMS: Sms,
    Means.TWILIO: Twilio,
    Means.EMAIL: Email,
    Means.WEBHOOK: Webhook,
}
