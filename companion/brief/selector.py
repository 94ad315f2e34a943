"""Choosing what a call starts from, with database reads alone."""

from dataclasses import dataclass, field, replace
from datetime import timedelta
from itertools import islice
from uuid import UUID

from django.db.models import Case, Q, When

from companion import boundaries
from companion.brief import recaps
from companion.brief.types import AREAS, Brief, Fact, Lead, Persona, Request
from companion.guide.models import AskedQuestion, FamilyQuestion
from companion.replies.hearing import moods, mourning
from companion.replies.lexicon import parse
from companion.replies.limits import Limits
from companion.summaries import unextracted
from core import clock
from core.access import Scope
from core.models import Derived, Turn
from memory import reading as memories
from memory.models import Memory
from memory.search import library
from memory.search.models import Article
from stories import reading as stories
from stories.life import coverage
from stories.models import StoryQuestion, StoryThread
from stories.threads import questions, states

STORY_QUESTIONS = 10
FOLLOW_UPS = 40
LIBRARY_QUESTIONS = 3
LIBRARY = "library"
"""Stands for the area in the key of a question from the library."""
STILL_FRESH = timedelta(days=14)
_USUAL = Persona("", "")
_CANDIDATES = 30
_LEAD_CANDIDATES = 5
_FACT_FIELDS = ("content", "category", "said_at", "about", "version", "valid_until", "confirmed_at")
_DEATH_WORDS = (
    "去世|[过過]世|往生|[离離]世|病[故逝]|夭折|[牺犧]牲|不在了|死了|走[了的得]|生前"
    "|[Dd]ied|[Pp]assed|[Kk]illed|[Dd]ead|[Ll]ost|[Ll]ate "
)
"""Only narrows what `mourning` has to read."""


@dataclass(frozen=True)
class Selection:
    brief: Brief
    rows: list[Derived]
    """All that the brief was made from, but for `turns`."""
    reasons: dict[str, str]
    """By row id, and under `lead`. Keys, not words."""
    turns: list[Turn] = field(default_factory=list)
    """Behind its last words."""


def select(scope: Scope, persona: Persona = _USUAL) -> Selection:
    """Without her consent to keeping conversations, it holds her settings and her caregivers' list, and no more."""
    declined_turns, declined = boundaries.declined_turns(scope), boundaries.declined_topics(scope)
    limits, deaths = boundaries.limits(scope, declined), _deaths(scope)
    limits = replace(limits, departed=tuple(dict.fromkeys((*limits.departed, *deaths))))
    unread = _unread_conversation(scope)
    facts = _memories(scope, limits, persona.budgets.brief_facts)
    # She may have answered or declined any lead in words that are still to be read.
    no_lead = "extraction_pending" if unread else "" if persona.switches.story_continuation else "switched_off"
    thread, question, lead_reason = (None, None, no_lead) if no_lead else _lead(scope, limits)
    story_questions = list(questions.not_to_ask(scope).exclude(asked_in=None)[:STORY_QUESTIONS])
    follow_ups = list(scope.rows(AskedQuestion).filter(key="").only("text").order_by("-created_at")[:FOLLOW_UPS])
    opened = dict(scope.rows(AskedQuestion).exclude(key="").order_by("declined").values_list("key", "declined"))
    summary = recaps.summary_sentences(scope, declined_turns, limits)
    turns = recaps.last_turns(scope, unread, declined_turns, limits) if unread else []
    request, elder = _request(scope, limits) if persona.switches.family_requests else None, scope.elder
    put = [row.text for row in story_questions] + [row.text for row in follow_ups]
    brief = Brief(
        language=elder.language,
        generated_at=clock.now().astimezone(elder.zone),
        region=elder.region,
        address=elder.address,
        preferences=elder.preferences,
        facts=tuple(fact_of(scope, memory) for memory in facts),
        lead=_as_lead(thread, question) if thread else None,
        avoid=tuple(dict.fromkeys((*limits.topics, *put))),
        recaps=recaps.as_recaps(scope, summary),
        departed=limits.departed,
        last_words=recaps.as_last_words(scope, turns),
        request=request,
        areas=_areas(scope, opened),
        asked=tuple(sorted(opened)),
        library_questions=_library_questions(scope, opened),
        characters=persona.budgets.brief_characters,
    )
    chosen: dict[str, list[Derived]] = {
        "declined": [*declined],
        "departed": [*deaths.values()],
        "asked": [*story_questions, *follow_ups],
        "recent": [*summary],
        lead_reason: [*filter(None, (thread, question))],
    }
    reasons = {str(row.pk): reason for reason, rows in chosen.items() for row in rows}
    reasons |= {str(memory.pk): _why(memory) for memory in facts} | {str(turn.pk): "last_words" for turn in turns}
    reasons |= {"lead": lead_reason} | ({request.id: "longest_waiting"} if request else {})
    return Selection(brief, [*facts, *(row for rows in chosen.values() for row in rows)], reasons, turns)


