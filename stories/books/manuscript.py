"""A book as plain values, which every format sets in its own way. No text here is ever markup."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any


@dataclass(frozen=True)
class Picture:
    file: str
    """A JPEG in the folder where the book is made."""
    width: int
    height: int
    caption: str = ""


@dataclass(frozen=True)
class Story:
    key: str
    title: str
    paragraphs: list[str]
    pictures: list[Picture] = field(default_factory=list)
    link: str = ""
    """Plays it in her own voice."""
    note: str = ""
    """Who else had a hand in the wording."""
    ai_written: bool = False


@dataclass(frozen=True)
class Chapter:
    key: str
    number: str
    title: str
    stories: list[Story]


@dataclass(frozen=True)
class Moment:
    time: str
    title: str
    key: str = ""
    """Of the story that tells it."""


@dataclass(frozen=True)
class Period:
    title: str
    moments: list[Moment]


@dataclass(frozen=True)
class Person:
    name: str
    quote: str
    keys: list[str]
    """Of the stories that name them."""
    picture: Picture | None = None


@dataclass(frozen=True)
class Manuscript:
    id: str
    language: str
    title: str
    subtitle: str
    teller: str
    dedication: list[str]
    cover: Picture | None
    chapters: list[Chapter]
    album: list[Picture]
    """Those that belong to no story."""
    timeline: list[Period]
    people: list[Person]
    colophon: list[str]
    words: dict[str, str]
    """Headings and labels, in the book's language."""
    made_at: str
    large_print: bool = False
    aigc: str = ""
    """The metadata that must go with AI-written passages; empty if there are none."""

    @property
    def stories(self) -> list[Story]:
        return [story for chapter in self.chapters for story in chapter.stories]

    @property
    def pictures(self) -> list[Picture]:
        found = [self.cover, *(one for story in self.stories for one in story.pictures), *self.album]
        found += [person.picture for person in self.people]
        return list({picture.file: picture for picture in found if picture}.values())

    def place_of(self, character: str) -> str:
        """The title of the first story or section that has it."""
        places: list[tuple[str, Any]] = [(story.title, asdict(story)) for story in self.stories]
        places += [(chapter.title, chapter.title) for chapter in self.chapters]
        whole = asdict(self)
        places += [(self.words[name], whole[name]) for name in ("dedication", "album", "people")]
        found = (title for title, part in places if any(character in text for text in _texts(part)))
        return next(found, self.words["cover"])


def _texts(part: Any) -> Iterator[str]:
    if isinstance(part, str):
        yield part
    elif isinstance(part, dict | list):
        for inner in part.values() if isinstance(part, dict) else part:
            yield from _texts(inner)
