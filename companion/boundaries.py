"""What she has declined to talk about, and what that keeps the companion from bringing up."""

from collections.abc import Sequence

from django.db.models import QuerySet

from companion.models import DeclinedTopic
from companion.replies.intents import Intent, detect, refusal_subject
from core import conversations, overlays
from core.access import Scope
from core.models import Span, Speaker, Turn
from memory import reading as memories
from memory.models import Memory
from stories import drafting, matching
from stories import reading as stories
from stories.models import StorySentence, StoryThread

TOPIC_LENGTH = 40


def declined_turns(scope: Scope) -> QuerySet[Span, object]:
    """A subquery of turn ids. A refusal holds even if its own words are later sealed."""
    topics = DeclinedTopic.spans.through.objects.filter(declinedtopic__elder=scope.elder)
    paused = StorySentence.spans.through.objects.filter(
        storysentence__elder=scope.elder, storysentence__revision__thread__state=StoryThread.State.PAUSED
    )
    cited = topics.values("span").union(paused.values("span"))
    return Span.objects.filter(pk__in=cited).values("turn")


def sayable(scope: Scope) -> QuerySet[Memory]:
    return memories.current(scope).exclude(spans__turn__in=declined_turns(scope))


def record_refusals(scope: Scope, turns: Sequence[Turn], offered: dict[Turn, StoryThread]) -> None:
    """Call it once this conversation's stories are stored. `offered` has the companion's turns that raised a story."""
    for index, turn in enumerate(turns):
        text = overlays.blanked(turn)
        if turn.speaker != Speaker.ELDER or detect(text, scope.elder.language) is not Intent.REFUSAL:
            continue
        subject = refusal_subject(text, scope.elder.language)
        thread = drafting.find(scope, subject, matching.MENTIONED / 2) if subject else None
        if thread is None and index and turns[index - 1] in offered:
            thread = offered[turns[index - 1]]
        just_said = None if thread else next((t for t in reversed(turns[:index]) if t.speaker == Speaker.ELDER), None)
        if just_said and subject and not matching.likeness(subject, just_said.text):
            just_said = None
        if just_said:
            thread = stories.threads(scope).filter(latest__sentences__spans__turn=just_said).first()
        if thread:
            drafting.pause(thread)
        _decline(scope, turn, subject, thread, just_said)


def _decline(scope: Scope, refusal: Turn, subject: str, thread: StoryThread | None, just_said: Turn | None) -> None:
    text = thread.title if thread else subject or (overlays.shown(just_said)[:TOPIC_LENGTH] if just_said else "")
    if not text or scope.rows(DeclinedTopic).filter(spans__turn=refusal).exists():
        return
    spans = [conversations.cite(scope, turn, 0, len(turn.text)) for turn in (just_said, refusal) if turn]
    if thread:
        spans += thread.spans.all()
    for memory in memories.current(scope).defer("vector") if subject else ():
        if matching.likeness(subject, memory.content) >= matching.MENTIONED:
            spans += memory.spans.all()
    DeclinedTopic.objects.create(elder=scope.elder, text=text).spans.set(spans)