def fact_of(scope: Scope, memory: Memory) -> Fact:
    said_at = memory.said_at.astimezone(scope.elder.zone)
    return Fact(str(memory.pk), memory.content, memory.category, said_at, memory.about, memory.version)


def as_request(question: FamilyQuestion) -> Request:
    return Request(str(question.pk), question.asker, question.text, bool(question.photo))


def _unread_conversation(scope: Scope) -> UUID | None:
    recent = scope.conversations().filter(created_at__gt=clock.now() - STILL_FRESH)
    return unextracted(recent).order_by("-last_turn_at").values_list("pk", flat=True).first()


def _deaths(scope: Scope) -> dict[str, Memory]:
    """Who she herself has said is dead, and where she said so."""
    told = memories.current(scope).filter(content__regex=_DEATH_WORDS).only("content").order_by("said_at")
    return {someone: memory for memory in told for someone in mourning.who_has_died(memory.content)}


def _memories(scope: Scope, limits: Limits, most: int) -> list[Memory]:
    """Illness and the dead are left to recall: being reminded of them unasked hurts."""
    upcoming = Q(category=Memory.Category.PLAN, valid_until__isnull=False)
    urgency = Case(When(upcoming, then=0), When(confirmed_at__isnull=False, then=1), default=2)
    general = boundaries.sayable(scope).filter(type=Memory.Type.GENERAL)
    ranked = general.only(*_FACT_FIELDS).order_by(urgency, "-importance", "-said_at")[:_CANDIDATES]
    free = (row for row in ranked if not (limits.touches(row.content) or limits.names_departed(row.content)))
    return list(islice(free, most))


def _why(memory: Memory) -> str:
    if memory.category == Memory.Category.PLAN and memory.valid_until:
        return "upcoming"
    return "confirmed" if memory.confirmed_at else "important"


def _lead(scope: Scope, limits: Limits) -> tuple[StoryThread | None, StoryQuestion | None, str]:
    """A story of a death is taken up only if she left it unfinished."""
    waiting = list(states.next_questions(scope)[:_LEAD_CANDIDATES])
    texts = stories.texts(scope, [question.thread for question in waiting]) if waiting else {}

    def is_free(thread: StoryThread) -> bool:
        return not any(map(limits.touches, (thread.title, *texts[thread.pk].split("。"))))

    for question in waiting:
        if is_free(question.thread) and not limits.touches(question.text):
            return question.thread, question, "unfinished"
    never_raised = states.continuable(scope).filter(raise_after=None, last_discussed_at__gt=clock.now() - STILL_FRESH)
    recent = list(never_raised[:_LEAD_CANDIDATES])
    texts = stories.texts(scope, recent) if recent else {}
    for thread in filter(is_free, recent):
        if moods.stated_mood(parse(texts[thread.pk], scope.elder.language)) != "grief":
            return thread, None, "recently_told"
    return None, None, "nothing_open"


def _as_lead(thread: StoryThread, question: StoryQuestion | None) -> Lead:
    text, question_id = (question.text, str(question.pk)) if question else ("", "")
    return Lead(str(thread.pk), thread.version, thread.title, text, question_id)


def _request(scope: Scope, limits: Limits) -> Request | None:
    if not scope.keeps_words:
        return None
    waiting = FamilyQuestion.objects.filter(elder=scope.elder, state=FamilyQuestion.State.WAITING)
    return next((as_request(row) for row in waiting.order_by("created_at") if not limits.touches(row.text)), None)


def _library_questions(scope: Scope, opened: dict[str, bool]) -> tuple[str, ...]:
    heard = [key.partition(".")[2] for key in opened if key.startswith(LIBRARY)]
    unheard = library.published(scope.elder.language).filter(kind=Article.Kind.QUESTION).exclude(pk__in=heard)
    return tuple(unheard.values_list("text", flat=True)[:LIBRARY_QUESTIONS])


def _areas(scope: Scope, opened: dict[str, bool]) -> tuple[str, ...]:
    """Those with no story first, then those least asked about. One in which she declined a question is left alone."""
    untold = coverage.untold(scope).topics
    asked_in = [key.partition(".")[0] for key in opened]
    closed = {key.partition(".")[0] for key, declined in opened.items() if declined}
    free = (area for area in AREAS if area not in closed)
    return tuple(sorted(free, key=lambda area: (area not in untold, asked_in.count(area))))
