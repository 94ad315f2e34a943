"""The two ways in: a bearer token, or the portal's session with its CSRF token."""

from django.utils.translation import gettext as _
from rest_framework import authentication, exceptions
from rest_framework.request import Request

from core.models import User
from core.people import api_tokens


class BearerAuthentication(authentication.BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, None] | None:
        scheme, _space, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        if user := api_tokens.holder(secret.strip()):
            return user, None
        raise exceptions.AuthenticationFailed(_("This token is unknown or has ended. Make a new one."))


class SessionAuthentication(authentication.SessionAuthentication):
    def enforce_csrf(self, request: Request) -> None:
        # Given DRF's wrapper, the check would parse the body before anyone has asked whose elder this is.
        try:
            super().enforce_csrf(request._request)  # type: ignore[arg-type]
        except exceptions.PermissionDenied as error:
            raise exceptions.PermissionDenied(str(error.detail), "csrf_failed") from None
