"""Her voice, turn by turn."""

from collections.abc import Callable
from uuid import UUID

from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import QuerySet

from core.access import Scope, locked
from core.errors import NotFound
from core.media import files
from core.models import Elder, Recording, Turn
from core.sources import overlays

OGG_OPUS = "audio/ogg; codecs=opus"

on_erase_all: list[Callable[[Elder], None]] = []
"""Each erases sound of hers that is not a turn's yet."""


def keep(scope: Scope, turn: Turn, ogg_opus: bytes, duration_ms: int, *, start_ms: int = 0) -> None:
    """Call it outside any transaction: storage may be slow, and her words are saved already.

    The file holds this turn and nothing else. `start_ms` is its place in the imported recording that it was cut from.
    """
    if not scope.hears_voice:
        return
    recording = Recording(conversation_id=turn.conversation_id, content_type=OGG_OPUS)
    recording.file.save(f"{recording.pk}.opus", ContentFile(ogg_opus), save=False)
    kept = False
    try:
        with transaction.atomic():
            still_there = Turn.objects.filter(pk=turn.pk, erasures=0)
            if locked(scope, scope.purpose).hears_voice and still_there.exists():
                recording.save()
                place = {"audio_start_ms": start_ms, "audio_end_ms": start_ms + duration_ms}
                kept = bool(still_there.update(recording=recording, **place))
    finally:
        if not kept:
            recording.file.delete(save=False)


def access_recording(scope: Scope, turn_id: UUID) -> Recording:
    turn = scope.turns().select_related("recording").filter(pk=turn_id).first()
    if turn and turn.recording and scope.hears_voice and overlays.audible(turn):
        return turn.recording
    raise NotFound


def delete(doomed: QuerySet[Recording]) -> None:
    files.discard(doomed.values_list("file", flat=True))
    doomed.delete()
