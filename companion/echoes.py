"""Which of her earlier words a reply repeated, so that the reply goes when they do."""

from collections.abc import Iterable

from companion.models import SummarySentence
from core.models import Derived, Turn
from memory.models import Memory
from memory.ranking.terms import keywords
from stories.models import StoryQuestion, StoryThread


def note(reply: Turn, background: Iterable[Derived]) -> None:
    said = keywords(reply.text)
    repeated = [row for row in background if said & keywords(_wording(row))]
    reply.echoes.add(*(span for row in repeated for span in row.spans.all()))


def _wording(row: Derived) -> str:
    match row:
        case Memory():
            return row.content
        case StoryThread():
            return row.title
        case StoryQuestion() | SummarySentence():
            return row.text
    return ""
