"""A story while one conversation is being worked into it. Nothing is written until all of it has been."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from core.access import Scope
from core.models import Span, Turn
from providers.text import fold
from stories import reading
from stories.models import StoryQuestion, StorySentence, StoryThread
from stories.prose.revisions import Cited, stored_sentences
from stories.threads import questions


@dataclass(eq=False)
class Draft:
    thread: StoryThread | None
    """None for a story that this conversation begins."""
    title: str
    topic: str
    text: str
    """Its title and what may be read of it, for matching."""
    told_at: datetime
    unfinished: bool = False
    taken_up_in: Turn | None = None
    left_in: Turn | None = None
    """The first and the last turn of this conversation that told of it."""
    changed: bool = False
    elements: list[tuple[str, Cited]] = field(default_factory=list)
    question: Cited | None = None
    finished: bool = False

    def __post_init__(self) -> None:
        self.folded = fold(self.text)

    @cached_property
    def sentences(self) -> list[Cited]:
        return [Cited.of(row) for row in stored_sentences(self.thread)] if self.thread else []

    @cached_property
    def earlier(self) -> list[StorySentence]:
        """Of every revision, so that a repeat brings back nothing that a person changed, cut or turned down."""
        return list(StorySentence.objects.filter(revision__thread=self.thread)) if self.thread else []

    def write(self, sentences: Sequence[Cited]) -> None:
        added = [sentence.text for sentence in sentences if sentence not in self.sentences]
        self.sentences, self.changed = list(sentences), True
        self.text = " ".join([self.text + ";", *added]).strip()
        self.folded = fold(self.text)


def standing_drafts(scope: Scope) -> list[Draft]:
    threads = list(reading.standing(scope).exclude(latest=None))
    texts = reading.texts(scope, threads)
    waiting = StoryQuestion.objects.filter(elder=scope.elder, state__in=questions.UNSETTLED)
    unfinished = set(waiting.values_list("thread", flat=True))
    return [
        Draft(row, row.title, row.topic, f"{row.title}; {texts[row.pk]}", row.last_discussed_at, row.pk in unfinished)
        for row in threads
    ]


def overlap(ours: Sequence[Span], theirs: Sequence[Span]) -> bool:
    return any(a.turn_id == b.turn_id and a.start < b.end and b.start < a.end for a in ours for b in theirs)
