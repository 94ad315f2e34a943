"""Health mentions week by week, and change against her own baseline. It counts words and diagnoses nothing."""

from dataclasses import dataclass
from datetime import date, timedelta
from math import comb

from django.utils.translation import gettext as _

from core import clock
from core.access import Scope
from core.errors import Forbidden
from memory.health import mentions
from memory.health.mentions import Mention
from memory.models import HEALTH_CATEGORIES, Memory

PERIODS = (4, 12, 26)
USUAL_PERIOD = 12
RECENT_DAYS = 14
BASELINE_DAYS = 56
LEAST_BASELINE = 5
"""Days of talk, without which nothing is usual for her yet."""
LEAST_DAYS = 3
CHANCE = 0.05


@dataclass(frozen=True)
class Flag:
    category: str
    change: str
    """Either "more_trouble" or "less_mentioned"."""
    recent_days: int
    recent_talking_days: int
    baseline_days: int
    baseline_talking_days: int

    @property
    def label(self) -> str:
        return str(Memory.Category(self.category).label)

    @property
    def text(self) -> str:
        if self.change == "more_trouble":
            told = _(
                "%(label)s: trouble came up on %(recent_days)d of the %(recent_talking_days)d days with a conversation "
                "in the last two weeks, against %(baseline_days)d of %(baseline_talking_days)d "
                "in the eight weeks before."
            )
        else:
            told = _(
                "%(label)s: it came up on only %(recent_days)d of the %(recent_talking_days)d days with a conversation "
                "in the last two weeks, against %(baseline_days)d of %(baseline_talking_days)d "
                "in the eight weeks before."
            )
        return told % {**vars(self), "label": self.label}


@dataclass(frozen=True)
class Week:
    """Each figure counts days, so that saying a thing five times in one call counts once."""

    first_day: date
    talking_days: int
    trouble_days: int
    other_days: int
    noted_days: int


@dataclass(frozen=True)
class Series:
    category: str
    weeks: list[Week]
    mentions: list[Mention]
    """Newest first."""

    @property
    def label(self) -> str:
        return str(Memory.Category(self.category).label)


@dataclass(frozen=True)
class Report:
    first_day: date
    last_day: date
    talking_days: int
    has_baseline: bool
    flags: list[Flag]
    series: list[Series]


def flags(scope: Scope) -> list[Flag]:
    """Empty for a viewer who may not see her health."""
    if not mentions.allowed(scope):
        return []
    today = _today(scope)
    since = today - timedelta(days=RECENT_DAYS + BASELINE_DAYS - 1)
    return _flags(mentions.hers(scope, since), mentions.talking_days(scope, since), today)


def report(scope: Scope, weeks: int = USUAL_PERIOD) -> Report:
    """The last week ends today."""
    if not mentions.allowed(scope):
        raise Forbidden
    today = _today(scope)
    first_day = today - timedelta(days=7 * weeks - 1)
    since = min(first_day, today - timedelta(days=RECENT_DAYS + BASELINE_DAYS - 1))
    hers, talking = mentions.hers(scope, since), mentions.talking_days(scope, since)
    shown = [mention for mention in (*hers, *mentions.noted(scope, first_day)) if first_day <= mention.day <= today]
    series = []
    for category in HEALTH_CATEGORIES:
        own = sorted((mention for mention in shown if mention.category == category), key=lambda mention: mention.day)
        by_week = [_week(first_day + timedelta(weeks=number), own, talking) for number in range(weeks)]
        series.append(Series(category, by_week, own[::-1]))
    has_baseline = len(_windows(talking, today)[1]) >= LEAST_BASELINE
    days = sum(week.talking_days for week in series[0].weeks)
    return Report(first_day, today, days, has_baseline, _flags(hers, talking, today), series)


def _today(scope: Scope) -> date:
    return clock.now().astimezone(scope.elder.zone).date()


def _week(first_day: date, found: list[Mention], talking: set[date]) -> Week:
    days = {first_day + timedelta(days=number) for number in range(7)}
    said = days & {mention.day for mention in found if not mention.noted_by}
    trouble = days & {mention.day for mention in found if mention.trouble and not mention.noted_by}
    noted = days & {mention.day for mention in found if mention.noted_by}
    return Week(first_day, len(days & talking), len(trouble), len(said - trouble), len(noted))


def _windows(talking: set[date], today: date) -> tuple[set[date], set[date]]:
    recent = {day for day in talking if 0 <= (today - day).days < RECENT_DAYS}
    return recent, {day for day in talking if RECENT_DAYS <= (today - day).days < RECENT_DAYS + BASELINE_DAYS}


def _flags(hers: list[Mention], talking: set[date], today: date) -> list[Flag]:
    """Shares of the days on which she talked, so that talking more, or a week away, flags nothing."""
    recent, baseline = _windows(talking, today)
    found = []
    for category in HEALTH_CATEGORIES if len(baseline) >= LEAST_BASELINE else ():
        trouble = {mention.day for mention in hers if mention.category == category and mention.trouble}
        fine = {mention.day for mention in hers if mention.category == category and not mention.trouble}
        more = len(trouble & recent), len(recent), len(trouble & baseline), len(baseline)
        less = len(fine & recent), len(recent), len(fine & baseline), len(baseline)
        if more[0] >= LEAST_DAYS and _is_a_rise(*more):
            found.append(Flag(category, "more_trouble", *more))
        elif category == Memory.Category.ACTIVITY and _is_a_rise(
            less[1] - less[0], less[1], less[3] - less[2], less[3]
        ):
            found.append(Flag(category, "less_mentioned", *less))
    return found


def _is_a_rise(now: int, now_days: int, before: int, before_days: int) -> bool:
    """Fisher's exact test, one-sided: would chance put so many of these days in the recent weeks?"""
    total = now + before
    ways = sum(comb(now_days, k) * comb(before_days, total - k) for k in range(now, min(now_days, total) + 1))
    return ways / comb(now_days + before_days, total) < CHANCE
