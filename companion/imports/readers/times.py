"""Offsets into a recording, and dates as people and programs write them."""

import re
from contextlib import suppress
from datetime import date, datetime, time

from companion.imports.readers import lexicon

OFFSET = r"\d{1,3}[:：]\d{1,2}(?:[:：]\d{1,2})?(?:[.,]\d{1,3})?"
BRACKETED = rf"[\[(（【]?(?P<start>{OFFSET})(?: ?(?:-+>?|[–—~～]) ?(?P<end>{OFFSET}))?[\])）】]?"
_HALF = f"(?:{lexicon.source('morning')}|{lexicon.source('afternoon')})"
CLOCK = rf"(?:{_HALF} ?)?\d{{1,2}}[:：]\d\d(?:[:：]\d\d)?(?: ?{_HALF}(?![a-z]))?"
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
DATE = (
    r"(?:(?:\d{4}|民[國国] ?\d{1,3}) ?[年/.-] ?\d{1,2} ?[月/.-] ?\d{1,2}(?: ?[日号號])?"
    rf"|\d{{1,2}}[/.-]\d{{1,2}}[/.-](?:\d{{4}}|\d\d)|{_MONTH} {_DAY},? \d{{4}}|{_DAY}[ -]{_MONTH},?[ -]\d{{4}})(?!\d)"
)
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_EASTERN_WEEKDAY = "(?:星期|[週周])?[一二三四五六日天]|[月火水木金土](?:曜日)?"
WEEKDAY = rf"[(（]?(?:{_EASTERN_WEEKDAY}|(?:{'|'.join(_WEEKDAYS)})[a-z]{{0,6}}\.?)[)）]?"
_DATED = re.compile(rf"(?:{WEEKDAY},? )?(?P<date>{DATE})(?: ?{WEEKDAY})?[, T·•]*(?:at )?(?P<clock>{CLOCK})?", re.I)
_PARTIAL = re.compile(r"(?P<republic>民[國国] ?)?(?P<year>\d{2,4}) ?(?:[年/.-] ?(?:(?P<month>\d{1,2}) ?月?)?)?")
REPUBLIC = 1911
LONGEST_MS = 2**31 - 1
NOON = time(12)


def offset_ms(text: str | None) -> int | None:
    if text is None:
        return None
    whole, _, fraction = text.replace(",", ".").partition(".")
    seconds = 0
    for part in re.split("[:：]", whole):
        seconds = seconds * 60 + int(part)
    return min(seconds * 1000 + int(fraction.ljust(3, "0")), LONGEST_MS)


def clock(text: str) -> time | None:
    hour, minute, *second = map(int, re.findall(r"\d+", text))
    if lexicon.has("afternoon", text) and hour < 12 and not ("中午" in text and hour > 9):
        hour += 12
    elif lexicon.has("morning", text) and hour == 12:
        hour = 0
    with suppress(ValueError):
        return time(hour % 24 if hour == 24 else hour, minute, second[0] if second else 0)
    return None


def readings(text: str) -> dict[str, date]:
    """What a date may mean, by the order of its numbers: 01/02/2024 has two readings."""
    written = re.findall(r"\d+", text)
    numbers = [int(each) for each in written]
    if named := re.search("|".join(_MONTHS), text, re.I):
        orders = {"ymd": (numbers[1], _MONTHS.index(named[0].casefold()) + 1, numbers[0])}
    elif len(written[0]) == 4 or text.startswith("民"):
        orders = {"ymd": (numbers[0] + REPUBLIC * text.startswith("民"), numbers[1], numbers[2])}
    else:
        year = numbers[2] + 2000 * (len(written[2]) == 2)
        orders = {"dmy": (year, numbers[1], numbers[0]), "mdy": (year, numbers[0], numbers[1])}
    found = {}
    for order, parts in orders.items():
        with suppress(ValueError):
            found[order] = date(*parts)
    return found


def falls_on(day: date, weekday: str) -> bool:
    """Only English exports put the year last, so only their names for the days ever have to decide."""
    named = [index for index, name in enumerate(_WEEKDAYS) if name in weekday.casefold()]
    return not named or day.weekday() in named


def opens_with_date(text: str) -> bool:
    return _DATED.match(text) is not None


def moment(text: str) -> datetime | None:
    """The date that the text opens with, unless it could mean two days."""
    found = _DATED.match(text)
    days = set(readings(found["date"]).values()) if found else set()
    if not found or len(days) != 1:
        return None
    return datetime.combine(days.pop(), (clock(found["clock"]) if found["clock"] else None) or NOON)


def roughly(text: str) -> datetime | None:
    """Also a year or a month alone, which is taken at its middle."""
    text = text.strip()
    if re.fullmatch(r"\d{8}", text):
        text = f"{text[:4]}-{text[4:6]}-{text[6:]}"
    found = _PARTIAL.fullmatch(text)
    if not found or not (found["republic"] or len(found["year"]) == 4):
        return moment(text)
    year = int(found["year"]) + REPUBLIC * bool(found["republic"])
    with suppress(ValueError):
        return datetime.combine(date(year, int(found["month"]), 15) if found["month"] else date(year, 7, 1), NOON)
    return None
