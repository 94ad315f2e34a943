"""The album's part in export, erasure and retraction."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet

from core.access import Scope
from core.models import Elder, Span
from memory.graph import reading as graph
from memory.graph.models import Entity, Evidence, Mend
from providers.text import fold
from stories.album import reading
from stories.album.models import PersonPhoto


def export(scope: Scope) -> dict[str, Any]:
    return {
        "album": [
            {
                **{name: getattr(one.photo, name) for name in ("id", "caption", "when", "added_by")},
                "story_ids": [thread.pk for thread in one.stories],
                "people": [person.name for person in one.people],
            }
            for one in reading.described(scope, reading.photos(scope))
        ]
    }


def portable_tags(scope: Scope) -> QuerySet[PersonPhoto]:
    """A key is a word of hers, so none travels that the viewer could not read."""
    return PersonPhoto.objects.filter(pk__in=[tag.pk for _person, tag in reading.tags(scope, graph.people(scope))])


def erase(elder: Elder) -> None:
    """The pictures are the family's, and stay until they are deleted or she is removed. The names were her words."""
    PersonPhoto.objects.filter(photo__elder=elder).delete()


def rebuild(elder: Elder, retracted: Sequence[Span]) -> None:
    """A name goes with its last mention; the photo stays. This runs before the graph's keeper removes the mentions."""
    mentions = Evidence.objects.filter(elder=elder)
    touched = Entity.objects.filter(pk__in=mentions.filter(spans__in=retracted).values("edge__entity"))
    for entity in touched.exclude(pk__in=mentions.exclude(spans__in=retracted).values("edge__entity")):
        earlier = [fold(mend.wrong) for mend in Mend.objects.filter(elder=elder) if fold(mend.right) == entity.key]
        PersonPhoto.objects.filter(photo__elder=elder, kind=entity.kind, key__in=[entity.key, *earlier]).delete()
