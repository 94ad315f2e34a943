"""A channel's keys are encrypted under SECRET_KEY, so that no dump or export of its table gives them away."""

import base64
import json
from collections.abc import Mapping

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.utils.crypto import salted_hmac


def lock(details: Mapping[str, str]) -> str:
    return _cipher().encrypt(json.dumps(dict(details)).encode()).decode()


def unlock(locked: str) -> dict[str, str] | None:
    """None if another installation locked it."""
    try:
        return dict(json.loads(_cipher().decrypt(locked.encode())))
    except InvalidToken:
        return None


def _cipher() -> Fernet:
    return Fernet(base64.urlsafe_b64encode(salted_hmac(__name__, "", settings.SECRET_KEY, algorithm="sha256").digest()))
