"""What a caregiver can do to a story. Each takes the `version` that was on screen, and raises Stale if it is old."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from core import audit, clock, conversations
from core.access import Purpose, Scope, locked, refresh_live_calls
from core.errors import Stale
from stories import reading
from stories.models import MAX_SENTENCE, MAX_TITLE, StoryRevision, StorySentence, StoryThread
from stories.revisions import Cited, add_revision, stored_sentences


@dataclass(frozen=True)
class Wording:
    """A sentence as the caregiver wants it: one of the story's, by id, or a new one of her own. Empty drops it."""

    text: str
    id: UUID | None = None


@transaction.atomic
def revise(scope: Scope, thread_id: UUID, *, version: int, title: str, sentences: Sequence[Wording]) -> StoryThread:
    scope = locked(scope, Purpose.EDIT)
    thread = _as_seen(scope, thread_id, version)
    if (title := conversations.storable(title)) != thread.title:
        thread.title, thread.titled_by = title, str(scope.user)[:60]
    if not 0 < len(thread.title) <= MAX_TITLE:
        raise ValidationError({"title": _("Write between 1 and %(limit)d characters.") % {"limit": MAX_TITLE}})
    seen = {sentence.pk: sentence for sentence in reading.sentences(scope, thread.latest_id)}
    if any(wording.id and wording.id not in seen for wording in sentences):
        raise ValidationError({"sentences": _("One of these sentences is not part of this story.")})
    revised = [
        _reworded(scope, seen[wording.id] if wording.id else None, text)
        for wording in sentences
        if (text := conversations.storable(wording.text))
    ]
    if not revised:
        raise ValidationError({"sentences": _("A story needs at least one sentence. To put it aside, reject it.")})
    unseen = [Cited.of(sentence) for sentence in stored_sentences(thread) if sentence.pk not in seen]
    revision = add_revision(thread, revised + unseen, written_by=str(scope.user)[:60])
    audit.record(scope, "story.revised", thread, revision=revision.number)
    return thread


def confirm(scope: Scope, thread_id: UUID, *, version: int) -> StoryThread:
    return _decide(scope, thread_id, version, StoryRevision.Status.CONFIRMED)


def reject(scope: Scope, thread_id: UUID, *, version: int) -> StoryThread:
    """The companion never raises it and adds nothing to it. Confirming or revising brings it back."""
    return _decide(scope, thread_id, version, StoryRevision.Status.REJECTED)


@transaction.atomic
def _decide(scope: Scope, thread_id: UUID, version: int, status: StoryRevision.Status) -> StoryThread:
    scope = locked(scope, Purpose.EDIT)
    thread = _as_seen(scope, thread_id, version)
    latest = thread.revisions.latest("number")
    latest.status, latest.reviewed_at, latest.reviewed_by = status, clock.now(), scope.user
    latest.save()
    thread.version += 1
    thread.save()
    if status == StoryRevision.Status.REJECTED:
        refresh_live_calls(scope.elder)
    audit.record(scope, f"story.{status}", thread)
    return reading.access_thread(scope, thread_id)


def _as_seen(scope: Scope, thread_id: UUID, version: int) -> StoryThread:
    thread = reading.access_thread(scope, thread_id)
    if thread.version != version:
        raise Stale
    return thread


def _reworded(scope: Scope, sentence: StorySentence | None, text: str) -> Cited:
    if sentence and sentence.text == text:
        return Cited.of(sentence)
    if len(text) > MAX_SENTENCE:
        raise ValidationError({"sentences": _("Keep each sentence to %(limit)d characters.") % {"limit": MAX_SENTENCE}})
    hers = sentence.spans.all() if sentence else ()
    return Cited(text, [*hers, conversations.note(scope, text)], str(scope.user)[:60])
