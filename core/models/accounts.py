"""Users, and the organisations that they belong to."""

import unicodedata
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _

from core.models.base import Row


def plain_email(typed: str) -> str:
    """One spelling for an address, whatever the keyboard did to its width and case."""
    return unicodedata.normalize("NFKC", typed).replace("。", ".").strip().lower()


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=plain_email(username or ""))

    def create_user(self, email: str, password: str | None = None, **fields: Any) -> "User":
        user = self.model(email=plain_email(email), **fields)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, email: str, password: str | None = None, **fields: Any) -> "User":
        return self.create_user(email, password, is_staff=True, is_superuser=True, **fields)


class User(Row, AbstractBaseUser, PermissionsMixin):
    """A caregiver or a member of ops staff. An elder has no account."""

    email = models.EmailField(_("email"), unique=True)
    name = models.CharField(_("name"), max_length=60)
    is_active = models.BooleanField(_("active"), default=True)
    is_staff = models.BooleanField(_("ops staff"), default=False)
    wants_weekly_letter = models.BooleanField(default=True)
    # For what is written to her outside a request. Blank falls back on the elder's.
    language = models.CharField(max_length=10, blank=True)

    objects: ClassVar[UserManager] = UserManager()
    USERNAME_FIELD = EMAIL_FIELD = "email"

    class Meta:
        constraints = [models.UniqueConstraint(Lower("email"), name="user_email_in_any_case")]

    def __str__(self) -> str:
        return self.name or self.email


class ApiToken(Row):
    user = models.ForeignKey(User, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=60)
    digest = models.CharField(max_length=64, unique=True)
    # Derived from the password that the user had then, so that a new password ends the token.
    password_stamp = models.CharField(max_length=64)


class Organisation(Row):
    class Kind(models.TextChoices):
        HOUSEHOLD = "household", _("Household")
        CARE_HOME = "care_home", _("Care home")

    name = models.CharField(_("name"), max_length=100)
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.HOUSEHOLD)
    # A replay's: it runs its own jobs on its own clock, and is deleted afterwards.
    throwaway = models.BooleanField(default=False)
    # Set by `core.usage.quotas`, to the end of the month.
    over_quota_until = models.DateTimeField(null=True, editable=False)

    def __str__(self) -> str:
        return self.name


class Ward(Row):
    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="wards")
    name = models.CharField(_("name"), max_length=60)

    def __str__(self) -> str:
        return self.name


class Membership(Row):
    """Belonging lets a user enrol an elder. Seeing one takes an Access."""

    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    is_owner = models.BooleanField(default=False)
    # Where they work as care staff.
    wards = models.ManyToManyField(Ward, related_name="staff")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["organisation", "user"], name="one_membership")]
