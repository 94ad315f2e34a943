"""Handing a file of the book to a browser or a program."""

import re

from django.http import FileResponse, HttpRequest

from core.access import Scope
from core.archive.serving import attachment
from core.errors import NotFound
from stories.books import editions
from stories.books.formats import CONTENT_TYPES
from stories.books.plan import plan


def respond(request: HttpRequest, scope: Scope, file_format: str) -> FileResponse:
    stored = editions.file(scope, file_format)
    name = re.sub(r"[\W_]+", " ", plan(scope).title).strip() or "book"
    try:
        response = attachment(request, stored.storage.open(str(stored.name)), f"{name}.{file_format}")
    except FileNotFoundError:
        raise NotFound from None
    response["Content-Type"] = CONTENT_TYPES[file_format]
    return response
