"""Photos on the pages of stories and people, whose views know nothing of the album."""

from typing import Any

from django import template

from core.access import Scope
from memory.graph.reading import Node
from stories.album import reading
from stories.models import StoryThread

register = template.Library()


@register.inclusion_tag("portal/album/strip.html")
def story_photos(scope: Scope, thread: StoryThread) -> dict[str, Any]:
    return {"scope": scope, "photos": reading.by_story(scope, [thread.pk])[thread.pk], "to": f"story={thread.pk}"}


@register.inclusion_tag("portal/album/strip.html")
def person_photos(scope: Scope, person: Node) -> dict[str, Any]:
    return {"scope": scope, "photos": reading.by_person(scope, [person])[person.id], "to": f"person={person.id}"}
