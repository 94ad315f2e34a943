"""A story as it stands in the revision form, which must never lose what was typed."""

from dataclasses import dataclass, replace
from typing import Self
from uuid import UUID

from django.core.exceptions import BadRequest
from django.http import QueryDict

from core.access import Scope
from stories import reading
from stories.models import StoryThread
from stories.review import Wording


@dataclass(frozen=True)
class Line:
    """`was` is the sentence as the form first showed it. A new line has no id."""

    text: str = ""
    was: str = ""
    id: UUID | None = None
    dropped: bool = False


@dataclass(frozen=True)
class Draft:
    version: int
    title: str
    title_was: str
    lines: list[Line]

    @classmethod
    def of(cls, scope: Scope, thread: StoryThread) -> Self:
        lines = [Line(row.text, row.text, row.pk) for row in reading.sentences(scope, thread.latest_id)]
        return cls(thread.version, thread.title, thread.title, lines or [Line()])

    @classmethod
    def posted(cls, data: QueryDict) -> Self:
        dropped = set(data.getlist("drop"))
        try:
            columns = zip(data.getlist("text"), data.getlist("was"), data.getlist("id"), strict=True)
            lines = [
                Line(_unix_lines(text), _unix_lines(was), UUID(pk) if pk else None, str(place) in dropped)
                for place, (text, was, pk) in enumerate(columns)
            ]
        except ValueError:
            raise BadRequest from None
        return cls(version_in(data), data.get("title", ""), data.get("title_was", ""), lines)

    def wordings(self) -> list[Wording]:
        return [Wording("" if line.dropped else line.text, line.id) for line in self.lines]

    def with_new_line(self, place: int) -> Self:
        return replace(self, lines=[*self.lines[:place], Line(), *self.lines[place:]])

    def carried_onto(self, newer: Self) -> Self:
        """The newer story with these edits laid over it. An edit whose sentence has gone becomes a line of its own."""
        lines, place = list(newer.lines), 0
        for line in self.lines:
            same = (i for i in range(place, len(lines)) if line.id and lines[i].was == line.was)
            if (found := next(same, None)) is not None:
                lines[found] = replace(line, id=lines[found].id)
                place = found + 1
            elif line.text.strip() and line.text != line.was and not line.dropped:
                lines.insert(place, Line(line.text))
                place += 1
        return replace(newer, title=newer.title if self.title == self.title_was else self.title, lines=lines)


def version_in(data: QueryDict) -> int:
    try:
        return int(data.get("version", ""))
    except ValueError:
        raise BadRequest from None


def _unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n")
