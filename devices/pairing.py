"""Binding a device to an elder by the code that it shows, and undoing that."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from core import audit, clock
from core.access import Purpose, Scope, locked
from core.custody import ledger
from core.errors import NotFound
from core.models import Elder, User, Ward
from core.people.throttle import Limit
from devices import live
from devices.models import Device

GUESSES = Limit("pairing", tries=10, window=timedelta(minutes=15))


def pair(scope: Scope, code: str, name: str = "") -> Device:
    """Call it outside any transaction, or a wrong guess would be rolled back uncounted."""
    scope.require(Purpose.MANAGE)
    with _guess(scope.user):
        return _bind(locked(scope, Purpose.MANAGE), code, name)


def pair_to_ward(user: User, ward: Ward, code: str, name: str = "") -> Device:
    """As a shared tablet. Like `pair`, it is called outside any transaction."""
    with _guess(user):
        device = _claim(code, name, ward=ward)
        if device.kind != Device.Kind.BROWSER:
            raise ValidationError(_("Only a tablet can be shared. Pair a voice device with one resident."))
        return device


@transaction.atomic
def pair_as_operator(elder: Elder, code: str, name: str = "") -> Device:
    """For commands, whose user holds the database anyway."""
    return _bind(Scope(elder, Purpose.MANAGE, frozenset()), code, name)


def devices_of(scope: Scope) -> QuerySet[Device]:
    return Device.objects.filter(elder=scope.elder, ward=None).order_by("paired_at")


def access_device(scope: Scope, device_id: UUID) -> Device:
    if device := devices_of(scope).filter(pk=device_id).first():
        return device
    raise NotFound


@transaction.atomic
def rename(scope: Scope, device_id: UUID, name: str) -> Device:
    scope = locked(scope, Purpose.MANAGE)
    device = access_device(scope, device_id)
    device.name = name.strip()
    device.clean_fields(exclude=[field.name for field in Device._meta.fields if field.name != "name"])
    device.save(update_fields=["name"])
    audit.record(scope, "device.renamed", device)
    return device


@transaction.atomic
def rebind(scope: Scope, device_id: UUID, to: Scope) -> Device:
    """Hand it to another elder whom the same person manages. Its call ends, and it takes nothing with it."""
    # In one order, so that two opposite rebindings cannot wait on each other.
    for each in sorted((scope, to), key=lambda each: each.elder.pk):
        locked(each, Purpose.MANAGE)
    device = access_device(scope, device_id)
    if to.elder != scope.elder:
        _require_living(to)
        device.elder, device.paired_at = to.elder, clock.now()
        device.save(update_fields=["elder", "paired_at"])
        transaction.on_commit(partial(live.end_calls, device.pk))
        # After a restore it is paired afresh, and never again taken for its first owner's.
        ledger.record_removal(scope.elder, device)
        audit.record(scope, "device.moved", device)
        audit.record(to, "device.paired", device)
    return device


@transaction.atomic
def revoke(scope: Scope, device_id: UUID) -> None:
    """Its token stops working and its call ends. What she said through it stays hers."""
    scope = locked(scope, Purpose.MANAGE)
    device = access_device(scope, device_id)
    transaction.on_commit(partial(live.end_calls, device.pk))
    audit.record(scope, "device.revoked", device)
    ledger.record_removal(scope.elder, device)
    device.delete()


@contextmanager
def _guess(user: User | None) -> Iterator[None]:
    attempt = GUESSES.spend(user.pk if user else None)
    with transaction.atomic():
        yield
        # Only this try is given back: pairing one's own tablet must not buy more guesses.
        attempt.delete()


def _require_living(scope: Scope) -> None:
    if scope.is_memorial:
        raise ValidationError(_("No device can be paired with a memorial archive."))


def _bind(scope: Scope, code: str, name: str) -> Device:
    _require_living(scope)
    device = _claim(code, name, elder=scope.elder)
    audit.record(scope, "device.paired", device)
    return device


def _claim(code: str, name: str, *, elder: Elder | None = None, ward: Ward | None = None) -> Device:
    waiting = Device.objects.select_for_update().filter(elder=None, code_expires_at__gt=clock.now())
    device = waiting.filter(code=_digits(code)).first()
    if device is None:
        raise ValidationError(
            _("No device is showing that code. Codes change every ten minutes, so look at its screen again."),
            code="unknown_code",
        )
    device.elder, device.ward, device.name, device.paired_at = elder, ward, name.strip(), clock.now()
    device.code, device.code_expires_at = "", None
    device.clean_fields(exclude=["code_expires_at", "last_seen_at", "ward", "lent_until"])
    device.save()
    return device


def _digits(typed: str) -> str:
    """Chinese keyboards give full-width digits, and people copy the gap that the screen shows."""
    code = re.sub(r"[\s\-\u2010-\u2015\u2212\u30fc]", "", unicodedata.normalize("NFKC", typed))
    if not re.fullmatch(r"[0-9]{6}", code):
        raise ValidationError(_("Enter the six digits that the device shows."), code="malformed_code")
    return code
