"""What a caregiver can do to a story. Each takes the `version` that was on screen, and raises Stale if it is old."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from core import audit, clock
from core.access import Purpose, Scope, locked, refresh_live_calls
from core.errors import Stale
from core.sources import conversations
from stories import reading
from stories.models import MAX_REASON, MAX_SENTENCE, MAX_TITLE, StoryRevision, StorySentence, StoryThread
from stories.prose.revisions import Cited, add_revision, close_proposals, make_latest, settled, stored_sentences

Status = StoryRevision.Status


@dataclass(frozen=True)
class Wording:
    """A sentence as the caregiver wants it: one of the story's, by id, or a new one of her own. Empty drops it."""

    text: str
    id: UUID | None = None


@transaction.atomic
def revise(scope: Scope, thread_id: UUID, *, version: int, title: str, sentences: Sequence[Wording]) -> StoryThread:
    scope = locked(scope, Purpose.EDIT)
    thread = as_seen(scope, thread_id, version)
    retitle(scope, thread, title)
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
    return _decide(scope, thread_id, version, Status.CONFIRMED)


def reject(scope: Scope, thread_id: UUID, *, version: int) -> StoryThread:
    """The companion never raises it and adds nothing to it. Confirming or revising brings it back.

    While new material is proposed, only that is rejected, and the story stands as a person last left it.
    """
    return _decide(scope, thread_id, version, Status.REJECTED)


@transaction.atomic
def _decide(scope: Scope, thread_id: UUID, version: int, status: Status) -> StoryThread:
    scope = locked(scope, Purpose.EDIT)
    thread = as_seen(scope, thread_id, version)
    latest = thread.latest
    assert latest
    before = settled(thread) if latest.status == Status.PROPOSED and status == Status.REJECTED else None
    status = Status.DECLINED if before else status
    close_proposals(thread, Status.DECLINED if before else Status.DRAFT)
    latest.status, latest.reviewed_at, latest.reviewed_by = status, clock.now(), scope.user
    latest.save()
    if before:
        make_latest(thread, before)
    else:
        thread.version += 1
        thread.save()
    if status != Status.CONFIRMED:
        refresh_live_calls(scope.elder)
    audit.record(scope, f"story.{status}", thread)
    return reading.access_thread(scope, thread_id)


@transaction.atomic
def update(
    scope: Scope,
    thread_id: UUID,
    *,
    version: int,
    reason: str,
    title: str | None = None,
    state: str | None = None,
    placed_in: str | None = None,
) -> StoryThread:
    """Retitle, pause, close or reopen it, or place it in her life. What she declined, only she can reopen."""
    scope = locked(scope, Purpose.EDIT)
    thread = as_seen(scope, thread_id, version)
    thread.reason = conversations.storable(reason)
    if len(thread.reason) > MAX_REASON:
        raise ValidationError({"reason": _("Write between 1 and %(limit)d characters.") % {"limit": MAX_REASON}})
    if title is not None:
        retitle(scope, thread, title)
    if state not in (None, thread.state):
        if thread.declined:
            raise ValidationError({"state": _("They asked not to talk about this, so Weilu will not bring it up.")})
        thread.state = str(state)
    thread.placed_in = thread.placed_in if placed_in is None else placed_in
    thread.version += 1
    thread.save()
    # A call in progress may hold it as its lead.
    if state and state != StoryThread.State.OPEN:
        refresh_live_calls(scope.elder)
    audit.record(scope, "story.updated", thread, state=thread.state)
    return thread


def retitle(scope: Scope, thread: StoryThread, title: str) -> None:
    if (title := conversations.storable(title)) != thread.title:
        thread.title, thread.titled_by = title, str(scope.user)[:60]
    if not 0 < len(thread.title) <= MAX_TITLE:
        raise ValidationError({"title": _("Write between 1 and %(limit)d characters.") % {"limit": MAX_TITLE}})


def as_seen(scope: Scope, thread_id: UUID, version: int) -> StoryThread:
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
