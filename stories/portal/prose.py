"""Setting a story's sentences as paragraphs."""

from collections.abc import Iterable
from dataclasses import dataclass

from core import overlays
from stories.models import StorySentence

# In UTF-8 bytes, which measure a Chinese and an English paragraph about alike.
PARAGRAPH_LENGTH = 240


@dataclass(frozen=True)
class Sentence:
    number: int
    text: str
    written_by: str
    sources: list[overlays.Source]

    @property
    def doubtful(self) -> bool:
        return any(source.doubtful for source in self.sources)


def paragraphs(sentences: Iterable[StorySentence]) -> list[list[Sentence]]:
    found: list[list[Sentence]] = []
    for number, row in enumerate(sentences, start=1):
        if not found or sum(len(sentence.text.encode()) for sentence in found[-1]) >= PARAGRAPH_LENGTH:
            found.append([])
        found[-1].append(Sentence(number, row.text, row.written_by, overlays.sources(row.spans.all())))
    return found
