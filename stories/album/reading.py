"""Which photos a viewer has, and which stories and people they show."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from uuid import UUID

from django.db.models import QuerySet

from core.access import Scope
from core.errors import NotFound
from memory.graph import reading as graph
from memory.graph import renaming
from memory.graph.reading import Node
from providers.text import fold
from stories import reading as stories
from stories.album.models import PersonPhoto, Photo, StoryPhoto
from stories.models import StoryThread


@dataclass
class Described:
    photo: Photo
    stories: list[StoryThread] = field(default_factory=list)
    people: list[Node] = field(default_factory=list)


def photos(scope: Scope, *, deleted: bool = False) -> QuerySet[Photo]:
    """Oldest first. They are shown to whoever may read her stories."""
    found = Photo.objects.filter(elder=scope.elder, deleted_at__isnull=not deleted).order_by("created_at", "pk")
    return found if scope.sees_words else found.none()


def access_photo(scope: Scope, photo_id: UUID, *, deleted: bool = False) -> Photo:
    if photo := photos(scope, deleted=deleted).filter(pk=photo_id).first():
        return photo
    raise NotFound


def placings(scope: Scope) -> QuerySet[StoryPhoto]:
    """None tells of a story that is sealed or withheld."""
    return StoryPhoto.objects.filter(photo__in=photos(scope), thread__in=stories.threads(scope))


def by_story(scope: Scope, thread_ids: Iterable[UUID]) -> dict[UUID, list[Photo]]:
    """By thread id, in the order attached. A story with none gives an empty list."""
    found = defaultdict(list)
    for placing in placings(scope).filter(thread__in=list(thread_ids)).select_related("photo").order_by("created_at"):
        found[placing.thread_id].append(placing.photo)
    return found


def loose(scope: Scope) -> QuerySet[Photo]:
    """Those of no story at all, not even of one that is hidden."""
    return photos(scope).filter(stories=None)


def tags(scope: Scope, people: Iterable[Node]) -> list[tuple[Node, PersonPhoto]]:
    """Any of a person's words finds them, as does the spelling from before their name was mended."""
    named = {(entity.kind, entity.key): person for person in people for entity in person.entities}
    mended = {fold(mend.wrong): fold(mend.right) for mend in renaming.mends(scope)}
    rows = PersonPhoto.objects.filter(photo__in=photos(scope)).select_related("photo").order_by("created_at")
    return [(person, tag) for tag in rows if (person := named.get((tag.kind, mended.get(tag.key, tag.key))))]


def by_person(scope: Scope, people: Iterable[Node]) -> dict[UUID, list[Photo]]:
    """By `Node.id`. A person with none gives an empty list."""
    found: dict[UUID, list[Photo]] = defaultdict(list)
    for person, tag in tags(scope, people):
        if tag.photo not in found[person.id]:
            found[person.id].append(tag.photo)
    return found


def described(scope: Scope, wanted: Iterable[Photo], people: list[graph.Node] | None = None) -> list[Described]:
    """`people` saves asking the graph for them again."""
    found = {photo.pk: Described(photo) for photo in wanted}
    for placing in placings(scope).filter(photo__in=found).select_related("thread").order_by("created_at"):
        found[placing.photo_id].stories.append(placing.thread)
    for person, tag in tags(scope, graph.people(scope) if people is None else people):
        if tag.photo_id in found and person not in found[tag.photo_id].people:
            found[tag.photo_id].people.append(person)
    return list(found.values())
