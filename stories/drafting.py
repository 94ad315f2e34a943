"""Turning what she told into a new story, or into more of an old one."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import QuerySet

from core import conversations
from core.access import Scope
from core.models import Span, Turn
from memory.wording import gist
from stories import matching, questions, reading, states
from stories.models import MAX_TITLE, StoryElement, StoryQuestion, StorySentence, StoryThread
from stories.revisions import Cited, add_revision, stored_sentences

RECENT_THREADS = 200
TELLING_LENGTH = 16
"""A sentence this long, said again word for word, belongs to the same story."""
UNSETTLED = (StoryQuestion.State.PROPOSED, StoryQuestion.State.ASKED)


@dataclass(frozen=True)
class Telling:
    title: str
    topic: str
    sentences: Sequence[Cited]
    elements: Sequence[tuple[str, Cited]] = ()
    question: Cited | None = None
    continues: bool = False


def record(scope: Scope, tellings: Sequence[Telling]) -> None:
    """Call it under the elder's lock. Words that a story has cited are not added again, even if an editor cut them."""
    turns = {span.turn_id for telling in tellings for sentence in telling.sentences for span in sentence.spans}
    used = list(Span.objects.filter(turn__in=turns, pk__in=StorySentence.spans.through.objects.values("span")))
    for telling in tellings:
        if sentences := [s for s in telling.sentences if not conversations.all_within(s.spans, used)]:
            _add(scope, telling, sentences)


def note_offer(thread: StoryThread, question_id: UUID | None, asked_in: Turn, answered_in: Turn | None) -> None:
    """The companion raised this story, so it rests a while, and its question is not asked again."""
    states.rest(thread, asked_in.said_at)
    if question_id and (question := thread.questions.filter(pk=question_id).first()):
        questions.asked(question, asked_in)
        if answered_in:
            questions.answered(question, answered_in)


pause = states.pause


def _add(scope: Scope, telling: Telling, sentences: Sequence[Cited]) -> None:
    spans = [span for sentence in sentences for span in sentence.spans]
    told_at = max(span.turn.said_at for span in spans)
    passage = " ".join(sentence.text for sentence in sentences)
    enough = matching.MENTIONED if telling.continues else matching.SAME_STORY
    wordings = [sentence.text for sentence in sentences if len(sentence.text) >= TELLING_LENGTH]
    retold = reading.standing(scope).filter(revisions__sentences__text__in=wordings).first()
    thread = retold or _closest(scope, passage, reading.standing(scope), enough)
    if thread is None:
        unfinished = reading.standing(scope).filter(questions__state__in=UNSETTLED)
        thread = _closest(scope, passage, unfinished, matching.MENTIONED) or _begin(scope, telling, told_at)
    # Whatever was left open, she has now gone past it.
    thread.questions.filter(state__in=UNSETTLED).update(state=StoryQuestion.State.ANSWERED, answered_in=spans[0].turn)
    thread.last_discussed_at = max(thread.last_discussed_at, told_at)
    if new := _not_yet_told(thread, sentences):
        add_revision(thread, [*map(Cited.of, stored_sentences(thread)), *new])
    thread.save()
    for kind, element in telling.elements:
        row, created = StoryElement.objects.get_or_create(
            elder=scope.elder, thread=thread, kind=kind, text=element.text
        )
        if created:
            row.spans.set(element.spans)
    question = telling.question
    if question and thread.state == StoryThread.State.OPEN and not thread.questions.filter(text=question.text).exists():
        StoryQuestion.objects.create(elder=scope.elder, thread=thread, text=question.text).spans.set(question.spans)


def _not_yet_told(thread: StoryThread, sentences: Sequence[Cited]) -> list[Cited]:
    """A repeat adds evidence, in whichever revisions hold it, and so brings back nothing that an editor changed."""
    told = defaultdict(list)
    for row in StorySentence.objects.filter(revision__thread=thread):
        told[gist(row.text)].append(row)
    for sentence in sentences:
        for row in told[gist(sentence.text)]:
            row.spans.add(*sentence.spans)
    return [sentence for sentence in sentences if not told[gist(sentence.text)]]


def _begin(scope: Scope, telling: Telling, told_at: datetime) -> StoryThread:
    thread = StoryThread.objects.create(
        elder=scope.elder, title=telling.title[:MAX_TITLE], topic=telling.topic, last_discussed_at=told_at, version=0
    )
    thread.spans.set([span for sentence in telling.sentences for span in sentence.spans])
    return thread


def _closest(scope: Scope, passage: str, among: QuerySet[StoryThread], at_least: float) -> StoryThread | None:
    threads = {thread.pk: thread for thread in among[:RECENT_THREADS]}
    texts = {pk: f"{threads[pk].title} {text}" for pk, text in reading.texts(scope, threads.values()).items()}
    best = matching.closest(passage, texts, at_least)
    return threads[best] if best else None
