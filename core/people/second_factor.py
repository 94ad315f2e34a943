"""Optional two-factor sign-in: an authenticator app, and recovery codes for a lost phone."""

import re
import unicodedata

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _
from django_otp.plugins.otp_static.models import StaticDevice, StaticToken
from django_otp.plugins.otp_totp.models import TOTPDevice

from core.models import User
from core.people import api_tokens

RECOVERY_CODES = 8


def is_on(user: User) -> bool:
    return bool(TOTPDevice.objects.filter(user=user, confirmed=True).exists())


def pending(user: User) -> TOTPDevice:
    """The same one each time, so that a mistyped code does not mean scanning again."""
    waiting = TOTPDevice.objects.filter(user=user, confirmed=False)
    return waiting.first() or TOTPDevice.objects.create(user=user, name="app", confirmed=False)


@transaction.atomic
def turn_on(user: User, code: str) -> list[str]:
    """Returns the recovery codes. API tokens that were made with the password alone end."""
    app = pending(user)
    if not app.verify_token(_plain(code)):
        raise ValidationError({"code": wrong_code()})
    app.confirmed = True
    app.save()
    api_tokens.revoke_all(user)
    spare = StaticDevice.objects.create(user=user, name="recovery")
    return [spare.token_set.create(token=StaticToken.random_token()).token for _each in range(RECOVERY_CODES)]


@transaction.atomic
def turn_off(user: User) -> None:
    for kind in TOTPDevice, StaticDevice:
        kind.objects.filter(user=user).delete()


@transaction.atomic
def accepts(user: User, code: str) -> bool:
    """Each code works once."""
    return any(
        device.verify_token(_plain(code))
        for kind in (TOTPDevice, StaticDevice)
        for device in kind.objects.filter(user=user, confirmed=True).select_for_update()
    )


def wrong_code() -> ValidationError:
    return ValidationError(_("That code is wrong, or has been used. Try the next one."), code="second_factor")


def _plain(typed: str) -> str:
    return re.sub(r"[^0-9a-z]", "", unicodedata.normalize("NFKC", typed).lower())
