"""From the parts of a time to its range."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import Any, Literal

from memory.times import calendars
from memory.times.calendars import Days
from memory.times.numbers import bounds, value

Kind = Literal["relative", "date", "lunar", "year", "era", "age", "stage", "season", "duration", "routine", "vague"]
Lean = Literal["past", "future"]
Slots = dict[str, Any]
"""What the rules in the lexicons captured or state. `zh.toml` lists them."""

MINGUO = 1911
UNIT_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}
SMALL_HOURS = 4
_WITHIN_YEAR = {"month", "season", "term", "day"}


def resolve(
    slots: Slots, said_at: datetime, birth_year: int | None, lean: Lean
) -> tuple[Kind, datetime | None, datetime | None]:
    kind = _kind(slots)
    if kind in ("duration", "routine", "vague"):
        return kind, None, None
    try:
        found = _days(slots, said_at.date(), birth_year, slots.get("lean", lean))
        if found is None:
            return kind, None, None
        since, until = (datetime.combine(day, time.min, said_at.tzinfo) for day in found)
    except (ValueError, OverflowError):
        return kind, None, None
    if until - since == timedelta(days=1) and (hours := _hours(slots)):
        return kind, since + timedelta(hours=hours[0]), since + timedelta(hours=hours[1])
    return kind, since, until


def _kind(slots: Slots) -> Kind:
    marks: dict[str, Kind] = {"every": "routine", "lasts": "duration", "vague": "vague", "era": "era", "age": "age"}
    marks |= {"stage": "stage", "lunar": "lunar", "month": "date", "term": "date", "day": "date"}
    marks |= {"year": "year", "minguo": "year", "decade": "year", "season": "season"}
    return next((kind for slot, kind in marks.items() if slot in slots), "relative")


def _number(slot: str | int) -> int:
    return slot if isinstance(slot, int) else value(slot)


def _days(slots: Slots, today: date, birth_year: int | None, lean: Lean) -> Days | None:
    if "count" in slots:
        return _counted(slots, today)
    if "around" in slots:
        return today + timedelta(days=slots["around"][0]), today + timedelta(days=slots["around"][1] + 1)
    if slots.keys() & {"era", "age", "stage", "year", "minguo", "decade", "years_off"}:
        span = _years(slots, today, birth_year)
        if span and span[0] == span[1] and slots.keys() & _WITHIN_YEAR:
            return _in_year(slots, span[0], today)
        return calendars.years(*span) if span else None
    if "months_off" in slots:
        return _in_month(slots, today.year, today.month + slots["months_off"])
    if slots.keys() & {"month", "season", "term"}:
        found = []
        for year in range(today.year - 2, today.year + 2):
            with suppress(ValueError):
                found.append(_in_year(slots, year, today))
        return _nearest(found, today, lean, strictly="lean" in slots)
    if "day" in slots or "third" in slots:
        found = []
        for month in range(today.month - 2, today.month + 3):
            with suppress(ValueError):
                year, index = divmod(today.year * 12 + month - 1, 12)
                lunar = "lunar" in slots
                found.append(
                    _in_year(slots | {"month": index + 1}, year, today) if lunar else _in_month(slots, year, index + 1)
                )
        return _nearest(found, today, lean)
    if "weekday" in slots or "weeks_off" in slots:
        return _in_week(slots, today, lean)
    return calendars.days(today + timedelta(days=slots.get("days_off", 0)))


def _counted(slots: Slots, today: date) -> Days:
    """三天前, in two weeks. The larger the unit, the rougher the answer."""
    least, most = sorted(slots["sign"] * count for count in bounds(slots["count"]))
    if slots["unit"] == "year":
        return calendars.years(today.year + least, today.year + most)
    unit = UNIT_DAYS[slots["unit"]]
    return today + timedelta(days=least * unit - unit // 2), today + timedelta(days=most * unit + unit // 2 + 1)


def _years(slots: Slots, today: date, birth_year: int | None) -> tuple[int, int] | None:
    if "era" in slots:
        return slots["era"][0], slots["era"][1]
    if "age" in slots or "stage" in slots:
        least, most = slots.get("stage") or bounds(slots["age"])
        most += slots.get("spread", 0)
        return (birth_year + least, birth_year + most) if birth_year else None
    if "decade" in slots:
        first = _number(slots["decade"])
        first = first if first > 1000 else 1900 + first * (10 if first < 10 else 1)
        return first, first + 9
    if "minguo" in slots:
        year = MINGUO + _number(slots["minguo"])
    elif "year" in slots:
        year = _number(slots["year"])
        if year < 100:
            year += 2000 if 2000 + year <= today.year else 1900
    else:
        year = today.year + slots["years_off"]
    return year, year


def _in_year(slots: Slots, year: int, today: date) -> Days:
    if "term" in slots:
        return calendars.solar_term(year, slots["term"])
    if "month" not in slots:
        return calendars.months(year, *slots["season"]) if "season" in slots else calendars.years(year, year)
    month = _number(slots["month"])
    if not 1 <= month <= 12:
        raise ValueError("no such month")
    if "nth" in slots:
        return calendars.nth_weekday(year, month, *slots["nth"])
    if "lunar" not in slots:
        return _in_month(slots, year, month)
    # 今年除夕 is the eve of this year's new year.
    year -= "eve" in slots and "years_off" in slots and today.month < 7
    day = _number(slots["day"]) if "day" in slots else None
    found = calendars.lunar(year, -month if "leap" in slots else month, day)
    return calendars.days(found[0], slots["length"]) if "length" in slots else found


def _in_month(slots: Slots, year: int, month: int) -> Days:
    first, after = calendars.months(year, month)
    if "day" in slots:
        return calendars.days(first.replace(day=_number(slots["day"])), slots.get("length", 1))
    if "third" in slots:
        start = first + timedelta(days=10 * slots["third"])
        return start, after if slots["third"] == 2 else start + timedelta(days=10)
    return first, after


def _in_week(slots: Slots, today: date, lean: Lean) -> Days | None:
    monday = today - timedelta(days=today.weekday())
    offset, length = slots.get("weekday", 0), slots.get("length", 1) if "weekday" in slots else 7
    if "weeks_off" in slots:
        return calendars.days(monday + timedelta(weeks=slots["weeks_off"], days=offset), length)
    weeks = (calendars.days(monday + timedelta(weeks=off, days=offset), length) for off in (-1, 0, 1))
    if "weeks_on" in slots and (coming := _nearest(weeks, today, "future", strictly=True)):
        return calendars.days(coming[0] + timedelta(weeks=slots["weeks_on"]), length)
    return _nearest(weeks, today, lean, strictly="lean" in slots)


def _nearest(ranges: Iterable[Days], today: date, lean: Lean, *, strictly: bool = False) -> Days | None:
    """`strictly` leaves out the one that is under way: last summer, said in July."""
    if lean == "future":
        return min((r for r in ranges if (r[0] if strictly else r[1]) > today), default=None)
    return max((r for r in ranges if (r[1] if strictly else r[0]) <= today), default=None)


def _hours(slots: Slots) -> tuple[int, int] | None:
    part = slots.get("part")
    if "hour" not in slots or (hour := _number(slots["hour"])) > 24:
        return (part[0], part[1]) if part else None
    # With no more said, two o'clock is in the afternoon.
    if (part and hour < part[0] - 1 and hour + 12 <= part[1]) or (not part and 0 < hour <= SMALL_HOURS + 1):
        hour += 12
    return hour, hour + 1
