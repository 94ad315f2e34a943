"""How large a request may be. It is judged from its headers, before anyone is known to be signed in."""

from datetime import timedelta

from django.conf import settings
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.http.cookie import parse_cookie

MEGABYTE = 1024 * 1024
WITH_FILES = 32 * MEGABYTE
"""Well above a photo's own limit, so that one which is too large gets its form's message."""
WITH_A_TICKET = 512 * MEGABYTE
"""Daphne holds a body in memory."""
TICKET_LIFE = timedelta(hours=6)
_TICKET = "weilu_upload"


def limit(content_type: bytes, cookies: bytes) -> int:
    if not content_type.lower().startswith(b"multipart/form-data"):
        return int(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    try:
        _signer().unsign(parse_cookie(cookies.decode("latin-1")).get(_TICKET, ""), TICKET_LIFE)
    except signing.BadSignature:
        return WITH_FILES
    return WITH_A_TICKET


def with_ticket(request: HttpRequest, page: HttpResponse) -> HttpResponse:
    """Lets the form on this page post a large file."""
    page.set_cookie(_TICKET, _signer().sign("upload"), TICKET_LIFE, path=request.path, httponly=True, samesite="Strict")
    return page


def _signer() -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=_TICKET)
