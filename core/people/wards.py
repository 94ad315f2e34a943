"""A care home's wards. Working on one gives a member the standing of care staff with each resident who is on it."""

from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from core import audit
from core.access import Purpose, Scope, locked
from core.custody import ledger
from core.errors import Forbidden, NotFound
from core.models import Access, AuditEvent, Membership, Role, Ward


def wards_of(membership: Membership) -> QuerySet[Ward]:
    """Whoever runs the home has them all, though she sees only the residents whom she may see anyway."""
    wards = membership.organisation.wards if membership.is_owner else membership.wards
    return wards.order_by("name", "created_at")


def access_ward(membership: Membership, ward_id: UUID, *, managing: bool = False) -> Ward:
    ward = wards_of(membership).filter(pk=ward_id).first()
    if ward is None:
        raise NotFound
    if managing and not membership.is_owner:
        raise Forbidden
    return ward


@transaction.atomic
def create(membership: Membership, name: str) -> Ward:
    """Its maker is its first member of staff."""
    if not membership.is_owner:
        raise Forbidden
    ward = _named(Ward(organisation=membership.organisation), name)
    add_staff(ward, membership)
    _record(membership, ward, "ward.created")
    return ward


def rename(membership: Membership, ward_id: UUID, name: str) -> Ward:
    return _named(access_ward(membership, ward_id, managing=True), name)


@transaction.atomic
def close(membership: Membership, ward_id: UUID) -> None:
    """Its residents stay in the home, on no ward."""
    ward = access_ward(membership, ward_id, managing=True)
    _record(membership, ward, "ward.closed")
    ledger.record_removal(None, ward)
    ward.delete()


@transaction.atomic
def add_staff(ward: Ward, member: Membership) -> None:
    _lock(ward)
    ward.staff.add(member)
    grant_accesses(ward)


@transaction.atomic
def remove_staff(membership: Membership, ward_id: UUID, member_id: UUID) -> None:
    ward = _lock(access_ward(membership, ward_id, managing=True))
    member = ward.staff.filter(pk=member_id).first()
    if member is None:
        raise NotFound
    let_go(ward, member)
    _record(membership, ward, "ward.staff_removed")


def let_go(ward: Ward, member: Membership) -> None:
    ledger.record("staff", None, ward=ward.pk, member=member.pk)
    ward.staff.remove(member)
    member.accesses.filter(ward=ward).delete()


@transaction.atomic
def place(scope: Scope, ward_id: UUID | None) -> None:
    """Only her main caregiver decides which ward's staff see her."""
    scope = locked(scope, Purpose.MANAGE)
    elder = scope.elder
    ward = elder.organisation.wards.filter(pk=ward_id).first() if ward_id else None
    if ward_id and ward is None:
        raise ValidationError({"ward": _("There is no such ward.")})
    if ward == elder.ward:
        return
    # Her new ward may not be in the backup.
    ledger.record_change(elder, elder, ward=None)
    elder.ward = ward
    elder.save(update_fields=["ward"])
    ledger.remove(elder, elder.accesses.exclude(ward=None))
    if ward:
        grant_accesses(_lock(ward))
    audit.record(scope, "ward.changed", ward)


def grant_accesses(ward: Ward) -> None:
    """A member of staff who is also family keeps her standing as family."""
    staff = list(ward.staff.all())
    Access.objects.bulk_create(
        (
            Access(membership=member, elder_id=elder_id, role=Role.STAFF, sees_health=True, ward=ward)
            for elder_id in ward.elders.values_list("pk", flat=True)
            for member in staff
        ),
        ignore_conflicts=True,
    )


def _lock(ward: Ward) -> Ward:
    """Or a resident who arrives as a nurse leaves could be left open to that nurse."""
    return Ward.objects.select_for_update(no_key=True).get(pk=ward.pk)


def _named(ward: Ward, name: str) -> Ward:
    ward.name = name.strip()
    ward.full_clean()
    if ward.organisation.wards.filter(name=ward.name).exclude(pk=ward.pk).exists():
        raise ValidationError({"name": _("There is already a ward of this name.")})
    ward.save()
    return ward


def _record(membership: Membership, ward: Ward, action: str) -> None:
    AuditEvent.objects.create(organisation=ward.organisation, actor=membership.user, action=action, target_id=ward.pk)
