"""What a replay reports, read as her family would read it."""

from collections.abc import Iterable
from typing import Any

from companion import boundaries
from companion.brief.types import Brief
from companion.care import reminders
from companion.safety import reading as safety
from companion.summaries import summaries
from core.access import Scope
from core.models import Span
from core.sources import conversations, overlays
from memory import reading as memory_reading
from memory.graph import reading as graph
from memory.graph.profile import reading as profile
from stories import reading as story_reading
from stories.threads import questions


def brief(frozen: Brief) -> dict[str, Any]:
    lead = f"{frozen.lead.title} {frozen.lead.question}".strip() if frozen.lead else None
    return {"facts": [fact.text for fact in frozen.facts], "lead": lead}


def memories(name: str, scope: Scope) -> list[dict[str, Any]]:
    return [
        {
            "elder": name,
            "type": memory.type,
            "category": memory.category,
            "about": memory.about,
            "content": memory.content,
            "quotes": _quotes(memory.spans.all()),
        }
        for memory in memory_reading.current(scope).prefetch_related(overlays.SPAN_DETAILS).order_by("updated_at")
    ]


def threads(name: str, scope: Scope) -> list[dict[str, Any]]:
    standing = list(story_reading.standing(scope).reverse())
    texts, found = story_reading.texts(scope, standing), []
    for thread in standing:
        spans = {span for row in story_reading.sentences(scope, thread.latest_id) for span in row.spans.all()}
        found.append(
            {
                "elder": name,
                "title": thread.title,
                "state": thread.state,
                "text": texts[thread.pk],
                "quotes": _quotes(spans),
                "conversations": len({span.turn.conversation_id for span in spans}),
            }
        )
    return found


def family_view(scope: Scope) -> list[str]:
    talks, stories = list(conversations.talks(scope).reverse()), list(story_reading.threads(scope))
    return [
        *(line.text for talk in talks for line in conversations.transcript(scope, talk)),
        *(sentence for summary in summaries(scope, talks).values() for sentence in summary),
        *(memory.content for memory in memory_reading.listed(scope)),
        *(thread.title for thread in stories),
        *story_reading.texts(scope, stories).values(),
        *(sentence.text for thread in stories for sentence in story_reading.polished(scope, thread.latest_id)),
        *(question.text for thread in stories for question in questions.of(scope, thread)),
        *(sentence.text for sentence in profile.sentences(scope)),
        *(name for node in graph.nodes(scope) for name in (node.name, *node.aliases)),
        *(topic.text for topic in boundaries.declined_topics(scope) if topic.text),
        *(reminder.text for reminder in reminders.visible(scope)),
        *safety.texts(scope),
    ]


def _quotes(spans: Iterable[Span]) -> list[str]:
    return [source.quote for source in overlays.sources(spans)]
