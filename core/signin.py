"""The one password check, for the portal, the API and the admin."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.translation import gettext as _

from core.errors import Throttled
from core.models import User
from core.models.accounts import plain_email
from core.throttle import Limit, client_address

PER_ACCOUNT = Limit("signin.account", 5, timedelta(minutes=15))
PER_ADDRESS = Limit("signin.address", 50, timedelta(minutes=15))


class ThrottledBackend(ModelBackend):
    def authenticate(
        self, request: HttpRequest | None, username: str | None = None, password: str | None = None, **kwargs: Any
    ) -> User | None:
        """Too many tries raise a ValidationError with the code `throttled`, which every sign-in form shows."""
        email = plain_email(username or kwargs.get("email", ""))
        try:
            from_address = PER_ADDRESS.spend(client_address(request) if request else "")
            PER_ACCOUNT.spend(email)
        except Throttled as error:
            raise ValidationError(
                _("Too many tries. Please wait %(minutes)d min, or reset your password."),
                code="throttled",
                params={"minutes": error.seconds // 60 + 1},
            ) from None
        user = super().authenticate(request, username=email, password=password)
        if user:
            PER_ACCOUNT.forgive(email)
            from_address.delete()
        return user
