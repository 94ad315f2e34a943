"""Merging two stories that are one experience, and splitting one that is two."""

from collections.abc import Callable, Collection
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, Max
from django.utils.translation import gettext as _

from core import audit
from core.access import Purpose, Scope, locked, refresh_live_calls
from stories import reading, review
from stories.models import StoryThread
from stories.prose import ordering, titles
from stories.prose.revisions import Cited, add_revision, stored_sentences
from stories.threads import states

on_merge: list[Callable[[StoryThread, StoryThread], object]] = []
"""Each takes the story that stays and the one about to go, and moves its own rows over."""


@transaction.atomic
def merge(scope: Scope, thread_id: UUID, *, version: int, other_id: UUID, other_version: int) -> StoryThread:
    """The other's sentences are woven in by time. Its revisions and questions come too, and so does any pause."""
    scope = locked(scope, Purpose.EDIT)
    thread, other = review.as_seen(scope, thread_id, version), review.as_seen(scope, other_id, other_version)
    if thread == other:
        raise ValidationError({"other_id": _("Choose another story to merge into this one.")})
    ours, theirs = ([Cited.of(row) for row in stored_sentences(one)] for one in (thread, other))
    new = [sentence for sentence in theirs if sentence.text not in {told.text for told in ours}]
    last = thread.revisions.aggregate(last=Max("number"))["last"]
    other.revisions.update(thread=thread, number=F("number") + last)
    other.questions.update(thread=thread)
    other.elements.update(thread=thread)
    thread.last_discussed_at = max(thread.last_discussed_at, other.last_discussed_at)
    thread.raise_after = max(filter(None, (thread.raise_after, other.raise_after)), default=None)
    if other.state == StoryThread.State.PAUSED:
        thread.state = other.state
    add_revision(thread, ordering.weave(ours, new, scope.elder), written_by=str(scope.user)[:60])
    if other.declined or thread.declined:
        states.pause(thread)
    for move in on_merge:
        move(thread, other)
    other.delete()
    refresh_live_calls(scope.elder)
    audit.record(scope, "story.merged", thread)
    return thread


@transaction.atomic
def split(scope: Scope, thread_id: UUID, *, version: int, sentence_ids: Collection[UUID], title: str) -> StoryThread:
    """These sentences become a story of their own, which is returned. With no title it takes their opening words."""
    scope = locked(scope, Purpose.EDIT)
    thread = review.as_seen(scope, thread_id, version)
    seen = {row.pk for row in reading.sentences(scope, thread.latest_id)}
    if not set(sentence_ids) <= seen:
        raise ValidationError({"sentence_ids": _("One of these sentences is not part of this story.")})
    if not 0 < len(set(sentence_ids)) < len(seen):
        raise ValidationError({"sentence_ids": _("Choose at least one sentence to move, and leave at least one.")})
    rows, writer = stored_sentences(thread), str(scope.user)[:60]
    moved = [Cited.of(row) for row in rows if row.pk in sentence_ids]
    left = [Cited.of(row) for row in rows if row.pk in seen and row.pk not in sentence_ids]
    parted = StoryThread(
        elder=scope.elder,
        title=titles.from_opening(moved[0].text),
        state=thread.state,
        declined=thread.declined,
        raise_after=thread.raise_after,
        last_discussed_at=max(sentence.first_turn.said_at for sentence in moved),
        version=0,
    )
    review.retitle(scope, parted, title.strip() or parted.title)
    parted.save()
    parted.spans.set(titles.spans_behind(parted.title, moved))
    spans = [span for sentence in moved for span in sentence.spans]
    for related in (thread.questions, thread.elements):
        related.filter(spans__turn__in=[span.turn_id for span in spans]).update(thread=parted)
    if not thread.titled_by and thread.spans.filter(pk__in=[span.pk for span in spans]).exists():
        thread.title = titles.from_opening(left[0].text)
    thread.spans.set(titles.spans_behind(thread.title, left))
    add_revision(parted, moved, written_by=writer)
    add_revision(thread, [Cited.of(row) for row in rows if row.pk not in sentence_ids], written_by=writer)
    audit.record(scope, "story.split", thread)
    return parted
