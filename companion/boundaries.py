"""What she has declined to talk about, and what that keeps the companion from bringing up."""

from collections.abc import Container, Sequence
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet

from companion.guide import listed
from companion.guide.models import AskedQuestion, Boundary, FamilyQuestion
from companion.models import DeclinedTopic
from companion.replies.cleaner import is_question, sentences
from companion.replies.hearing import moods
from companion.replies.hearing.farewells import is_farewell
from companion.replies.hearing.intents import Intent, detect
from companion.replies.hearing.refusals import find_refusal, is_hesitant, subject_of
from companion.replies.lexicon import Line, parse
from companion.replies.limits import Limits, themes
from core.access import Scope
from core.custody import ledger
from core.models import Speaker, Turn
from core.queries.compiled import ElderQuery
from core.sources import conversations, overlays
from memory import reading as memories
from memory.models import Memory
from memory.ranking.terms import keywords
from providers.ports import Language
from stories import reading as stories
from stories.lexicon import has
from stories.models import StoryQuestion, StoryRevision, StoryThread
from stories.threads import matching, states

TOPIC_LENGTH = 40
LOOKING_BACK = 6
LATELY = timedelta(days=14)
ONE_CALL = timedelta(hours=1)


def _turns_declined(elder_id: UUID) -> QuerySet[Any, Any]:
    """A refusal holds even if its own words are later sealed."""
    topics = DeclinedTopic.objects.filter(elder=elder_id).order_by().values("spans__turn")
    return topics.union(_turns_told(elder_id, state=StoryThread.State.PAUSED))


def _turns_told(elder_id: UUID, **story: str) -> QuerySet[Any, Any]:
    return StoryThread.objects.filter(elder=elder_id, **story).order_by().values("latest__sentences__spans__turn")


@ElderQuery
def _unsayable(elder_id: UUID) -> QuerySet[Any, Any]:
    """Medicines and allergies stay within recall's reach: tiring of the subject must not cost her a warning."""
    cited, rejected = Memory.spans.through.objects, _turns_told(elder_id, latest__status=StoryRevision.Status.REJECTED)
    declined = cited.filter(~Q(memory__category=Memory.Category.MEDICATION), span__turn__in=_turns_declined(elder_id))
    disowned = cited.filter(span__turn__in=rejected, memory__category=Memory.Category.EVENT)
    return declined.values("memory").union(disowned.values("memory"), all=True)


_declined = ElderQuery(_turns_declined)


def declined_turns(scope: Scope) -> set[UUID]:
    return set(filter(None, _declined.values(scope.elder.pk)))


def declined_topics(scope: Scope) -> list[DeclinedTopic]:
    """Newest first, each wording once."""
    topics = {topic.text: topic for topic in scope.rows(DeclinedTopic).order_by("created_at") if topic.text}
    return sorted(topics.values(), key=lambda topic: topic.created_at, reverse=True)


def limits(scope: Scope, declined: Sequence[DeclinedTopic] | None = None) -> Limits:
    """Her caregivers' list and her own refusals. `declined` saves asking for `declined_topics` again."""
    rows = list(listed.boundaries(scope))
    topics = [row.text for row in rows if row.kind == Boundary.Kind.TOPIC]
    topics += [topic.text for topic in (declined_topics(scope) if declined is None else declined)]
    departed = tuple(row.text for row in rows if row.kind == Boundary.Kind.DEPARTED)
    # Without its mark, a declined question is kept clear of as a topic, and so in any wording.
    return Limits(tuple(topic.rstrip("?？") for topic in topics), departed=departed)


def sayable(scope: Scope) -> QuerySet[Memory]:
    """Her refusals are read by the same statement that reads the memories."""
    return memories.current(scope).exclude(pk__in=_unsayable.subquery(scope.elder.pk))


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


def decline_again(scope: Scope, topic_id: UUID, turn_ids: Sequence[UUID], thread_id: UUID | None) -> None:
    """For a restore, which has what she declined but not her words of refusal."""
    turns = Turn.objects.filter(conversation__elder=scope.elder, pk__in=turn_ids).exclude(text="")
    spans = [conversations.cite(scope, turn, 0, len(turn.text)) for turn in turns]
    thread = stories.threads(scope).filter(pk=thread_id).first() if thread_id else None
    if spans:
        about = {"about": thread.title if thread else ""}
        DeclinedTopic.objects.get_or_create(elder=scope.elder, pk=topic_id, defaults=about)[0].spans.add(*spans)


