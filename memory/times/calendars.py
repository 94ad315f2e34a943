"""Days of the solar and lunar calendars. Each range ends on the day after its last."""

from datetime import date, timedelta
from functools import lru_cache

from lunar_python import Lunar, LunarMonth

Days = tuple[date, date]
LUNAR_YEARS = range(1800, 2200)
"""lunar-python keeps its lock for good if a year fails to compute. It remembers only one, and each takes 10 ms."""


def days(first: date, count: int = 1) -> Days:
    return first, first + timedelta(days=count)


def years(first: int, last: int) -> Days:
    return date(first, 1, 1), date(last + 1, 1, 1)


def months(year: int, month: int, count: int = 1) -> Days:
    """`month` may run past either end of the year."""
    first, last = (divmod(year * 12 + month - 1 + ahead, 12) for ahead in (0, count))
    return date(first[0], first[1] + 1, 1), date(last[0], last[1] + 1, 1)


@lru_cache(maxsize=4096)
def lunar(year: int, month: int, day: int | None) -> Days:
    """A leap month is negative. 三十 of a short month is its last day."""
    found = LunarMonth.fromYm(_known(year), month)
    if found is None or not 1 <= (day or 1) <= 30:
        raise ValueError("no such lunar date")
    solar = Lunar.fromYmd(year, month, min(day or 1, found.getDayCount())).getSolar()
    return days(date(solar.getYear(), solar.getMonth(), solar.getDay()), 1 if day else found.getDayCount())


@lru_cache(maxsize=4096)
def solar_term(year: int, name: str) -> Days:
    # A year's table starts with the winter solstice before it.
    solar = Lunar.fromYmd(_known(year) + (name == "冬至"), 6, 1).getJieQiTable()[name]
    return days(date(solar.getYear(), solar.getMonth(), solar.getDay()))


def nth_weekday(year: int, month: int, weekday: int, nth: int) -> Days:
    first = date(year, month, 1)
    return days(first + timedelta(days=(weekday - first.weekday()) % 7 + 7 * (nth - 1)))


def _known(year: int) -> int:
    if year not in LUNAR_YEARS:
        raise ValueError("no lunar calendar for that year")
    return year
