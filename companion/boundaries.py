"""What she has declined to talk about, and what that keeps the companion from bringing up."""

from collections.abc import Container, Sequence
from uuid import UUID

from django.db.models import QuerySet

from companion.models import DeclinedTopic
from companion.replies.intents import Intent, detect, refusal_subject
from core import conversations, overlays
from core.access import Scope
from core.models import Speaker, Turn
from memory import reading as memories
from memory.models import Memory
from memory.ranking.terms import keywords
from stories import drafting, matching
from stories import reading as stories
from stories.models import StoryThread

TOPIC_LENGTH = 40
LOOKING_BACK = 6


def declined_turns(scope: Scope) -> set[UUID]:
    """A refusal holds even if its own words are later sealed."""
    topics = DeclinedTopic.objects.filter(elder=scope.elder).values_list("spans__turn", flat=True)
    paused = StoryThread.objects.filter(elder=scope.elder, state=StoryThread.State.PAUSED)
    return set(filter(None, [*topics, *paused.values_list("latest__sentences__spans__turn", flat=True)]))


def sayable(scope: Scope, declined: set[UUID] | None = None) -> QuerySet[Memory]:
    """`declined` saves asking for `declined_turns` again."""
    turns = declined_turns(scope) if declined is None else declined
    citing = Memory.spans.through.objects.filter(span__turn__in=turns).values("memory")
    return memories.current(scope).exclude(pk__in=citing)


def record_refusals(scope: Scope, turns: Sequence[Turn], offered: dict[Turn, StoryThread]) -> None:
    """Call it once this conversation's stories are stored. `offered` has the companion's turns that raised a story.

    Where it is unclear what she meant, all that she may have meant goes unmentioned: she can always raise it herself.
    """
    language = scope.elder.language
    for index, turn in enumerate(turns):
        text = overlays.blanked(turn)
        if turn.speaker != Speaker.ELDER or detect(text, language) is not Intent.REFUSAL:
            continue
        subject = refusal_subject(text, language)
        threads, facts = _named(scope, subject or text)
        passages = [turn]
        if not (subject and (threads or facts)):
            passages += _just_before(turns[:index], offered)
            threads += [offered[earlier] for earlier in passages if earlier in offered]
        hers = [passage for passage in passages if passage.speaker == Speaker.ELDER]
        threads += stories.threads(scope).filter(latest__sentences__spans__turn__in=hers).distinct()
        for thread in threads:
            drafting.pause(thread)
        name = subject or next((t.title for t in threads), "") or "".join(overlays.shown(t) for t in hers[1:][-1:])
        if not scope.rows(DeclinedTopic).filter(spans__turn=turn, text=name[:TOPIC_LENGTH]).exists():
            spans = [conversations.cite(scope, passage, 0, len(passage.text)) for passage in hers]
            spans += [span for row in (*threads, *facts) for span in row.spans.all()]
            DeclinedTopic.objects.create(elder=scope.elder, text=name[:TOPIC_LENGTH]).spans.set(spans)


def _named(scope: Scope, subject: str) -> tuple[list[StoryThread], list[Memory]]:
    threads = {thread.pk: thread for thread in stories.standing(scope)}
    facts = {memory.pk: memory for memory in memories.readable(scope).defer("vector")}
    texts = stories.texts(scope, threads.values()) | {key: memory.content for key, memory in facts.items()}
    keys = matching.naming(subject, texts)
    return [threads[key] for key in keys if key in threads], [facts[key] for key in keys if key in facts]


def _just_before(earlier: Sequence[Turn], offered: Container[Turn]) -> list[Turn]:
    """What "this" means: back to her last turn that said anything, or to the story that the companion offered."""
    found = []
    for turn in reversed(earlier[-LOOKING_BACK:]):
        found.append(turn)
        if turn in offered or (turn.speaker == Speaker.ELDER and keywords(turn.text)):
            break
    return found