def _record(scope: Scope, turn: Turn, earlier: Sequence[Turn], offered: dict[Turn, StoryThread]) -> None:
    """Where it is unclear what she meant, all that she may have meant goes unmentioned."""
    text = overlays.blanked(turn)
    refusals = refusals_in(text, scope.elder.language)
    if not refusals and is_hesitant(parse(text, scope.elder.language)):
        _take_hint(scope, turn, text, earlier)
    for line in refusals:
        subject, refusal = subject_of(line), find_refusal(line)
        # "That's enough" with no subject ends a story, but takes back no fact.
        faint = bool(refusal and refusal.faint and not subject)
        if faint and (is_farewell(line) or line.lexicon["intents.postpone"].search(line.folded)):
            continue
        threads, facts = ([], []) if faint else _named(scope, subject or line.original)
        if subject and not (threads or facts):
            threads, facts = _named(scope, line.original)
            subject = "" if threads or facts else subject
        passages = [turn] if subject and (threads or facts) else [turn, *_just_before(earlier, offered)]
        hers = [passage for passage in passages if passage.speaker == Speaker.ELDER]
        threads += [offered[passage] for passage in passages if passage in offered]
        threads += _told_in(scope, hers)
        question = _decline_question(scope, earlier[-1]) if earlier and earlier[-1] in passages else ""
        if not (threads or facts or faint):
            is_unprompted = not (question or any(_tells_something(scope, passage) for passage in hers[1:]))
            threads += _meant_from_before(scope, turn, line, is_unprompted)
        for thread in threads:
            states.pause(thread)
        if faint and not threads:
            continue
        topic, _created = DeclinedTopic.objects.get_or_create(elder=scope.elder, said_in=turn, subject=subject)
        told = "".join(map(overlays.shown, hers[1:][-1:]))[:TOPIC_LENGTH]
        topic.about = threads[0].title if threads else told or question
        topic.save()
        spans = [conversations.cite(scope, passage, 0, len(passage.text)) for passage in hers]
        spans += [span for row in (*threads, *facts) for span in row.spans.all()]
        if added := {span.turn_id for span in spans} - set(topic.spans.values_list("turn", flat=True)):
            story = threads[0].pk if threads else None
            ledger.record("refusal", scope.elder, topic=topic.pk, turns=sorted(added), story=story)
        topic.spans.add(*spans)


def _take_hint(scope: Scope, turn: Turn, text: str, earlier: Sequence[Turn]) -> None:
    """Of a painful story, less than a refusal is enough. Any other is left alone, unless she left it unfinished."""
    meant = [*_named(scope, text)[0], *_told_in(scope, _just_before(earlier, ()))]
    meant = [thread for thread in meant if thread.last_discussed_at <= turn.said_at]
    it_hurts = moods.is_painful(parse(text, scope.elder.language))
    painful = meant if it_hurts else _painful(scope, meant)
    for thread in meant:
        if thread in painful:
            states.pause(thread)
        elif not thread.questions.filter(state=StoryQuestion.State.PROPOSED).exists():
            states.rest(thread, turn.said_at)


def _painful(scope: Scope, threads: list[StoryThread]) -> list[StoryThread]:
    texts, language = stories.texts(scope, threads), scope.elder.language
    return [one for one in threads if _is_sore(texts[one.pk], language)]


def _is_sore(story: str, language: Language) -> bool:
    return bool(themes(story)) or has("grievous", story) or moods.is_painful(parse(story, language))


def _tells_something(scope: Scope, turn: Turn) -> bool:
    return bool(keywords(turn.text)) and detect(turn.text, scope.elder.language) is Intent.NONE


def _meant_from_before(scope: Scope, turn: Turn, line: Line, is_unprompted: bool) -> list[StoryThread]:
    """She may name a story in words that it does not hold, so a painful one is taken to be meant."""
    if line.has("refusal.looking_back") or (is_unprompted and not subject_of(line)):
        return _last_told(scope, turn)
    return _painful(scope, _last_told(scope, turn)) if is_unprompted else []


def _told_in(scope: Scope, turns: Sequence[Turn]) -> list[StoryThread]:
    return list(stories.threads(scope).filter(latest__sentences__spans__turn__in=turns).distinct())


def _last_told(scope: Scope, turn: Turn) -> list[StoryThread]:
    """What "that business yesterday" means: the stories of the last call that had any."""
    before = stories.standing(scope).filter(last_discussed_at__range=(turn.said_at - LATELY, turn.said_at))
    latest = before.first()
    return list(before.filter(last_discussed_at__gt=latest.last_discussed_at - ONE_CALL)) if latest else []


def _decline_question(scope: Scope, turn: Turn) -> str:
    """The question that the companion had just put, if it had."""
    question = next(filter(is_question, sentences(overlays.shown(turn))), "")
    if turn.speaker != Speaker.COMPANION or not question:
        return ""
    asked = AskedQuestion.objects.filter(elder=scope.elder, asked_in=turn, declined=False)
    ledger.record_change(scope.elder, asked, declined=True)
    asked.update(declined=True)
    return question


def _named(scope: Scope, subject: str) -> tuple[list[StoryThread], list[Memory]]:
    threads = {thread.pk: thread for thread in stories.standing(scope)}
    facts = {memory.pk: memory for memory in memories.readable(scope)}
    texts = stories.texts(scope, threads.values()) | {key: memory.content for key, memory in facts.items()}
    keys = set(matching.naming(subject, texts))
    if named := themes(subject):
        keys |= {key for key, text in texts.items() if named & themes(text)}
    return [threads[key] for key in threads if key in keys], [facts[key] for key in facts if key in keys]


def _just_before(earlier: Sequence[Turn], offered: Container[Turn]) -> list[Turn]:
    """What "this" means: back to her last turn that said anything, or to what the companion brought up."""
    openings = AskedQuestion.objects.filter(asked_in__in=earlier).exclude(key="").values_list("asked_in", flat=True)
    relayed = FamilyQuestion.objects.filter(offered_in__in=earlier).values_list("offered_in", flat=True)
    found, new_subjects = [], {*openings, *relayed}
    for turn in reversed(earlier):
        found.append(turn)
        if turn in offered or turn.pk in new_subjects or (turn.speaker == Speaker.ELDER and keywords(turn.text)):
            break
    return found
