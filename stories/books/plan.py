"""What the book would hold now: her confirmed stories by stage of life, under whatever the family has arranged."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import translation
from django.utils.translation import gettext as _

from core.access import Scope
from core.errors import NotFound
from stories import reading
from stories.album import reading as album
from stories.album.models import Photo
from stories.books.models import STAGES, UNPLACED, Book, Chapter, Entry
from stories.life import dating
from stories.models import PolishedSentence, StoryRevision, StorySentence, StoryThread

LAST = 10**6


@dataclass(frozen=True)
class Placed:
    entry: Entry
    """Unsaved until the book is first arranged or made."""
    thread: StoryThread
    revision: StoryRevision
    newest: StoryRevision
    """The newest that is confirmed."""
    when: dating.When | None
    has_polished: bool

    @property
    def stage(self) -> str:
        return self.entry.stage or self.stage_in_life

    @cached_property
    def stage_in_life(self) -> str:
        return self.thread.placed_in or (self.when.stage if self.when else "") or UNPLACED

    @property
    def has_newer(self) -> bool:
        return self.newest != self.revision

    @property
    def has_unconfirmed(self) -> bool:
        return self.thread.latest_id != self.newest.pk

    @property
    def is_polished(self) -> bool:
        return self.entry.polished and self.has_polished

    @property
    def order_in_life(self) -> tuple[int, int]:
        if self.when is None:
            return 2, 0
        return (0, self.when.age) if self.when.age is not None else (1, self.when.year or 0)


@dataclass(frozen=True)
class Part:
    chapter: Chapter
    title: str
    stories: list[Placed]


@dataclass(frozen=True)
class Plan:
    book: Book
    title: str
    script: str
    parts: list[Part]
    """Every stage, in the book's order. Those with no story are not printed."""
    left_out: list[Placed]
    unconfirmed: int
    """How many stories stay out because no one has confirmed them."""

    @property
    def chapters(self) -> list[Part]:
        return [part for part in self.parts if part.stories]

    @property
    def stories(self) -> list[Placed]:
        return [placed for part in self.parts for placed in part.stories]

    def part(self, stage: str) -> Part:
        if found := next((part for part in self.parts if part.chapter.stage == stage), None):
            return found
        raise NotFound

    def story(self, thread_id: UUID) -> Placed:
        if found := next((one for one in self.stories + self.left_out if one.thread.pk == thread_id), None):
            return found
        raise NotFound


def confirmed(scope: Scope) -> QuerySet[StoryRevision]:
    standing = reading.standing(scope).order_by().values("pk")
    return StoryRevision.objects.filter(thread__in=standing, status=StoryRevision.Status.CONFIRMED).order_by("number")


def printable_photos(scope: Scope) -> QuerySet[Photo]:
    """A photo that belongs only to a hidden story would give that story away."""
    return album.photos(scope).filter(Q(pk__in=album.placings(scope).values("photo")) | Q(pk__in=album.loose(scope)))


def books(scope: Scope) -> QuerySet[Book]:
    found = Book.objects.filter(elder=scope.elder)
    return found if scope.sees_words else found.none()


def chapters(scope: Scope) -> QuerySet[Chapter]:
    found = Chapter.objects.filter(elder=scope.elder)
    return found if scope.sees_words else found.none()


def plan(scope: Scope) -> Plan:
    elder = scope.elder
    book = books(scope).first() or Book(elder=elder)
    stored = {chapter.stage: chapter for chapter in chapters(scope)}
    standing = reading.standing(scope).select_related(None)
    threads = list(standing.filter(pk__in=confirmed(scope).values("thread")).order_by("created_at", "pk"))
    placed = sorted(_placed(scope, threads), key=lambda one: (_rank(one.entry.position), one.order_in_life))
    script, parts = book.script or elder.script, list[Part]()
    with translation.override(script.lower()):
        title = book.title or _("The Stories of %(name)s") % {"name": elder.name}
        for stage, label in STAGES:
            chapter = stored.get(stage) or Chapter(elder=elder, stage=stage)
            stories = [one for one in placed if one.stage == stage and not one.entry.left_out]
            is_all = stage == UNPLACED and not any(part.stories for part in parts)
            parts.append(Part(chapter, chapter.title or (_("Days gone by") if is_all else str(label)), stories))
    parts.sort(key=lambda part: _rank(part.chapter.position))
    left_out = [one for one in placed if one.entry.left_out]
    return Plan(book, title, script, parts, left_out, standing.count() - len(placed))


def _placed(scope: Scope, threads: list[StoryThread]) -> Iterator[Placed]:
    wordings = confirmed(scope)
    texts: dict[UUID, list[str]] = defaultdict(list)
    sentences = reading.readable(scope, StorySentence).filter(revision__in=wordings)
    for revision_id, text in sentences.values_list("revision_id", "text"):
        texts[revision_id].append(text)
    smoothed = reading.readable(scope, PolishedSentence).filter(revision__in=wordings)
    polished = set(smoothed.values_list("revision_id", flat=True))
    printable: dict[UUID, list[StoryRevision]] = defaultdict(list)
    for revision in wordings:
        if texts[revision.pk]:
            printable[revision.thread_id].append(revision)
    bases = dict(StoryRevision.objects.filter(thread__elder=scope.elder).values_list("pk", "based_on"))
    entries = {entry.thread_id: entry for entry in Entry.objects.filter(elder=scope.elder)}
    for thread in threads:
        if revisions := printable[thread.pk]:
            entry = entries.get(thread.pk) or Entry(elder=scope.elder, thread=thread)
            # A merge brings in another story's revisions, with higher numbers. They are no newer wording of this one.
            own = set(_lineage(thread.latest_id, bases))
            newest = max(revisions, key=lambda one: (one.pk in own, one.number))
            pinned = next((one for one in revisions if one.pk == entry.revision_id), newest)
            when = dating.first_when(texts[pinned.pk], thread.last_discussed_at, scope.elder)
            yield Placed(entry, thread, pinned, newest, when, pinned.pk in polished)


def _lineage(revision_id: UUID | None, bases: Mapping[UUID, UUID | None]) -> Iterator[UUID]:
    while revision_id:
        yield revision_id
        revision_id = bases.get(revision_id)


def _rank(position: int | None) -> int:
    return LAST if position is None else position
