"""What she has declined to talk about, and what that keeps the companion from bringing up."""

from collections.abc import Container, Sequence
from uuid import UUID

from django.db.models import Q, QuerySet

from companion.models import DeclinedTopic
from companion.replies.farewells import is_farewell
from companion.replies.lexicon import Line, parse
from companion.replies.refusals import find_refusal, subject_of
from core import conversations, overlays
from core.access import Scope
from core.models import Speaker, Turn
from memory import reading as memories
from memory.models import Memory
from memory.ranking.terms import keywords
from providers.ports import Language
from stories import drafting, matching
from stories import reading as stories
from stories.models import StoryRevision, StoryThread

TOPIC_LENGTH = 40
LOOKING_BACK = 6


def declined_turns(scope: Scope) -> set[UUID]:
    """A refusal holds even if its own words are later sealed."""
    topics = DeclinedTopic.objects.filter(elder=scope.elder).values_list("spans__turn", flat=True)
    paused = StoryThread.objects.filter(elder=scope.elder, state=StoryThread.State.PAUSED)
    return set(filter(None, [*topics, *paused.values_list("latest__sentences__spans__turn", flat=True)]))


def sayable(scope: Scope, declined: set[UUID] | None = None) -> QuerySet[Memory]:
    """`declined` saves asking for `declined_turns` again.

    Medicines and allergies stay within recall's reach: tiring of the subject must not cost her a warning.
    """
    turns = declined_turns(scope) if declined is None else declined
    rejected = StoryThread.objects.filter(elder=scope.elder, latest__status=StoryRevision.Status.REJECTED)
    disowned = set(filter(None, rejected.values_list("latest__sentences__spans__turn", flat=True)))
    unsayable = Memory.spans.through.objects.filter(
        (Q(span__turn__in=turns) & ~Q(memory__category=Memory.Category.MEDICATION))
        | Q(span__turn__in=disowned, memory__category=Memory.Category.EVENT)
    )
    return memories.current(scope).exclude(pk__in=unsayable.values("memory"))


def refusals_in(text: str, language: Language) -> list[Line]:
    """One for each thing that the line declines."""
    line = parse(text, language)
    if find_refusal(line) is None:
        return []
    clauses = [parse(text[clause.start : clause.start + len(clause.text)], language) for clause in line.clauses]
    return list({subject_of(one): one for one in (*filter(subject_of, clauses), line)}.values())


def note_refusal(scope: Scope, turn: Turn) -> None:
    """Within the turn, so that it holds whatever becomes of the call. Extraction adds what this call has told."""
    earlier = scope.turns().filter(conversation=turn.conversation_id, sequence__lt=turn.sequence)
    if refusals_in(turn.text, scope.elder.language):
        _record(scope, turn, list(earlier.reverse()[:LOOKING_BACK])[::-1], {})


def record_refusals(scope: Scope, turns: Sequence[Turn], offered: dict[Turn, StoryThread]) -> None:
    """Call it once this conversation's stories are stored. `offered` has the companion's turns that raised a story."""
    for index, turn in enumerate(turns):
        if turn.speaker == Speaker.ELDER:
            _record(scope, turn, turns[max(0, index - LOOKING_BACK) : index], offered)


def _record(scope: Scope, turn: Turn, earlier: Sequence[Turn], offered: dict[Turn, StoryThread]) -> None:
    """Where it is unclear what she meant, all that she may have meant goes unmentioned."""
    for line in refusals_in(overlays.blanked(turn), scope.elder.language):
        subject, refusal = subject_of(line), find_refusal(line)
        # "That's enough" with no subject ends a story, but takes back no fact.
        faint = bool(refusal and refusal.faint and not subject)
        if faint and (is_farewell(line) or line.lexicon["intents.postpone"].search(line.folded)):
            continue
        threads, facts = ([], []) if faint else _named(scope, subject or line.original)
        passages = [turn] if subject and (threads or facts) else [turn, *_just_before(earlier, offered)]
        hers = [passage for passage in passages if passage.speaker == Speaker.ELDER]
        threads += [offered[passage] for passage in passages if passage in offered]
        threads += stories.threads(scope).filter(latest__sentences__spans__turn__in=hers).distinct()
        for thread in threads:
            drafting.pause(thread)
        if faint and not threads:
            continue
        topic, _created = DeclinedTopic.objects.get_or_create(elder=scope.elder, said_in=turn, subject=subject)
        topic.about = threads[0].title if threads else "".join(map(overlays.shown, hers[1:][-1:]))[:TOPIC_LENGTH]
        topic.save()
        topic.spans.add(*(conversations.cite(scope, passage, 0, len(passage.text)) for passage in hers))
        topic.spans.add(*(span for row in (*threads, *facts) for span in row.spans.all()))


def _named(scope: Scope, subject: str) -> tuple[list[StoryThread], list[Memory]]:
    threads = {thread.pk: thread for thread in stories.standing(scope)}
    facts = {memory.pk: memory for memory in memories.readable(scope).defer("vector")}
    texts = stories.texts(scope, threads.values()) | {key: memory.content for key, memory in facts.items()}
    keys = matching.naming(subject, texts)
    return [threads[key] for key in keys if key in threads], [facts[key] for key in keys if key in facts]


def _just_before(earlier: Sequence[Turn], offered: Container[Turn]) -> list[Turn]:
    """What "this" means: back to her last turn that said anything, or to the story that the companion offered."""
    found = []
    for turn in reversed(earlier):
        found.append(turn)
        if turn in offered or (turn.speaker == Speaker.ELDER and keywords(turn.text)):
            break
    return found
