"""Unfinished uploads' and recordings' part in erasure. Passages go with their import."""

from collections.abc import Sequence
from typing import Any

from companion.imports.audio import uploading
from companion.imports.audio.models import Passage, Upload
from core.access import Scope
from core.models import Elder, Span


def export(scope: Scope) -> dict[str, Any]:
    return {}


def erase(elder: Elder) -> None:
    uploading.discard(Upload.objects.filter(elder=elder))


def rebuild(elder: Elder, retracted: Sequence[Span]) -> None:
    """Nothing here cites her words."""


def erase_sound(elder: Elder) -> None:
    """What has not been recognised yet is all that there is of its words, and stays."""
    Passage.objects.filter(source__elder=elder, heard=True).update(sound=b"", lead=b"", timbre=b"")
