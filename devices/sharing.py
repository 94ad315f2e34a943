"""A ward's shared tablet. Staff lend it to one resident, and left alone it soon becomes no one's again."""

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
from core.models import Elder, Ward
from devices import live
from devices.models import Device

IDLE = timedelta(minutes=5)
LONGEST_CALL = timedelta(hours=4)
"""Ends the loan if the process that held the call has died."""


def tablets_of(ward: Ward) -> QuerySet[Device]:
    end_lapsed(ward.tablets.all())
    return ward.tablets.select_related("elder").order_by("paired_at")


@transaction.atomic
def lend(ward: Ward, device_id: UUID, scope: Scope) -> None:
    scope = locked(scope, Purpose.CARE)
    if scope.elder.ward_id != ward.pk:
        raise ValidationError(_("They are not on this ward."))
    tablet = _tablet(ward, device_id)
    if not tablet.filter(elder=scope.elder).exists():
        _take_back(tablet)
        tablet.update(elder=scope.elder, lent_until=clock.now() + IDLE)
        audit.record(scope, "device.lent")


@transaction.atomic
def take_back(ward: Ward, device_id: UUID) -> None:
    _take_back(_tablet(ward, device_id))


@transaction.atomic
def remove(ward: Ward, device_id: UUID) -> None:
    _take_back(tablet := _tablet(ward, device_id))
    ledger.record_removal(None, tablet)
    tablet.delete()


def extend_loan(device_id: UUID, elder_id: UUID, *, in_call: bool) -> None:
    lent = Device.objects.filter(pk=device_id, elder_id=elder_id).exclude(ward=None)
    lent.update(lent_until=clock.now() + (LONGEST_CALL if in_call else IDLE))


def end_lapsed(devices: QuerySet[Device]) -> None:
    devices.filter(lent_until__lte=clock.now()).update(elder=None, lent_until=None)


def let_go(elder: Elder) -> None:
    """Her own devices are unpaired, and the ward keeps its tablet."""
    hers = Device.objects.filter(elder=elder)
    _take_back(hers.exclude(ward=None))
    _end_calls(hers)
    hers.delete()


def _tablet(ward: Ward, device_id: UUID) -> QuerySet[Device]:
    tablet = ward.tablets.filter(pk=device_id)
    if not tablet.exists():
        raise NotFound
    return tablet


def _take_back(tablets: QuerySet[Device]) -> None:
    _end_calls(tablets)
    tablets.update(elder=None, lent_until=None)


def _end_calls(devices: QuerySet[Device]) -> None:
    for device_id in devices.values_list("pk", flat=True):
        transaction.on_commit(partial(live.end_calls, device_id))
