"""What is found in an utterance. Offsets count characters of the text given, and every `text` is in her script."""

from dataclasses import dataclass
from typing import Literal

CONTEXT = 20
"""Characters kept on each side of a mention."""

Group = Literal["family", "friend", "other", "pet"]


@dataclass(frozen=True)
class Found:
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Clause(Found):
    tidied: str
    """Without fillers and stutters."""
    sentence: int
    asked: bool


@dataclass(frozen=True)
class Tag(Found):
    """A topic or an emotion, and the words that show it."""

    label: str


@dataclass(frozen=True)
class Person(Found):
    relation: str
    """Her word for them (闺女, 女儿的婆婆); empty when she gave only a name."""
    role: str
    """The same for every word for one relation (daughter, spouse, neighbour); empty when it is not known."""
    group: Group
    name: str
    context: str
    hers: bool = True
    """False for someone else's relative: 他儿子, 老王的女儿."""


@dataclass(frozen=True)
class Place(Found):
    vague: bool
    """那里, 老家: she named no place."""
    context: str


@dataclass(frozen=True)
class Event(Found):
    """A sentence in which someone does something, long enough to stand by itself."""

    topics: tuple[str, ...]
    emotions: tuple[str, ...]


def context_of(text: str, start: int, end: int) -> str:
    return text[max(start - CONTEXT, 0) : end + CONTEXT]
