"""A caregiver says which passages are hers, before anything is made of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

import numpy as np
from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.db.models.functions import Length
from django.utils.translation import gettext as _

from companion.calling import intake
from companion.grounding.secrets import find_secrets
from companion.imports import life, originals
from companion.imports.audio import joining
from companion.imports.audio.models import Passage
from companion.imports.audio.sound import packets, timbre
from companion.imports.models import Import
from core.access import Purpose, Scope
from core.errors import NotFound, Stale
from core.models import Recording
from core.sources import overlays, recordings


@dataclass(frozen=True)
class Shown:
    id: UUID
    start_ms: int
    end_ms: int
    text: str
    doubtful: bool
    audible: bool
    hers: bool | None


def access_recording(scope: Scope, import_id: UUID) -> Import:
    scope.require(Purpose.EDIT)
    source = life.access_import(scope, import_id)
    if source.kind != originals.RECORDING:
        raise NotFound
    return source


def passages(source: Import) -> QuerySet[Passage]:
    """Only while it waits for a caregiver. After that its words are read as turns, under their marks."""
    rows = source.passages.exclude(text="").defer("sound", "lead").annotate(sound_bytes=Length("sound"))
    return rows if source.state == Import.State.PREVIEWED else rows.none()


def counts(source: Import) -> dict[str, int]:
    worded = ~Q(text="")
    return source.passages.aggregate(
        total=Count("pk", filter=worded),
        her=Count("pk", filter=Q(hers=True)),
        others=Count("pk", filter=Q(hers=False)),
        unmarked=Count("pk", filter=worded & Q(hers=None)),
        unclear=Count("pk", filter=~worded),
    )


def first_unmarked(source: Import) -> int:
    """Its place among the passages, or 0 if all are marked."""
    marks = list(passages(source).values_list("hers", flat=True))
    return marks.index(None) if None in marks else 0


def shown(scope: Scope, source: Import, run: Sequence[Passage]) -> list[Shown]:
    """For consecutive rows of `passages`. A secret is masked, and its passage is not played."""
    if not run:
        return []
    texts = passages(source).values_list("text", flat=True)
    before = list(texts.filter(start_ms__lt=run[0].start_ms).reverse()[: intake.SECRET_REACH])[::-1]
    listed = []
    for passage in run:
        secrets = find_secrets(passage.text, before=" ".join(before[-intake.SECRET_REACH :]))
        before.append(passage.text)
        text = overlays.dotted(overlays.blank(passage.text, secrets))
        audible = scope.hears_voice and bool(vars(passage)["sound_bytes"]) and not secrets
        listed.append(
            Shown(passage.pk, passage.start_ms, passage.end_ms, text, passage.doubtful, audible, passage.hers)
        )
    return listed


def suggestions(source: Import, run: Sequence[Passage]) -> dict[UUID, bool]:
    """For unmarked passages that sound clearly like those marked so far. None counts until a caregiver saves it."""
    marked = list(passages(source).exclude(hers=None).exclude(timbre=b"").values_list("timbre", "hers"))
    asked = [passage for passage in run if passage.hers is None and passage.timbre]
    if not (marked and asked):
        return {}
    guesses = timbre.guess(
        np.array([np.frombuffer(described, np.float32) for described, _hers in marked]),
        np.array([hers for _described, hers in marked]),
        np.array([np.frombuffer(passage.timbre, np.float32) for passage in asked]),
    )
    return {passage.pk: guess for passage, guess in zip(asked, guesses, strict=True) if guess is not None}


def sound(scope: Scope, source: Import, passage_id: UUID) -> Recording:
    """Unsaved, for `core.media.playback`."""
    found = list(passages(source).filter(pk=passage_id))
    if not (found and shown(scope, source, found)[0].audible):
        raise NotFound
    ogg = packets.to_ogg([bytes(found[0].sound)])
    return Recording(file=ContentFile(ogg, "passage.opus"), content_type=recordings.OGG_OPUS)


@transaction.atomic
def mark(scope: Scope, import_id: UUID, hers: Mapping[UUID, bool]) -> None:
    source = _waiting(scope, import_id)
    rows = passages(source).filter(pk__in=list(hers))
    if rows.count() < len(hers):
        raise NotFound
    for answer in (True, False):
        rows.filter(pk__in=[pk for pk, given in hers.items() if given is answer]).update(hers=answer)


@transaction.atomic
def confirm(scope: Scope, import_id: UUID, recorded_at: datetime | None, *, alone: bool) -> Import:
    """`alone` says that no one else speaks in it."""
    source = _waiting(scope, import_id)
    if alone and source.passages.filter(hers=False).exists():
        raise ValidationError(_("Some passages have been marked as someone else's. Look them over first."))
    if alone:
        source.passages.update(hers=None)
    elif not source.passages.filter(hers=True).exists():
        raise ValidationError(_("Mark at least one passage as the elder's."))
    return life.confirm(scope, import_id, [joining.HERS], recorded_at)


def _waiting(scope: Scope, import_id: UUID) -> Import:
    source = access_recording(life.writing(scope), import_id)
    if source.state != Import.State.PREVIEWED:
        raise Stale
    return source
