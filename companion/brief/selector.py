"""Choosing what a call starts from, with database reads alone."""

from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby
from uuid import UUID

from django.db.models import Case, F, Q, When

from companion import boundaries
from companion.brief.types import Brief, Fact, Lead, Recap
from companion.models import DeclinedTopic, SummarySentence
from companion.summaries import unextracted
from core import clock, conversations
from core.access import Scope
from core.models import Derived
from memory.models import Memory
from stories import reading as stories
from stories.models import StoryQuestion, StoryRevision, StorySentence, StoryThread

FACTS = 3
RECAPS = 3
ASKED = 10
STILL_FRESH = timedelta(days=14)


@dataclass(frozen=True)
class Selection:
    brief: Brief
    rows: list[Derived]
    """All that the brief was made from."""
    reasons: dict[str, str]
    """By row id, and under `lead`. Keys, not words."""


def select(scope: Scope) -> Selection:
    """Without her consent to keeping conversations, it holds her settings and nothing else."""
    declined_turns = boundaries.declined_turns(scope)
    memories = _memories(scope, declined_turns)
    thread, question, lead_reason = _lead(scope)
    declined = [topic for topic in scope.rows(DeclinedTopic).order_by("-created_at") if topic.text]
    asked = list(scope.rows(StoryQuestion).exclude(asked_in=None).order_by("-created_at")[:ASKED])
    summary = _summary_sentences(scope, declined_turns)
    elder = scope.elder
    brief = Brief(
        language=elder.language,
        generated_at=clock.now().astimezone(elder.zone),
        region=elder.region,
        address=elder.address,
        preferences=elder.preferences,
        facts=tuple(fact_of(scope, memory) for memory in memories),
        lead=_as_lead(thread, question) if thread else None,
        avoid=tuple(dict.fromkeys([topic.text for topic in declined] + [row.text for row in asked])),
        recaps=_recaps(scope, summary),
    )
    rows: list[Derived] = [*memories, *declined, *asked, *summary, *filter(None, (thread, question))]
    reasons = {str(memory.pk): _why(memory) for memory in memories} | {"lead": lead_reason}
    return Selection(brief, rows, reasons)


def fact_of(scope: Scope, memory: Memory) -> Fact:
    said_at = memory.said_at.astimezone(scope.elder.zone)
    return Fact(str(memory.pk), memory.content, memory.category, said_at, memory.about, memory.version)


def _memories(scope: Scope, declined_turns: set[UUID]) -> list[Memory]:
    """Illness is left to recall: being reminded of it unasked annoys people."""
    upcoming = Q(category=Memory.Category.PLAN, valid_until__isnull=False)
    urgency = Case(When(upcoming, then=0), When(confirmed_at__isnull=False, then=1), default=2)
    general = boundaries.sayable(scope, declined_turns).filter(type=Memory.Type.GENERAL).defer("vector")
    return list(general.order_by(urgency, "-importance", "-said_at")[:FACTS])


def _why(memory: Memory) -> str:
    if memory.category == Memory.Category.PLAN and memory.valid_until:
        return "upcoming"
    return "confirmed" if memory.confirmed_at else "important"


def _lead(scope: Scope) -> tuple[StoryThread | None, StoryQuestion | None, str]:
    if unextracted(scope.conversations().filter(created_at__gt=clock.now() - STILL_FRESH)).exists():
        # She may have answered or declined it in words that are still to be read.
        return None, None, "extraction_pending"
    trusted = Q(latest__status=StoryRevision.Status.CONFIRMED) | ~Q(spans__turn__doubtful=True)
    rested = Q(raise_after=None) | Q(raise_after__lte=clock.now())
    offerable = stories.standing(scope).filter(trusted, rested, state=StoryThread.State.OPEN)
    questions = scope.rows(StoryQuestion).filter(state=StoryQuestion.State.PROPOSED, thread__in=offerable)
    if question := questions.select_related("thread").order_by("-thread__last_discussed_at").first():
        return question.thread, question, "unfinished"
    never_raised = offerable.filter(raise_after=None, last_discussed_at__gt=clock.now() - STILL_FRESH)
    thread = never_raised.first()
    return thread, None, "recently_told" if thread else "nothing_open"


def _as_lead(thread: StoryThread, question: StoryQuestion | None) -> Lead:
    text, question_id = (question.text, str(question.pk)) if question else ("", "")
    return Lead(str(thread.pk), thread.version, thread.title, text, question_id)


def _summary_sentences(scope: Scope, declined_turns: set[UUID]) -> list[SummarySentence]:
    latest = list(conversations.talks(scope).values_list("pk", flat=True)[: 3 * RECAPS])
    quiet = declined_turns | _disputed_turns(latest)
    sentences = (
        scope.rows(SummarySentence)
        .filter(conversation__in=latest, generation=F("conversation__generation"))
        .select_related("conversation")
        .order_by("-conversation__created_at", "conversation", "position")
    )
    cited = SummarySentence.spans.through.objects.filter(summarysentence__conversation__in=latest)
    left_out = {
        sentence_id
        for sentence_id, turn_id, doubtful in cited.values_list("summarysentence", "span__turn", "span__turn__doubtful")
        if doubtful or turn_id in quiet
    }
    kept = (sentence for sentence in sentences if sentence.pk not in left_out)
    by_conversation = [list(group) for _id, group in groupby(kept, lambda sentence: sentence.conversation_id)]
    return [sentence for group in by_conversation[:RECAPS] for sentence in group]


def _disputed_turns(conversation_ids: list[UUID]) -> set[UUID]:
    """A summary must not bring back what was misheard, corrected, deleted, rejected or is over."""
    memories = Memory.spans.through.objects.filter(
        ~Q(memory__status=Memory.Status.ACTIVE) | Q(memory__valid_until__lte=clock.now())
    )
    sentences = StorySentence.spans.through.objects.filter(
        Q(storysentence__revision__thread__latest__status=StoryRevision.Status.REJECTED)
        | Q(storysentence__revision__thread__revisions__written_by__gt="")
    )
    return {
        turn_id
        for links in (memories, sentences)
        for turn_id in links.filter(span__turn__conversation__in=conversation_ids).values_list("span__turn", flat=True)
    }


def _recaps(scope: Scope, sentences: list[SummarySentence]) -> tuple[Recap, ...]:
    return tuple(
        Recap(
            str(conversation.pk),
            conversation.generation,
            " ".join(sentence.text for sentence in group),
            conversation.created_at.astimezone(scope.elder.zone),
        )
        for conversation, group in groupby(sentences, lambda sentence: sentence.conversation)
    )
