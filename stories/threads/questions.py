"""The life of a question: proposed, asked, then answered or declined. It never goes back. Writers hold her lock."""

from django.db.models import QuerySet

from core.access import Scope
from core.models import Turn
from stories.models import StoryQuestion, StoryThread
from stories.prose.revisions import Cited
from stories.threads import matching

State = StoryQuestion.State
UNSETTLED = (State.PROPOSED, State.ASKED)


def propose(thread: StoryThread, question: Cited) -> StoryQuestion | None:
    """Nothing, if the story is not open or has had this question, in these words or others."""
    earlier = thread.questions.values_list("text", flat=True)
    if thread.state != StoryThread.State.OPEN or any(matching.same_question(question.text, text) for text in earlier):
        return None
    row = StoryQuestion.objects.create(elder_id=thread.elder_id, thread=thread, text=question.text)
    row.spans.set(question.spans)
    return row


def asked(question: StoryQuestion, played: Turn) -> None:
    """`played` is the companion's saved turn, which holds only what reached her."""
    _row(question).filter(asked_in=None).update(asked_in=played)
    _row(question).filter(state=State.PROPOSED).update(state=State.ASKED)


def answered(question: StoryQuestion, turn: Turn) -> None:
    _row(question).filter(state__in=UNSETTLED).update(state=State.ANSWERED, answered_in=turn)


def declined(question: StoryQuestion, turn: Turn) -> None:
    """A refusal wins over the reading of the same turn as an answer."""
    standing = _row(question).filter(state__in=UNSETTLED) | _row(question).filter(answered_in=turn)
    standing.update(state=State.DECLINED, answered_in=turn)


def not_to_ask(scope: Scope) -> QuerySet[StoryQuestion]:
    """Asked, answered or declined, newest first."""
    return scope.rows(StoryQuestion).exclude(state=State.PROPOSED).order_by("-created_at")


def of(scope: Scope, thread: StoryThread) -> QuerySet[StoryQuestion]:
    return scope.rows(StoryQuestion).filter(thread=thread).order_by("created_at")


def _row(question: StoryQuestion) -> QuerySet[StoryQuestion]:
    return StoryQuestion.objects.filter(pk=question.pk)
