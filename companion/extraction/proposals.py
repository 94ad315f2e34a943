"""What an extractor reads, and what it may propose. Both engines speak these types, and so does the gate."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from memory.understanding import splitting
from providers.ports import Language

FORMAT_VERSION = 1

Speaker = Literal["elder", "companion", "other"]
MemoryType = Literal["general", "health"]
Category = Literal[
    "preference", "family", "habit", "event", "profile", "plan", "sleep", "diet", "activity", "medication", "discomfort"
]
HEALTH_CATEGORIES = frozenset({"sleep", "diet", "activity", "medication", "discomfort"})
Change = Literal["", "changed", "corrected", "cancelled"]
"""What she says of an earlier fact: it was true and is no longer, it never was, or the plan is off."""
Topic = Literal["childhood", "work", "family", "hobbies", "hardship", "joy", "war", "other"]
ElementKind = Literal["person", "place", "time", "event", "outcome", "feeling"]

HIDDEN = splitting.HIDDEN
"""Stands, character for character, for what an extractor may not read: secrets, sealed and retracted words."""


@dataclass(frozen=True)
class Line:
    """One turn of the conversation."""

    number: int
    speaker: Speaker
    text: str


@dataclass(frozen=True)
class Dialogue:
    language: Language
    lines: Sequence[Line]
    asker: Speaker = "companion"
    """Whose questions her short answers lean on. In an interview they are the other speakers'."""


@dataclass(frozen=True)
class Quote:
    """Characters start to end of the line with this number."""

    line: int
    start: int
    end: int


@dataclass(frozen=True)
class Statement:
    """A sentence for people to read, and her words that bear it out."""

    text: str
    quotes: tuple[Quote, ...]


@dataclass(frozen=True)
class MemoryProposal:
    statement: Statement
    category: Category
    about: Literal["self", "other"] = "self"
    subject: str = ""
    """Her own word for whom it is about (女儿, 老周); empty for herself."""
    time_phrase: str = ""
    """Verbatim."""
    confidence: float = 1.0
    importance: float = 0.5
    passing: bool = False
    """True of a state or an errand that will be over within days: today's headache, tomorrow's check-up."""
    change: Change = ""
    replaces: str = ""
    """Her own words for what it takes the place of, if she gave them: the 老大 of 不是老大，是老二."""

    @property
    def type(self) -> MemoryType:
        return "health" if self.category in HEALTH_CATEGORIES else "general"


@dataclass(frozen=True)
class Element:
    kind: ElementKind
    statement: Statement


@dataclass(frozen=True)
class StoryProposal:
    title: str
    topic: Topic
    sentences: tuple[Statement, ...]
    elements: tuple[Element, ...] = ()
    follow_up: Statement | None = None
    """A question worth asking another day, with the words that prompt it. Never a fact."""
    continues: bool = False
    """She took up something told before (上回说那台车床), so it may be slight by itself."""
    slight: bool = False
    """Too little to be a story by itself: it is kept only as more of one told before."""


@dataclass(frozen=True)
class Answer:
    """She answered the question that the companion asked in line `question`."""

    question: int
    quote: Quote


@dataclass(frozen=True)
class Extraction:
    memories: tuple[MemoryProposal, ...] = ()
    stories: tuple[StoryProposal, ...] = ()
    summary: tuple[Statement, ...] = ()
    answers: tuple[Answer, ...] = ()


@dataclass(frozen=True)
class Rejection:
    """Why the gate dropped a proposal, or fell back to her own clause. It holds no words."""

    item: Literal["memory", "sentence", "title", "element", "follow_up", "summary", "answer"]
    reason: str
    fell_back: bool


class Extractor(Protocol):
    id: str

    def extract(self, dialogue: Dialogue) -> Extraction:
        """Blocks. Raises ProviderError rather than return an empty result that it does not mean."""
