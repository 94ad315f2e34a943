"""Which of her earlier words a reply repeated, so that the reply goes when they do."""

from collections.abc import Iterable

from companion.models import ContextSnapshot, SummarySentence
from core.models import Derived, Turn
from memory.models import Memory
from memory.ranking.terms import keywords
from stories.models import StoryQuestion, StoryThread


def note(reply: Turn, background: Iterable[Derived]) -> None:
    said = keywords(reply.text)
    repeated = [row for row in background if said & keywords(_wording(row))]
    reply.echoes.add(*(span for row in repeated for span in row.spans.all()))
    _note_last_words(reply, said)


def _note_last_words(reply: Turn, said: frozenset[str]) -> None:
    """The end of her last call is in the brief as turns, from which no row has been made yet."""
    snapshot = ContextSnapshot.objects.filter(conversation=reply.conversation_id).only("reasons").first()
    if snapshot and (turn_ids := [key for key, reason in snapshot.reasons.items() if reason == "last_words"]):
        spans = snapshot.spans.filter(turn__in=turn_ids).select_related("turn")
        reply.echoes.add(*(span for span in spans if said & keywords(span.turn.text)))


def _wording(row: Derived) -> str:
    match row:
        case Memory():
            return row.content
        case StoryThread():
            return row.title
        case StoryQuestion() | SummarySentence():
            return row.text
    return ""
