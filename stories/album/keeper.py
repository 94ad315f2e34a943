"""The album's part in export, erasure and retraction."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet

from core.access import Scope
from core.models import Elder, Span
from memory.graph import reading as graph
from memory.graph.models import Entity, Evidence, Mend
from providers.text import fold
from stories.album import keeping, reading
from stories.album.models import PersonPhoto, Photo


def export(scope: Scope) -> dict[str, Any]:
    story_ids, names = defaultdict(list), defaultdict(list)
    for placing in reading.placings(scope).order_by("created_at"):
        story_ids[placing.photo_id].append(placing.thread_id)
    for person, tag in reading.tags(scope, graph.people(scope)):
        names[tag.photo_id].append(person.name)
    rows = reading.photos(scope).values("id", "caption", "when", "added_by")
    return {"album": [{**row, "story_ids": story_ids[row["id"]], "people": names[row["id"]]} for row in rows]}


def portable_tags(scope: Scope) -> QuerySet[PersonPhoto]:
    """A key is a word of hers, so none travels that the viewer could not read."""
    return PersonPhoto.objects.filter(pk__in=[tag.pk for _person, tag in reading.tags(scope, graph.people(scope))])


def erase(elder: Elder) -> None:
    keeping.erase(Photo.objects.filter(elder=elder))


def rebuild(elder: Elder, retracted: Sequence[Span]) -> None:
    """A name goes with its last mention; the photo stays. This runs before the graph's keeper removes the mentions."""
    mentions = Evidence.objects.filter(elder=elder)
    touched = Entity.objects.filter(pk__in=mentions.filter(spans__in=retracted).values("edge__entity"))
    for entity in touched.exclude(pk__in=mentions.exclude(spans__in=retracted).values("edge__entity")):
        earlier = [fold(mend.wrong) for mend in Mend.objects.filter(elder=elder) if fold(mend.right) == entity.key]
        PersonPhoto.objects.filter(photo__elder=elder, kind=entity.kind, key__in=[entity.key, *earlier]).delete()
