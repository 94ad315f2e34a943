"""Turns every refusal, a service's or DRF's, into the one error shape."""

from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core import exceptions as django
from django.http import Http404
from django.http.multipartparser import MultiPartParserError
from django.utils.translation import gettext as _
from rest_framework import exceptions as drf
from rest_framework.response import Response

from core import errors

WHOLE_BODY = {django.NON_FIELD_ERRORS, "non_field_errors"}


class Refusal(drf.APIException):
    """One for which DRF has no class."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message, code)
        self.status_code = status


def stale(status: int) -> Refusal:
    return Refusal(status, "stale", _("This has changed since you read it. Read it again first."))


def respond(error: Exception, context: dict[str, Any]) -> Response | None:
    """None leaves a fault of ours to Django, which logs it."""
    refusal = _as_refusal(error)
    if refusal is None:
        return None
    headers = {}
    if refusal.status_code == 401:
        headers["WWW-Authenticate"] = "Bearer"
    if wait := getattr(refusal, "wait", None):
        headers["Retry-After"] = str(wait)
    return Response({"error": _described(refusal)}, refusal.status_code, headers=headers)


def _as_refusal(error: Exception) -> drf.APIException | None:
    match error:
        case drf.APIException():
            return error
        case Http404():
            return drf.NotFound()
        case django.PermissionDenied():
            return drf.PermissionDenied()
        case errors.Stale():
            return stale(409)
        case errors.Throttled():
            return drf.Throttled(error.seconds)
        case django.ValidationError(code="throttled", params={"minutes": minutes}):
            return drf.Throttled(minutes * 60)
        case django.ValidationError(code="second_factor"):
            return Refusal(401, "second_factor", error.messages[0])
        case django.ValidationError():
            return drf.ValidationError(error.message_dict if hasattr(error, "error_dict") else error.messages)
        case django.RequestDataTooBig():
            limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
            return Refusal(413, "too_large", _("The body is over %(limit)d bytes.") % {"limit": limit})
        case django.SuspiciousOperation() | django.BadRequest() | MultiPartParserError():
            return drf.ParseError()
    return None


def _described(refusal: drf.APIException) -> dict[str, Any]:
    if not isinstance(refusal, drf.ValidationError):
        return {"code": refusal.get_codes(), "message": str(refusal.detail), "fields": {}}
    fields: dict[str, list[str]] = {}
    for path, message in _flattened(refusal.detail, ()):
        fields.setdefault(".".join(path), []).append(message)
    message = " ".join(fields.pop("", [])) or _("Some fields are not valid.")
    return {"code": "invalid", "message": message, "fields": fields}


def _flattened(detail: object, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    if isinstance(detail, dict):
        for name, part in detail.items():
            yield from _flattened(part, path if name in WHOLE_BODY else (*path, str(name)))
    elif isinstance(detail, list):
        for index, part in enumerate(detail):
            yield from _flattened(part, path if isinstance(part, str) else (*path, str(index)))
    else:
        yield path, str(detail)
