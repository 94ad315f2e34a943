"""Setting a story's sentences as paragraphs."""

from collections.abc import Iterable
from dataclasses import dataclass

from core.sources import overlays
from stories.lexicon import has
from stories.models import PolishedSentence, StorySentence

# In UTF-8 bytes, which measure a Chinese and an English paragraph about alike.
SHORTEST_PARAGRAPH, LONGEST_PARAGRAPH = 120, 420


@dataclass(frozen=True)
class Sentence:
    number: int
    text: str
    written_by: str
    sources: list[overlays.Source]

    @property
    def doubtful(self) -> bool:
        return any(source.doubtful for source in self.sources)


def paragraphs(sentences: Iterable[StorySentence | PolishedSentence]) -> list[list[Sentence]]:
    found: list[list[Sentence]] = []
    for number, row in enumerate(sentences, start=1):
        written_by = row.written_by if isinstance(row, StorySentence) else ""
        sentence = Sentence(number, row.text, written_by, overlays.sources(row.spans.all()))
        if not found or _begins_afresh(sentence, found[-1]):
            found.append([])
        found[-1].append(sentence)
    return found


def _begins_afresh(sentence: Sentence, paragraph: list[Sentence]) -> bool:
    """Where the story moves on in time, or where she took it up on another day."""
    length = sum(len(one.text.encode()) for one in paragraph)
    days = [{source.conversation_id for source in one.sources} for one in (sentence, paragraph[-1])]
    moves_on = has("step", sentence.text) or not (sentence.written_by or days[0] & days[1])
    return length >= (SHORTEST_PARAGRAPH if moves_on else LONGEST_PARAGRAPH)
