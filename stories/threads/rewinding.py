"""Undoing what an earlier reading of a conversation drafted, so that a late subtitle leaves no trace of being late."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Max

from core.models import Conversation, Span
from stories.models import StoryQuestion, StoryRevision, StorySentence, StoryThread
from stories.prose.revisions import make_latest


@dataclass(frozen=True)
class Undone:
    thread: StoryThread
    """With no `latest` if the conversation had begun it. It is kept so that its address still works."""
    spans: Sequence[Span]
    """What it had cited of the conversation."""


def rewind(conversation: Conversation) -> list[Undone]:
    """Only the newest revision, and only if nobody has acted on it. Any other story is added to instead."""
    untouched = StoryThread.objects.filter(
        elder=conversation.elder_id, latest__conversation=conversation, latest__reviewed_at=None, her_word=""
    )
    return [_undo(thread, conversation) for thread in untouched.order_by("created_at")]


def _undo(thread: StoryThread, conversation: Conversation) -> Undone:
    assert thread.latest_id
    links = StorySentence.spans.through.objects.filter(storysentence__revision=thread.latest_id)
    spans = list(Span.objects.filter(turn__conversation=conversation, pk__in=links.values("span")))
    thread.revisions.filter(pk=thread.latest_id).delete()
    thread.latest = None
    thread.elements.filter(spans__in=spans).delete()
    thread.questions.filter(state=StoryQuestion.State.PROPOSED, spans__turn__conversation=conversation).delete()
    thread.questions.filter(
        state=StoryQuestion.State.ANSWERED, asked_in=None, answered_in__conversation=conversation
    ).update(state=StoryQuestion.State.PROPOSED, answered_in=None)
    if before := thread.revisions.exclude(status=StoryRevision.Status.DECLINED).order_by("number").last():
        said = before.sentences.aggregate(last=Max("spans__turn__said_at"))["last"]
        thread.last_discussed_at = said or thread.last_discussed_at
        make_latest(thread, before)
    return Undone(thread, spans)
