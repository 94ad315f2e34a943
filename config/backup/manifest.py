"""What a backup says of itself, and the names of its members in their order."""

import os
import re
from datetime import datetime
from typing import IO

from django.utils.crypto import salted_hmac
from pydantic import BaseModel, ValidationError

from config.backup import container
from config.home import SetupError

FORMAT = 1
MANIFEST = "manifest.json"
KEY = "secret_key"
MEDIA = "media/"
DATABASE = "database/"
LEDGER = "erasures.jsonl"
LARGEST_MANIFEST = 1024 * 1024
NEWER = "The backup was made by a newer Weilu. Upgrade this one first."
MAY_HOLD_A_SECRET = re.compile(r"KEY|SECRET|PASSWORD|TOKEN|URL|ENDPOINT|CHANNEL|HEADER|EXTRA|BODY|_AK|_SK")


class Header(BaseModel):
    """All that later formats promise to keep."""

    format: int


class Manifest(Header):
    made_at: datetime
    postgresql: int
    migrations: list[tuple[str, str]]
    key_fingerprint: str
    elders: int = 0
    settings: dict[str, str]
    """For the operator's eyes. A restore applies none of them."""


def head(source: IO[bytes]) -> tuple[Manifest, str]:
    """With the secret key, if the backup holds it."""
    with container.reading():
        members = container.members(source)
        name, content = next(members, ("", source))
        if name != MANIFEST:
            raise container.Damaged("it has no manifest")
        described = _read(content)
        name, content = next(members, ("", source))
        return described, content.read(1024).decode(errors="replace") if name == KEY else ""


def _read(file: IO[bytes]) -> Manifest:
    text = file.read(LARGEST_MANIFEST)
    try:
        if Header.model_validate_json(text).format > FORMAT:
            raise SetupError(NEWER)
        return Manifest.model_validate_json(text)
    except ValidationError:
        raise container.Damaged("its manifest cannot be read") from None


def fingerprint(key: str) -> str:
    return salted_hmac("weilu key fingerprint", "", key, algorithm="sha256").hexdigest()[:16]


def settings_report() -> dict[str, str]:
    ours = {name: value for name, value in sorted(os.environ.items()) if name.startswith("WEILU_") and value}
    return {name: "(set)" if MAY_HOLD_A_SECRET.search(name) else value for name, value in ours.items()}
