"""Lets an open page tell that it was made for another elder, or for settings that have since changed."""

import hashlib

from core.models import Elder


def binding(elder: Elder) -> str:
    return hashlib.sha256(f"{elder.pk} {elder.script} {elder.dialect} {elder.hold_to_talk}".encode()).hexdigest()[:16]
