"""The days on which a reminder falls."""

from calendar import monthrange
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import count

from lunar_python import Solar

from companion.care.models import Reminder
from memory.times import calendars


def in_year(year: int, month: int, day: int, *, lunar: bool) -> date:
    """A day that this year lacks falls on the last of its month."""
    if lunar:
        return calendars.lunar(year, month, day)[0]
    return date(year, month, min(day, monthrange(year, month)[1]))


def next_yearly(month: int, day: int, start: date, *, lunar: bool) -> date:
    # The end of a lunar year lies in the next solar one.
    yearly = (in_year(year, month, day, lunar=lunar) for year in count(start.year - 1))
    return next(found for found in yearly if found >= start)


def lunar_date(day: date) -> tuple[int, int]:
    """A leap month counts as the month that it repeats."""
    lunar = Solar.fromYmd(day.year, day.month, day.day).getLunar()
    return abs(lunar.getMonth()), lunar.getDay()


def upcoming(reminder: Reminder, start: date) -> date | None:
    """Its first day from `start` on."""
    start = max(start, reminder.first_day)
    if reminder.month and reminder.day:
        return next_yearly(reminder.month, reminder.day, start, lunar=reminder.repeat == Reminder.Repeat.LUNAR)
    if reminder.repeat == Reminder.Repeat.WEEKLY:
        return start + timedelta(days=(reminder.first_day - start).days % 7)
    return start if start == reminder.first_day else None


def between(reminder: Reminder, start: date, last: date) -> Iterator[date]:
    while (day := upcoming(reminder, start)) and day <= last:
        yield day
        start = day + timedelta(days=1)
