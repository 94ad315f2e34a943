"""The lines that the companion can say without a model, and the prompt's fixed words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from typing import Any

from companion.replies.data import load
from providers.ports import Language

_DAY_PARTS_FROM_HOUR = (0, 5, 12, 13, 18)


@dataclass(frozen=True)
class Topic:
    questions: Mapping[str, str]
    """By what each one asks."""
    remarks: tuple[str, ...]


@dataclass(frozen=True)
class About:
    """What may be said of one kind of person or thing, which stands in for {x}: of long ago, and of the present."""

    then: Mapping[str, str]
    now: Mapping[str, str]
    remarks_then: Sequence[str] = ()
    remarks_now: Sequence[str] = ()


@dataclass(frozen=True)
class Opening:
    """A question of the bank, with what follows a full answer and what follows a vague one."""

    area: str
    question: str
    deeper: str
    concrete: str

    @property
    def is_of_the_past(self) -> bool:
        return self.area != "hobbies"


@dataclass(frozen=True)
class Phrasebook:
    lines: Mapping[str, list[str]]
    topics: Mapping[str, Topic]
    calendar: Mapping[str, Any]
    unknown_numbers: Mapping[str, str]
    bank: Mapping[str, Opening]
    mentions: Mapping[str, About]
    reactions: Mapping[str, list[str]]

    def is_stock(self, question: str) -> bool:
        """Such as "And then?", which asks something new each time."""
        return any(question in line for lines in self.lines.values() for line in lines)

    def numbers(self, region: str) -> dict[str, str]:
        return {**self.unknown_numbers, **load("phrases", "numbers").get(region.upper(), {})}

    def month_day(self, day: date) -> str:
        return str(self.calendar["date"].format(month=self.calendar["months"][day.month - 1], day=day.day))

    def weekday(self, day: date) -> str:
        return str(self.calendar["weekdays"][day.weekday()])

    def day(self, day: date, today: date) -> str:
        """Such as "tomorrow", or the date when it is further off."""
        offset = (day - today).days
        if abs(offset) <= 2:
            return str(self.calendar["near_days"][offset + 2])
        return str(self.calendar["on_date"].format(date=self.month_day(day)))

    def clock(self, now: datetime) -> str:
        part = self.calendar["day_parts"][sum(now.hour >= hour for hour in _DAY_PARTS_FROM_HOUR) - 1]
        slots = {"date": self.month_day(now), "weekday": self.weekday(now), "hour": now.hour % 12 or 12}
        return str(self.calendar["clock"].format(**slots, minute=now.minute, part=part))


@cache
def phrasebook(language: Language) -> Phrasebook:
    data = load("phrases", language)
    topics = {
        name: Topic({key: line for key, line in entry.items() if key != "remarks"}, tuple(entry["remarks"]))
        for name, entry in data["topics"].items()
    }
    bank = {
        f"{area}.{name}": Opening(area, *questions)
        for area, entries in data["bank"].items()
        for name, questions in entries.items()
    }
    mentions = {kind: About(**entry) for kind, entry in data["mentions"].items()}
    numbers = data["unknown_numbers"]
    return Phrasebook(data["lines"], topics, data["calendar"], numbers, bank, mentions, data["reactions"])


def prompt_words(language: Language) -> Mapping[str, Any]:
    return load("prompts", language)
