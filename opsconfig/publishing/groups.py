"""Device groups. Moving a device can change what it runs, so that is history too."""

from collections.abc import Iterable
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction

from core.models import User
from opsconfig import releases
from opsconfig.evaluation import gate
from opsconfig.models import Change, DeviceGroup
from opsconfig.publishing import fleet, history


@transaction.atomic
def create(name: str, *, actor: User, reason: str) -> DeviceGroup:
    history.lock()
    group = DeviceGroup(name=name.strip())
    group.full_clean()
    group.save()
    history.record(Change.Action.GROUP, actor, reason, subject=group.name)
    return group


@transaction.atomic
def assign(device_ids: Iterable[UUID], group: DeviceGroup | None, *, actor: User, reason: str) -> int:
    """A device is in one group at most. Returns how many moved."""
    history.lock()
    plan = releases.plan()
    if group and group.pk in plan.group_ids and (objection := gate.misconduct(plan.candidate)):
        raise ValidationError(objection)
    moving = fleet.devices().filter(pk__in=list(device_ids)).exclude(group=group)
    if moved := sorted(map(str, moving.values_list("pk", flat=True))):
        moving.update(group=group)
        subject = " ".join([f"{group.name}:", *moved] if group else moved)
        history.record(Change.Action.JOIN if group else Change.Action.LEAVE, actor, reason, subject=subject)
    return len(moved)
