"""Adding photos, saying what they show, and deleting them."""

import hashlib
from collections.abc import Collection
from datetime import timedelta
from typing import IO, Any, NamedTuple
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from core import audit, clock
from core.access import Purpose, Scope, locked, refresh_live_calls
from core.custody import ledger
from core.media import photos
from core.sources import conversations
from memory.graph import reading as graph
from stories import reading as stories
from stories.album import reading
from stories.album.models import MAX_CAPTION, MAX_WHEN, PersonPhoto, Photo, StoryPhoto
from stories.models import StoryThread

UNDO_DAYS = 30


class Added(NamedTuple):
    photo: Photo
    is_new: bool


def picture_in(file: IO[bytes] | Any) -> photos.Photo:
    return photos.clean(file, most_megabytes=photos.MAX_SCAN_MEGABYTES)


def add(
    scope: Scope,
    picture: photos.Photo,
    *,
    caption: str = "",
    when: str = "",
    story_ids: Collection[UUID] = (),
    person_ids: Collection[UUID] = (),
) -> Added:
    """A picture that is there already keeps its caption, and only joins these stories and people."""
    _check_consent(scope)
    digest = hashlib.sha256(picture.jpeg).hexdigest()
    new = Photo(elder=scope.elder, digest=digest, width=picture.width, height=picture.height)
    new.added_by = str(scope.user)[:60]
    _word(new, caption, when)
    # Storage may be slow, so the file is written before her lock is taken.
    picture.store(new.image)
    kept = None
    try:
        with transaction.atomic():
            scope = locked(scope, Purpose.EDIT)
            _check_consent(scope)
            photo = Photo.objects.filter(elder=scope.elder, digest=digest).first() or new
            if is_new := photo is new or photo.deleted_at is not None:
                photo.deleted_at, photo.caption, photo.when = None, new.caption or photo.caption, new.when or photo.when
                photo.save()
                audit.record(scope, "photo.added", photo)
            _place(scope, photo, story_ids)
            _tag(photo, _people(scope, person_ids))
        kept = photo
        return Added(photo, is_new)
    finally:
        if kept is not new:
            new.image.delete(save=False)


@transaction.atomic
def describe(
    scope: Scope,
    photo_id: UUID,
    *,
    caption: str | None = None,
    when: str | None = None,
    story_ids: Collection[UUID] | None = None,
    person_ids: Collection[UUID] | None = None,
) -> Photo:
    """What is not given stays, and so do its ties to stories and people that this viewer cannot see."""
    scope = locked(scope, Purpose.EDIT)
    photo = reading.access_photo(scope, photo_id)
    _word(photo, photo.caption if caption is None else caption, photo.when if when is None else when)
    photo.save()
    if story_ids is not None:
        reading.placings(scope).filter(photo=photo).exclude(thread__in=story_ids).delete()
        _place(scope, photo, story_ids)
    if person_ids is not None:
        chosen = _people(scope, person_ids)
        tags = reading.tags(scope, graph.people(scope))
        photo.people.filter(pk__in=[tag.pk for person, tag in tags if person not in chosen]).delete()
        _tag(photo, [one for one in chosen if not any(p == one and t.photo == photo for p, t in tags)])
    audit.record(scope, "photo.described", photo)
    return photo


@transaction.atomic
def delete(scope: Scope, photo_id: UUID) -> None:
    """It leaves every page and book at once, and can be put back for `UNDO_DAYS`."""
    scope = locked(scope, Purpose.EDIT)
    photo = reading.access_photo(scope, photo_id)
    photo.deleted_at = clock.now()
    photo.save()
    ledger.record_change(scope.elder, photo, deleted_at=photo.deleted_at)
    refresh_live_calls(scope.elder)
    audit.record(scope, "photo.deleted", photo)


@transaction.atomic
def restore(scope: Scope, photo_id: UUID) -> Photo:
    scope = locked(scope, Purpose.EDIT)
    photo = reading.access_photo(scope, photo_id, deleted=True)
    photo.deleted_at = None
    photo.save()
    ledger.record_change(scope.elder, photo, deleted_at=None)
    audit.record(scope, "photo.restored", photo)
    return photo


@transaction.atomic
def erase_deleted(scope: Scope) -> None:
    scope = locked(scope, Purpose.EDIT)
    _erase(reading.photos(scope, deleted=True))
    audit.record(scope, "photos.erased")


@transaction.atomic
def erase_expired() -> None:
    _erase(Photo.objects.filter(deleted_at__lt=clock.now() - timedelta(days=UNDO_DAYS)))


def follow_merge(kept: StoryThread, gone: StoryThread) -> None:
    there = StoryPhoto.objects.filter(thread=kept).values("photo")
    StoryPhoto.objects.filter(thread=gone).exclude(photo__in=there).update(thread=kept)


def _erase(doomed: QuerySet[Photo]) -> None:
    for photo in doomed.select_related("elder").select_for_update(of=["self"]):
        ledger.record_removal(photo.elder, photo)
        photos.discard([photo.image.name or ""])
        photo.delete()


def _check_consent(scope: Scope) -> None:
    scope.require(Purpose.EDIT)
    if not scope.sees_words:
        raise ValidationError(_("Photos need their consent to keep conversations and to share them with family."))


def _word(photo: Photo, caption: str, when: str) -> None:
    for field, text, limit in ("caption", caption, MAX_CAPTION), ("when", when, MAX_WHEN):
        if len(text := " ".join(conversations.storable(text).split())) > limit:
            raise ValidationError({field: _("Write %(limit)d characters at most.") % {"limit": limit}})
        setattr(photo, field, text)


def _place(scope: Scope, photo: Photo, story_ids: Collection[UUID]) -> None:
    threads = list(stories.threads(scope).filter(pk__in=story_ids))
    if len(threads) != len(set(story_ids)):
        raise ValidationError({"story_ids": _("One of these stories is no longer there.")})
    StoryPhoto.objects.bulk_create([StoryPhoto(photo=photo, thread=one) for one in threads], ignore_conflicts=True)


def _people(scope: Scope, person_ids: Collection[UUID]) -> list[graph.Node]:
    everyone = graph.people(scope) if person_ids else []
    if not set(person_ids) <= {word_id for person in everyone for word_id in person.words}:
        raise ValidationError({"person_ids": _("One of these people is no longer there.")})
    return [person for person in everyone if not person.words.keys().isdisjoint(person_ids)]


def _tag(photo: Photo, people: list[graph.Node]) -> None:
    """Under the word that names each best, which is the one that keeps the photo if they are parted."""
    tags = [PersonPhoto(photo=photo, kind=person.entities[0].kind, key=person.entities[0].key) for person in people]
    PersonPhoto.objects.bulk_create(tags, ignore_conflicts=True)
