"""Letting ops staff in, and out again. The access check asks `find` on every request, so an ending needs no job."""

from datetime import timedelta
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from core import audit, clock
from core.access import Purpose, Scope, locked
from core.custody import ledger
from core.errors import Forbidden, NotFound
from core.models import Elder, User
from core.models.accounts import plain_email
from core.support.models import Grant, Look

MOST_HOURS = 7 * 24
MOST_LIVE = 5
TEAM = "support.act_as_support"


def live() -> QuerySet[Grant]:
    return Grant.objects.filter(revoked_at=None, expires_at__gt=clock.now())


def open_to(user: User) -> QuerySet[Grant]:
    if not (user.is_active and user.is_staff):
        return Grant.objects.none()
    return live().filter(Q(agent=user) | Q(for_team=True) if user.has_perm(TEAM) else Q(agent=user))


def find(user: User, elder: Elder) -> Grant | None:
    return open_to(user).filter(elder=elder).order_by("-sees_health", "-expires_at").first()


def listed(scope: Scope) -> QuerySet[Grant]:
    _require_family(scope)
    return Grant.objects.filter(elder=scope.elder).select_related("agent", "granted_by").order_by("-created_at")


def looks(scope: Scope) -> QuerySet[Look]:
    _require_family(scope)
    return Look.objects.filter(grant__elder=scope.elder).order_by("-created_at")


@transaction.atomic
def grant(scope: Scope, hours: int, email: str = "", sees_health: bool = False) -> Grant:
    """With no email, to everyone on the support team."""
    scope, now = locked(scope, Purpose.MANAGE), clock.now()
    if not 1 <= hours <= MOST_HOURS:
        raise ValidationError({"hours": _("Choose from 1 to %(limit)d hours.") % {"limit": MOST_HOURS}})
    agent = User.objects.filter(email=plain_email(email), is_staff=True, is_active=True).first() if email else None
    if email and not agent:
        raise ValidationError({"email": _("No one who runs this Weilu has that address. Ask them for it again.")})
    if live().filter(elder=scope.elder).count() >= MOST_LIVE:
        raise ValidationError(_("Up to %(limit)d can be open at once. End one first.") % {"limit": MOST_LIVE})
    made = Grant.objects.create(
        elder=scope.elder,
        granted_by=scope.user,
        for_team=agent is None,
        agent=agent,
        sees_health=sees_health and scope.cleared_for_health,
        created_at=now,
        expires_at=now + timedelta(hours=hours),
    )
    audit.record(scope, "support.granted", made, hours=hours)
    return made


@transaction.atomic
def revoke(scope: Scope, grant_id: UUID) -> None:
    """Harmless to repeat."""
    scope = locked(scope, Purpose.MANAGE)
    if not (found := Grant.objects.filter(elder=scope.elder, pk=grant_id).first()):
        raise NotFound
    if live().filter(pk=grant_id).update(revoked_at=(now := clock.now())):
        ledger.record_change(scope.elder, found, revoked_at=now)
        audit.record(scope, "support.revoked", found)


def _require_family(scope: Scope) -> None:
    if scope.is_staff:
        raise Forbidden
