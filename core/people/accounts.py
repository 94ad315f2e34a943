"""Making accounts and organisations."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from core.errors import Forbidden, NotFound
from core.models import AuditEvent, Membership, Organisation, User
from core.models.accounts import plain_email
from core.people import invitations
from core.people.throttle import Limit

NEW_ORGANISATIONS = Limit("new organisation", 20, timedelta(days=1))


def signup_is_open() -> bool:
    """An operator who closes sign-up still needs a first account from which to invite."""
    return settings.OPEN_SIGNUP or not Membership.objects.exists()


@transaction.atomic
def sign_up(
    *, email: str, name: str, password: str, organisation_name: str = "", kind: str = Organisation.Kind.HOUSEHOLD
) -> User:
    if not signup_is_open():
        raise Forbidden
    user = _create_user(email, name, password)
    create_organisation(user, name=organisation_name or name, kind=kind)
    return user


@transaction.atomic
def sign_up_invited(*, email: str, name: str, password: str, invitation_token: str) -> User:
    user = _create_user(email, name, password)
    invitations.accept(user, invitation_token)
    return user


@transaction.atomic
def create_organisation(user: User, *, name: str, kind: str) -> Organisation:
    if not signup_is_open():
        raise Forbidden
    organisation = Organisation(name=name, kind=kind)
    organisation.full_clean()
    NEW_ORGANISATIONS.spend(user.pk)
    organisation.save()
    Membership.objects.create(organisation=organisation, user=user, is_owner=True)
    AuditEvent.objects.create(organisation=organisation, actor=user, action="organisation.created")
    return organisation


@transaction.atomic
def discard_throwaways(organisations: QuerySet[Organisation]) -> None:
    throwaways = organisations.filter(throwaway=True)
    User.objects.filter(memberships__organisation__in=throwaways).delete()
    throwaways.delete()


def memberships(user: User) -> QuerySet[Membership]:
    return user.memberships.select_related("organisation").order_by("created_at")


def access_membership(user: User, organisation_id: object) -> Membership:
    if membership := memberships(user).filter(organisation_id=str(organisation_id)).first():
        return membership
    raise NotFound


def _create_user(email: str, name: str, password: str) -> User:
    user = User(email=plain_email(email), name=name.strip())
    user.clean_fields(exclude=["password"])
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise ValidationError({"password": error.messages}) from None
    try:
        with transaction.atomic():
            return User.objects.create_user(user.email, password, name=user.name, language=get_language() or "")
    except IntegrityError:
        raise ValidationError({"email": _("There is already an account with this email.")}) from None
