import secrets

from django.db import models

from core.models import Elder, Row
from stories.models import StoryRevision


def new_token() -> str:
    """128 bits, and short enough for a QR code that prints small."""
    return secrets.token_urlsafe(16)


class VoiceLink(Row):
    """A story's public address. A revoked one stays, so that no reprint makes another unasked."""

    elder = models.ForeignKey(Elder, models.CASCADE, related_name="+")
    # The confirmed wording last handed out. Revisions follow a story into a merge, and so the link does.
    revision = models.ForeignKey(StoryRevision, models.CASCADE, related_name="+")
    # Kept as it is, not as a digest: every reprint must carry the same one.
    token = models.CharField(max_length=32, unique=True, default=new_token)
    revoked_at = models.DateTimeField(null=True)
