"""Letting other people in, and out again."""

from datetime import timedelta
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from core import audit, clock, tokens
from core.access import Purpose, Scope, locked
from core.errors import Forbidden, NotFound
from core.models import Access, AuditEvent, Invitation, Membership, Role, User

LIFETIME = timedelta(days=7)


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


def find(token: str) -> Invitation:
    usable = Invitation.objects.filter(digest=tokens.digest(token), expires_at__gt=clock.now())
    if invitation := usable.select_related("organisation", "elder", "invited_by").first():
        return invitation
    raise NotFound


@transaction.atomic
def accept(user: User, token: str) -> Invitation:
    invitation = find(token)
    # Of two people who open one link at once, only one deletes it.
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        raise NotFound
    membership, _created = Membership.objects.get_or_create(organisation=invitation.organisation, user=user)
    if invitation.elder:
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
    if not caregivers(scope).filter(role=Role.OWNER).exclude(pk=access.pk).exists():
        raise ValidationError(_("The only main caregiver cannot be removed."))
    # Links that they made would let them back in.
    scope.elder.invitations.filter(invited_by=access.membership.user).delete()
    audit.record(scope, "access.removed", access.membership.user)
    access.delete()


def _issue(invitation: Invitation, inviter: User) -> str:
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
