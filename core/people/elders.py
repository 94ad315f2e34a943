"""Enrolling an elder and keeping her settings."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from core import audit, clock
from core.access import Purpose, Scope, access_elder, locked, refresh_live_calls
from core.custody import ledger
from core.errors import NotFound
from core.models import Access, Elder, Family, Membership, Organisation, Role

SETTINGS = (
    "name",
    "address",
    "birth_year",
    "script",
    "dialect",
    "region",
    "time_zone",
    "preferences",
    "needs_memory_support",
)
CALL_SETTINGS = ("end_of_turn_ms", "hold_to_talk", "loudness", "pace")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")
"""Her name goes into mail headers, file names and the book."""

on_leaving: list[Callable[[Elder], None]] = []
"""What other apps let go of when she has died or is erased."""


@transaction.atomic
def enrol(membership: Membership, **settings: Any) -> Scope:
    """Whoever enrols her is her main caregiver. She has agreed to nothing yet."""
    elder = Elder(organisation=membership.organisation, family=_family_of(membership))
    _apply(elder, settings)
    Access.objects.create(membership=membership, elder=elder, role=Role.OWNER, sees_health=True)
    scope = access_elder(membership.user, elder.pk, Purpose.MANAGE)
    audit.record(scope, "elder.enrolled")
    return scope


@transaction.atomic
def update(scope: Scope, **settings: Any) -> Elder:
    scope = locked(scope, Purpose.MANAGE)
    _apply(scope.elder, settings)
    if settings.keys() - set(CALL_SETTINGS):
        refresh_live_calls(scope.elder)
    audit.record(scope, "elder.updated")
    return scope.elder


@transaction.atomic
def set_presence(scope: Scope, presence: str) -> None:
    """Any carer may say that she is away or back. A death is her main caregiver's to record, or to take back."""
    scope = locked(scope, Purpose.VIEW)
    elder = scope.elder
    scope.require(Purpose.MANAGE if Elder.Presence.DECEASED in (presence, elder.presence) else Purpose.CARE)
    if presence not in Elder.Presence.values:
        raise ValidationError({"presence": _("Choose one of these.")})
    if presence == elder.presence:
        return
    store_presence(elder, presence)
    ledger.record("presence", elder, presence=presence)
    audit.record(scope, "presence.changed", presence=presence)


def store_presence(elder: Elder, presence: str) -> None:
    elder.presence, elder.presence_since = presence, clock.now()
    elder.save(update_fields=["presence", "presence_since"])
    if presence == Elder.Presence.DECEASED:
        leave(elder)


def leave(elder: Elder) -> None:
    refresh_live_calls(elder)
    for let_go in on_leaving:
        let_go(elder)


def find(id_or_handle: str) -> Elder:
    """For commands, whose user holds the database anyway."""
    elders = Elder.objects.exclude(handle="").filter(handle=id_or_handle)
    with suppress(ValueError):
        elders = Elder.objects.filter(pk=UUID(id_or_handle))
    if elder := elders.first():
        return elder
    raise NotFound


def _family_of(membership: Membership) -> Family:
    """The elders whom one person looks after at home are a family. A care home's residents are not."""
    if membership.organisation.kind == Organisation.Kind.HOUSEHOLD and (
        access := membership.accesses.filter(role=Role.OWNER).first()
    ):
        return access.elder.family
    return Family.objects.create(organisation=membership.organisation)


def _apply(elder: Elder, settings: dict[str, Any]) -> None:
    for name, value in settings.items():
        if name not in SETTINGS + CALL_SETTINGS:
            raise TypeError(f"{name} is not one of an elder's settings")
        setattr(elder, name, _CONTROLS.sub(" ", value).strip() if name in ("name", "address") else value)
    elder.full_clean()
    elder.save()
