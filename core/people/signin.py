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
from core.people import second_factor
from core.people.throttle import Limit, client_address

PER_ACCOUNT = Limit("signin.account", 5, timedelta(minutes=15))
PER_ADDRESS = Limit("signin.address", 50, timedelta(minutes=15))


class ThrottledBackend(ModelBackend):
    def authenticate(
        self, request: HttpRequest | None, username: str | None = None, password: str | None = None, **kwargs: Any
    ) -> User | None:
        """Raises a ValidationError, which every sign-in form shows, with the code `throttled` or `second_factor`."""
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
            _check_second_factor(user, kwargs.get("code") or (request.POST.get("code", "") if request else ""))
            PER_ACCOUNT.forgive(email)
            from_address.delete()
        return user


def _check_second_factor(user: User, code: str) -> None:
    if not second_factor.is_on(user):
        return
    if not code:
        raise ValidationError(_("Enter the code from your authenticator app."), code="second_factor")
    if not second_factor.accepts(user, code):
        raise second_factor.wrong_code()
