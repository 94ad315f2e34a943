"""Keeping keys out of what ops staff write, which is kept for good and shown to all of them."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

SHORTEST_SECRET = 12
_SECRET_NAME = re.compile(r"^WEILU_KEY_|(KEY|SECRET|TOKEN|PASSWORD)$")
_KEY_SHAPES = re.compile(
    r"(?<![A-Za-z0-9])(?:"
    r"(?:sk|gsk|xai|hf|ghp|ark)[-_](?=[\w-]{0,200}\d)[\w-]{16}"
    r"|AIza[\w-]{30}|AK(?:IA|LT)[A-Za-z0-9]{16}|eyJ[\w-]{10,200}\.eyJ"
    r"|[Bb]earer (?=[\w.-]{0,200}\d)[\w.-]{16}"
    r")|://[^/\s:@]{0,100}:[^/\s@]{1,200}@",
    re.ASCII,
)


def holds_secret(text: str) -> bool:
    """By the shapes that vendors give their keys, and by the values that this server holds."""
    return bool(_KEY_SHAPES.search(text)) or any(len(held) >= SHORTEST_SECRET and held in text for held in _held())


def refuse_secrets(text: str) -> None:
    if holds_secret(text):
        raise ValidationError(_("This seems to hold a key or a password. Keep it in the server's environment."))
    if "\x00" in text or any("\ud800" <= character <= "\udfff" for character in text):
        raise ValidationError(_("This holds characters that cannot be stored."))


def _held() -> Iterator[str]:
    yield str(settings.SECRET_KEY)
    for name, value in os.environ.items():
        if _SECRET_NAME.search(name):
            yield value.strip()
        elif name.endswith("_URL"):
            with suppress(ValueError):
                yield urlsplit(value).password or ""
