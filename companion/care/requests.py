"""Reading a reminder out of what she says."""

import re
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta

from companion.care.models import LONGEST_TEXT, Reminder
from companion.care.wording import pattern
from core.sources.overlays import dotted
from memory.times import TimeMention, find_times
from providers.ports import Language
from providers.text import fold

_CLAUSE_END = re.compile(r"[，。！？；,.!?;]")
_SENTENCE = re.compile(r"[^。！？!?]+?(?:[。！？!?]|\.(?!\S)|$)")


@dataclass(frozen=True)
class Request:
    what: str = ""
    day: date | None = None
    repeat: str = Reminder.Repeat.ONCE
    needs_an_alarm: bool = False
    """It is for later today, or for every day: only something that rings could do it."""

    def completed_by(self, other: "Request") -> "Request":
        timed = self if self.day or self.needs_an_alarm else other
        return replace(timed, what=self.what or other.what)


def cancels(text: str, language: Language) -> bool:
    return pattern("cancel", language).search(fold(text)) is not None


def find(text: str, language: Language, now: datetime) -> Request | None:
    """None unless she is asking Weilu: her doctor and her daughter remind her of things too."""
    sentences = [found[0] for found in _SENTENCE.finditer(text)]
    for place, sentence in enumerate(sentences):
        sentence = _day_last(sentence, language, now)
        plain = fold(sentence)
        asked = pattern("request", language).search(plain)
        if not asked or pattern("not_a_request", language).search(plain):
            continue
        before = _CLAUSE_END.split(plain[: asked.start()])[-1]
        someone_else = _trimmed(_without(before, find_times(before, now, lean="future")), language)
        if someone_else and not pattern("addressee", language).search(asked["lead"]):
            continue
        gap = " " if language == "en" else ""
        request = read(sentence[: asked.start()] + gap + sentence[asked.end() :], language, now)
        if not (request.day or request.needs_an_alarm) and pattern("recalling", language).search(plain):
            continue
        beside = sentences[place - 1 : place] or sentences[place + 1 : place + 2]
        return request.completed_by(read(beside[0], language, now)) if beside else request
    return None


def read(text: str, language: Language, now: datetime) -> Request:
    """The day and the matter, from words that hold nothing else."""
    repeat = Reminder.Repeat.ONCE
    for name, repeating in (("weekly", Reminder.Repeat.WEEKLY), ("yearly", Reminder.Repeat.YEARLY)):
        if found := pattern(name, language).search(fold(text)):
            text, repeat = text[: found.start()] + text[found.end() :], repeating
    times = find_times(text, now, lean="future")
    named = next((time for time in times if _day(time)), None)
    if named is None or (day := _day(named)) is None or day <= now.date():
        is_soon = bool(named and _day(named) == now.date()) or any(
            time.kind in ("routine", "duration") for time in times
        )
        if not (named and repeat == Reminder.Repeat.WEEKLY):
            return Request(_trimmed(text, language), needs_an_alarm=is_soon)
        day = now.date() + timedelta(days=7)
    is_birthday = named.kind in ("date", "lunar") and pattern("birthday", language).search(fold(text))
    if repeat == Reminder.Repeat.YEARLY or is_birthday:
        repeat = Reminder.Repeat.LUNAR if named.kind == "lunar" else Reminder.Repeat.YEARLY
    what = _trimmed(_without(text, [named]), language)
    if what and (hour := pattern("hour", language).search(fold(named.phrase))):
        clock_time = named.phrase[hour.start() : hour.end()]
        what = f"{what} {clock_time}" if language == "en" else clock_time + what
    return Request(what[:LONGEST_TEXT], day, repeat)


def _day_last(sentence: str, language: Language, now: datetime) -> str:
    """你记得明天提醒我 becomes 你记得提醒我明天, so that the words which address Weilu stand by the verb."""
    asked = pattern("request", language).search(fold(sentence))
    if asked is None or language == "en":
        return sentence
    for time in find_times(sentence, now, lean="future"):
        if time.end == asked.start():
            return sentence[: time.start] + sentence[time.end : asked.end()] + time.phrase + sentence[asked.end() :]
    return sentence


def _day(time: TimeMention) -> date | None:
    if time.since and time.until and time.until - time.since <= timedelta(days=1):
        return time.since.date()
    return None


def _without(text: str, times: list[TimeMention]) -> str:
    for time in reversed(times):
        text = text[: time.start] + text[time.end :]
    return " ".join(text.split())


def _trimmed(text: str, language: Language) -> str:
    for loose in reversed(list(pattern("loose_ends", language).finditer(fold(text)))):
        text = text[: loose.start()] + text[loose.end() :]
    return dotted(text)[:LONGEST_TEXT]
