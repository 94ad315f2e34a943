"""Exported chats, in which each message has its own date: LINE from a phone or a PC, and those like it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from itertools import pairwise

from companion.imports.lines import Line, Unreadable
from companion.imports.readers import labels, lexicon, prose, times

_DAY = re.compile(rf"(?:{times.WEEKDAY},? ?)?(?P<date>{times.DATE}),? ?(?:{times.WEEKDAY})?", re.I)
_ON_PHONE = re.compile(rf"(?P<clock>{times.CLOCK})(?:\t| {{2,}})(?:(?P<name>[^\t]*?)(?:\t| {{2,}}))?(?P<text>.*)", re.I)
_ON_PC = re.compile(rf"(?P<clock>{times.CLOCK}) (?P<text>.+)", re.I)
_WHEN = rf"(?P<date>{times.DATE}),? (?P<clock>{times.CLOCK})"
_SELF_DATED = (
    re.compile(rf"\[?{_WHEN}\]?(?: -)? (?P<name>[^:：]{{1,48}})(?:[:：] ?(?P<text>.*))?", re.I),
    re.compile(rf"(?P<name>[^:：]{{1,48}}?)\s+[(（]?{_WHEN}[)）]?(?:[:：] ?(?P<text>.*))?", re.I),
)


@dataclass(slots=True)
class _Message:
    row: int
    day: str
    clock: str
    name: str | None
    """None where only a space parts it from the text."""
    rows: list[str] = field(default_factory=list)


def read(rows: Sequence[str]) -> prose.Transcript | None:
    opening = [row for row in rows[:60] if row][:12]
    if _is_line(opening):
        layout, (messages, days) = "line", _under_days(rows)
    elif sum(_self_dated(row) is not None for row in opening) >= 2:
        layout, (messages, days) = "chat", _each_dated(rows)
    else:
        return None
    _find_names([message for message in messages if message.name is None])
    dates, lines = _dates(days), []
    for message in messages:
        if (clock := times.clock(message.clock)) is None:
            raise Unreadable("bad_time", line=message.row + 1)
        if message.name and (text := _words(message.rows)):
            lines.append(Line(labels.tidy(message.name), text, at=datetime.combine(dates[message.day], clock)))
    heading = [row for row in rows[: min(days.values(), default=0)] if row]
    return prose.Transcript(layout, lines, heading, min((line.at for line in lines if line.at), default=None))


def _is_line(opening: Sequence[str]) -> bool:
    for day, message in pairwise(opening):
        if found := _DAY.fullmatch(day):
            is_marked = found["date"] != day or "[LINE]" in opening[0]
            return bool(_ON_PHONE.fullmatch(message) or (is_marked and _ON_PC.fullmatch(message)))
    return False


def _under_days(rows: Sequence[str]) -> tuple[list[_Message], dict[str, int]]:
    on_phone = any(map(_ON_PHONE.fullmatch, rows[:60]))
    form = _ON_PHONE if on_phone else _ON_PC
    messages: list[_Message] = []
    days: dict[str, int] = {}
    day, quoted_until = "", 0
    for index, row in enumerate(rows):
        is_quoted = index < quoted_until
        if not is_quoted and _DAY.fullmatch(row) and any(map(form.fullmatch, rows[index + 1 : index + 4])):
            days.setdefault(day := row, index)
        elif day and not is_quoted and (found := form.fullmatch(row)) and _may_open(found, messages, day):
            name = (found["name"] or "") if on_phone else None
            messages.append(_Message(index, day, found["clock"], name, [found["text"]]))
            quoted_until = _quote_end(rows, index, found["text"])
        elif messages:
            messages[-1].rows.append(row)
    return messages, days


def _may_open(found: re.Match[str], messages: Sequence[_Message], day: str) -> bool:
    """A PC quotes nothing, so "08:00 吃藥" inside a message is told by being out of order."""
    if found.re is _ON_PHONE or not messages or messages[-1].day != day or " " in found["text"]:
        return True
    clock, last = times.clock(found["clock"]), times.clock(messages[-1].clock)
    return lexicon.is_a("notice", found["text"]) or clock is None or last is None


def _quote_end(rows: Sequence[str], index: int, text: str) -> int:
    if text.startswith('"') and text.count('"') % 2:
        for later in range(index + 1, min(index + 500, len(rows))):
            if "\t" in rows[later] and _ON_PHONE.fullmatch(rows[later]):
                break
            if rows[later].endswith('"') and rows[later].count('"') % 2:
                return later + 1
    return 0


def _self_dated(row: str) -> re.Match[str] | None:
    found = next(filter(None, (form.fullmatch(row) for form in _SELF_DATED)), None)
    return found if found and not lexicon.is_a("particular", found["name"]) else None


def _each_dated(rows: Sequence[str]) -> tuple[list[_Message], dict[str, int]]:
    messages: list[_Message] = []
    days: dict[str, int] = {}
    for index, row in enumerate(rows):
        if found := _self_dated(row):
            days.setdefault(found["date"], index)
            messages.append(_Message(index, found["date"], found["clock"], found["name"], [found["text"] or ""]))
        elif messages:
            messages[-1].rows.append(row)
    return messages, days


def _find_names(messages: Sequence[_Message], depth: int = 1) -> None:
    """A name may hold spaces: it runs on for as long as the messages that begin with it agree."""
    groups = defaultdict(list)
    for message in messages:
        groups[tuple(message.rows[0].split(" ", depth)[:depth])].append(message)
    for name, group in groups.items():
        rests = [message.rows[0].split(" ", depth + 1)[depth:] for message in group]
        following = Counter(rest[0] for rest in rests if len(rest) == 2)
        agree = len(following) <= 3 and min(following.values(), default=0) >= 2
        is_surname = all(word.istitle() and word.isascii() for word in (*name, *following))
        before_chinese = is_surname and not any(rest[-1].isascii() for rest in rests if rest)
        spoken = sum(not lexicon.is_a("notice", message.rows[0]) for message in group)
        runs_on = following and following.total() >= spoken and (agree or before_chinese)
        if depth < 4 and runs_on and all(map(labels.is_name, following)):
            _find_names(group, depth + 1)
            continue
        for message, rest in zip(group, rests, strict=True):
            message.name, message.rows[0] = " ".join(name), " ".join(rest)


def _dates(days: dict[str, int]) -> dict[str, date]:
    """One order of day and month must fit the whole file."""
    options: dict[str, dict[str, date]] = {}
    for day, row in days.items():
        found = _DAY.fullmatch(day)
        readings = times.readings(found["date"]) if found else {}
        if not readings:
            raise Unreadable("bad_time", line=row + 1)
        options[day] = {order: each for order, each in readings.items() if times.falls_on(each, day)} or readings
    shared = {order for order in ("dmy", "mdy") if all(order in each or "ymd" in each for each in options.values())}
    dates = {}
    for day, readings in options.items():
        meant = {each for order, each in readings.items() if order in (*shared, "ymd")}
        if len(meant) != 1:
            raise Unreadable("unclear_date", line=days[day] + 1, date=day)
        dates[day] = meant.pop()
    return dates


def _words(rows: Sequence[str]) -> str:
    """Empty for a sticker, a photo, a call or a notice."""
    text = "\n".join(rows).strip()
    if "\n" in text and text[0] == text[-1] == '"':
        text = text[1:-1].replace('""', '"').strip()
    is_wordless = lexicon.is_a("no_words", text.strip("[]<> ")) or lexicon.is_a("notice", text) or text[:1] == "☎"
    return "" if is_wordless else text
