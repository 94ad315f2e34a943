"""The stretches of time that a query names, whether spoken ("last Tuesday evening") or typed (2024-01-10)."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta

from core.models import Elder
from memory.ranking.query import Period
from memory.times import Lean, find_times

MOST = 8
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<name>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?\b"
_YEAR = r"(?:,? ?(?P<year>(?:19|20)\d\d))?"
_TYPED = [
    re.compile(rf"(?<![\da-z]){pattern}(?!\d)", re.IGNORECASE | re.ASCII)
    for pattern in (
        r"(?P<year>(?:19|20)\d\d)[-./](?P<month>\d{1,2})[-./](?P<day>\d{1,2})",
        r"(?P<day>\d{1,2})(?P<mark>[-./])(?P<month>\d{1,2})(?P=mark)(?P<year>(?:19|20)\d\d)",
        rf"{_DAY} (?:of )?{_MONTH}{_YEAR}",
        rf"{_MONTH} {_DAY}{_YEAR}",
    )
]


def named_in(text: str, elder: Elder, now: datetime, lean: Lean | None = None) -> list[Period]:
    now, found = now.astimezone(elder.zone), []
    for pattern in _TYPED:
        for match in pattern.finditer(text):
            found += [(day, day + timedelta(days=1)) for day in _days(match.groupdict(), now, lean)]
        text = pattern.sub(" ", text)
    found += [(m.since, m.until) for m in find_times(text, now, elder.birth_year, lean=lean) if m.since and m.until]
    return [Period(since.timestamp(), until.timestamp()) for since, until in found[:MOST] if since < until]


def _days(parts: dict[str, str], now: datetime, lean: Lean | None) -> Iterator[datetime]:
    """3/4/2024 is read both ways."""
    day = int(parts["day"])
    month = _MONTHS.index(parts["name"].lower()) + 1 if "name" in parts else int(parts["month"])
    readings = {(month, day), (day, month)} if parts.get("mark") in ("/", "-") else {(month, day)}
    for month, day in sorted(readings):
        last_year = lean == "past" and (month, day) > (now.month, now.day)
        with suppress(ValueError):
            yield datetime(int(parts["year"] or now.year - last_year), month, day, tzinfo=now.tzinfo)
