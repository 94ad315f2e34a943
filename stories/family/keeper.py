"""The family archive's part in export, erasure and retraction."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from core.access import Scope
from core.media import photos
from core.models import Elder, Span
from memory.ranking.terms import keywords
from stories.family import additions
from stories.family.models import Addition
from stories.models import StorySentence, StoryThread


def export(scope: Scope) -> dict[str, Any]:
    fields = ("id", "thread_id", "kind", "text", "author_name", "created_at")
    return {"additions": list(additions.visible(scope).values(*fields))}


def erase(elder: Elder) -> None:
    additions.delete(Addition.objects.filter(elder=elder))


def rebuild(elder: Elder, retracted: Sequence[Span]) -> None:
    """Words go if they repeat one that only the retracted words gave the story. A photo goes only with its story."""
    told = StorySentence.objects.filter(elder=elder, spans__in=retracted)
    for thread in StoryThread.objects.filter(revisions__sentences__in=told, additions__isnull=False).distinct():
        left = StorySentence.objects.filter(revision__thread=thread).exclude(spans__in=retracted)
        lost = _keywords(told.filter(revision__thread=thread)) - _keywords(left)
        beside = list(thread.additions.all())
        repeating = Addition.objects.filter(pk__in=[one.pk for one in beside if keywords(one.text) & lost])
        repeating.filter(photo="").delete()
        repeating.update(kind=Addition.Kind.PHOTO, text="")
        transaction.on_commit(partial(_discard_orphans, {str(one.photo) for one in beside if one.photo}))


def follow_merge(kept: StoryThread, gone: StoryThread) -> None:
    gone.additions.update(thread=kept)


def _keywords(sentences: QuerySet[StorySentence]) -> frozenset[str]:
    return keywords(" ".join(sentences.values_list("text", flat=True)))


def _discard_orphans(names: set[str]) -> None:
    photos.discard(names - set(Addition.objects.filter(photo__in=names).values_list("photo", flat=True)))
