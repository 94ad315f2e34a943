"""What the family can change about the book. Positions count from 1, among what is printed."""

from typing import Any, TypeVar
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from core import audit
from core.access import Purpose, Scope, locked
from core.errors import Forbidden
from core.models import Row
from core.sources import conversations
from stories.books.models import Entry
from stories.books.plan import Plan, confirmed, plan, printable_photos

T = TypeVar("T")


def may_make(scope: Scope) -> bool:
    """Her death ends editing, but a book changes none of her words, and is never more wanted."""
    return scope.sees_words and (scope.may_edit or scope.may_manage)


def as_maker(scope: Scope) -> Scope:
    if not may_make(scope):
        raise Forbidden
    return scope


def settle(scope: Scope) -> tuple[Scope, Plan]:
    """Locks her, and pins the wording of every story that has none pinned. Call it in a transaction."""
    scope = as_maker(locked(scope, Purpose.VIEW))
    found = plan(scope)
    for placed in found.stories + found.left_out:
        if placed.entry.revision_id != placed.revision.pk:
            placed.entry.revision = placed.revision
            placed.entry.save()
    return scope, found


@transaction.atomic
def describe(scope: Scope, **details: Any) -> None:
    """Any of `Book`'s fields, with `cover_id` for the photo. Empty restores what Weilu proposes."""
    scope, found = settle(scope)
    if details.get("cover_id") and not printable_photos(scope).filter(pk=details["cover_id"]).exists():
        raise ValidationError({"cover_id": _("Choose one of the photos in their album.")})
    for name, value in details.items():
        setattr(found.book, name, conversations.storable(value) if isinstance(value, str) else value)
    _save(found.book)
    audit.record(scope, "book.arranged")


@transaction.atomic
def change_chapter(scope: Scope, stage: str, *, title: str | None = None, position: int | None = None) -> None:
    scope, found = settle(scope)
    part = found.part(stage)
    if title is not None:
        part.chapter.title = conversations.storable(title)
        _save(part.chapter)
    if position is not None:
        # An empty chapter keeps its slot, so that its first story lands where that time of life belongs.
        moved = iter(_with(found.chapters, part, position))
        for at, slot in enumerate(found.parts):
            chapter = (next(moved) if slot.stories or slot is part else slot).chapter
            chapter.position = at
            chapter.save()
    audit.record(scope, "book.arranged")


@transaction.atomic
def change_story(
    scope: Scope,
    thread_id: UUID,
    *,
    stage: str | None = None,
    position: int | None = None,
    left_out: bool | None = None,
    polished: bool | None = None,
    revision: int | None = None,
) -> None:
    """`revision` is the number of a confirmed one, to pin."""
    scope, found = settle(scope)
    placed = found.story(thread_id)
    entry = placed.entry
    if revision is not None:
        entry.revision = confirmed(scope).filter(thread=placed.thread, number=revision).first()
        if entry.revision is None:
            raise ValidationError({"revision": _("Only a confirmed version can go in the book.")})
    entry.left_out = entry.left_out if left_out is None else left_out
    entry.polished = entry.polished if polished is None else polished
    if stage is not None and stage != placed.stage:
        entry.stage, entry.position = stage, None
    _save(entry)
    if position is not None:
        entries = _with([one.entry for one in found.part(placed.stage).stories], entry, position)
        for at, one in enumerate(entries):
            one.position = at
        Entry.objects.bulk_update(entries, ["position"])
    audit.record(scope, "book.arranged")


def _with(items: list[T], moved: T, position: int) -> list[T]:
    others = [item for item in items if item is not moved]
    others.insert(max(position - 1, 0), moved)
    return others


def _save(row: Row) -> None:
    row.clean_fields(exclude=[field.name for field in row._meta.fields if field.null])
    row.save()
