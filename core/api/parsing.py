"""Reads a JSON body, refusing what PostgreSQL could not store or Python could not walk."""

import re
from collections.abc import Mapping
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser
from rest_framework.utils import json

MAX_DEPTH = 16
UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class JsonObjectParser(BaseParser):
    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> dict[str, Any]:
        raw = stream.read(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)
        if len(raw) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
            raise RequestDataTooBig
        try:
            body = json.loads(raw.decode("utf-8-sig"))
        except RecursionError:
            raise _too_deep() from None
        except ValueError:
            raise ParseError(_("The body is not valid JSON in UTF-8.")) from None
        if not isinstance(body, dict):
            raise ParseError(_("The body must be a JSON object."))
        _check(body, depth=1)
        return body


def _check(value: object, depth: int) -> None:
    if isinstance(value, str) and UNSTORABLE.search(value):
        raise ParseError(_("Text may hold neither NUL nor half of a surrogate pair."))
    if isinstance(value, dict | list):
        if depth > MAX_DEPTH:
            raise _too_deep()
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            _check(part, depth + 1)


def _too_deep() -> ParseError:
    return ParseError(_("The body is nested more than %(limit)d deep.") % {"limit": MAX_DEPTH})
