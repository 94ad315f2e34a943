"""Letting other people in, and out again."""

from datetime import timedelta
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from core import audit, clock
from core.access import Purpose, Scope, locked
from core.custody import ledger
from core.errors import Forbidden, NotFound
from core.models import Access, AuditEvent, Invitation, Membership, Role, User
from core.people import tokens, wards
from core.people.throttle import Limit

LIFETIME = timedelta(days=7)
ISSUED = Limit("invitation", 1000, timedelta(days=1))


@transaction.atomic
def invite_to_elder(scope: Scope, *, role: str, sees_health: bool = False) -> str:
    """Returns the token for the link; it cannot be read again."""
    scope = locked(scope, Purpose.MANAGE)
    if role not in Role.values or scope.user is None:
        raise ValidationError({"role": _("Choose what this person may do.")})
    invitation = Invitation(
        organisation=scope.elder.organisation, elder=scope.elder, role=role, sees_health=sees_health
    )
    return _issue(invitation, scope.user)


@transaction.atomic
def invite_to_organisation(membership: Membership) -> str:
    """For another family, who will enrol their own elder and see no one else's."""
    if not membership.is_owner:
        raise Forbidden
    return _issue(Invitation(organisation=membership.organisation), membership.user)


@transaction.atomic
def invite_to_ward(membership: Membership, ward_id: UUID) -> str:
    ward = wards.access_ward(membership, ward_id, managing=True)
    return _issue(Invitation(organisation=ward.organisation, ward=ward, role=Role.STAFF), membership.user)


def unused(scope: Scope) -> QuerySet[Invitation]:
    waiting = scope.elder.invitations.filter(expires_at__gt=clock.now()).select_related("invited_by")
    return waiting.order_by("created_at") if scope.may_manage else waiting.none()


@transaction.atomic
def withdraw(scope: Scope, invitation_id: UUID) -> None:
    """For a link that went to the wrong person."""
    scope = locked(scope, Purpose.MANAGE)
    if not ledger.remove(scope.elder, unused(scope).filter(pk=invitation_id)):
        raise NotFound
    audit.record(scope, "invitation.withdrawn")


@transaction.atomic
def withdraw_from_ward(membership: Membership, ward_id: UUID) -> None:
    ledger.remove(None, wards.access_ward(membership, ward_id, managing=True).invitations.all())


def find(token: str) -> Invitation:
    usable = Invitation.objects.filter(digest=tokens.digest(token), expires_at__gt=clock.now())
    if invitation := usable.select_related("organisation", "elder", "ward", "invited_by").first():
        return invitation
    raise NotFound


@transaction.atomic
def accept(user: User, token: str) -> Invitation:
    invitation = find(token)
    # Of two people who open one link at once, only one deletes it.
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        raise NotFound
    membership, _created = Membership.objects.get_or_create(organisation=invitation.organisation, user=user)
    if invitation.ward:
        wards.add_staff(invitation.ward, membership)
    if invitation.elder:
        membership.accesses.filter(elder=invitation.elder).exclude(ward=None).delete()
        Access.objects.get_or_create(
            membership=membership,
            elder=invitation.elder,
            defaults={"role": invitation.role, "sees_health": invitation.sees_health},
        )
    _record(invitation, user, "invitation.accepted")
    return invitation


def caregivers(scope: Scope) -> QuerySet[Access]:
    return scope.elder.accesses.select_related("membership__user").order_by("created_at")


@transaction.atomic
def remove_caregiver(scope: Scope, access_id: UUID) -> None:
    scope = locked(scope, Purpose.MANAGE)
    access = caregivers(scope).filter(pk=access_id).first()
    if access is None:
        raise NotFound
    if access.ward_id:
        raise ValidationError(_("They work on the ward, and lose access when they leave it or the ward is changed."))
    if not caregivers(scope).filter(role=Role.OWNER).exclude(pk=access.pk).exists():
        raise ValidationError(_("The only main caregiver cannot be removed."))
    # Links that they made would let them back in.
    ledger.remove(scope.elder, scope.elder.invitations.filter(invited_by=access.membership.user))
    audit.record(scope, "access.removed", access.membership.user)
    ledger.record_removal(scope.elder, access)
    access.delete()
    if scope.elder.ward:
        wards.grant_accesses(scope.elder.ward)


def _issue(invitation: Invitation, inviter: User) -> str:
    ISSUED.spend(inviter.pk)
    token = tokens.new_token()
    invitation.digest = tokens.digest(token)
    invitation.invited_by = inviter
    invitation.expires_at = clock.now() + LIFETIME
    invitation.save()
    _record(invitation, inviter, "invitation.created")
    return token


def _record(invitation: Invitation, actor: User, action: str) -> None:
    AuditEvent.objects.create(
        organisation=invitation.organisation,
        elder_id=invitation.elder_id,
        actor=actor,
        action=action,
        target_id=invitation.pk,
        detail={"role": invitation.role},
    )
