"""How long a fact holds, and retiring those whose time has passed."""

from datetime import date, datetime, time, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from core import clock
from core.models import Elder
from core.work.schedule import in_batches
from memory import changes
from memory.models import HEALTH_CATEGORIES, Memory
from memory.reconciling import claims
from memory.times import Lean, TimeMention, find_times
from memory.times.numbers import bounds
from memory.times.scanning import leaning

UNDATED_PLAN_DAYS = 14
STATE_DAYS = 3
SPELL_DAYS = 14
"""For a cold, or for something that has been so "lately"."""
AWAY_DAYS = 30
"""For a trip or a stay in hospital whose end she does not give."""
LONGEST_TERM_DAYS = 100
GRACE_DAYS = 2
UNIT_DAYS = {"天": 1, "周": 7, "月": 30, "day": 1, "week": 7, "fortnight": 14, "month": 30}
CALENDAR = ("relative", "date", "lunar", "season", "year")
AILMENTS = (Memory.Category.DISCOMFORT, Memory.Category.SLEEP)
TREATED = (Memory.Category.PLAN, *HEALTH_CATEGORIES)
"""Kinds in which a length of time is how long the fact holds. In others it may be a journey's, or a recipe's."""
LASTING = (Memory.Category.EVENT, Memory.Category.PREFERENCE, Memory.Category.HABIT)


def place_in_time(memory: Memory, phrase: str, said_at: datetime, *, passing: bool) -> None:
    """Set when it happened and how long it holds. `said_at` is in her time zone."""
    text = memory.content if phrase in memory.content else f"{phrase}, {memory.content}"
    lean: Lean | None = "future" if memory.category == Memory.Category.PLAN else None
    times = find_times(text, said_at, memory.elder.birth_year, lean=lean)
    # A bare time of day dates an errand or an ailment, and not a habit.
    dated = [t for t in times if t.kind not in ("routine", "duration", "vague") and (t.dated or passing or lean)]
    if any(time.kind == "routine" for time in times) and not lean:
        dated = [time for time in dated if time.kind in ("year", "era", "age", "stage")]
    chosen = max(dated, key=lambda time: time.until or said_at) if lean and dated else next(iter(dated), None)
    memory.time_phrase = (chosen.phrase if chosen else phrase)[:100]
    memory.happened_from, memory.happened_until = (chosen.since, chosen.until) if chosen else (None, None)
    memory.valid_until = lapses_at(text, memory.category, said_at, passing=passing, changed=bool(memory.change))


def lapses_at(text: str, category: str, said_at: datetime, *, passing: bool, changed: bool = False) -> datetime | None:
    """The midnight after which it is over, in the time zone of `said_at`. None if it lasts."""
    claim, is_plan, today = claims.read(text), category == Memory.Category.PLAN, said_at.date()
    if _abides(claim, category, changed):
        return None
    is_due = is_plan or (claim.has("occasion") and _names_a_day(claim, said_at))
    is_due |= claim.has("feast") and bool(_term_days(claim, category))
    times = find_times(text, said_at, lean="future" if is_due else None)
    # 晚上 alone names tonight in an errand, and every night in a complaint.
    named = [t for t in times if t.kind in CALENDAR and (t.dated or is_due or passing)]
    dated = [(t.since.date(), _last_day(t)) for t in named if t.since]
    if (any(t.kind == "routine" for t in times) and not dated) or (changed and claim.has("henceforth")):
        return None
    ahead = [last for first, last in dated if last >= today and (is_due or first > today)]
    if term := _term_days(claim, category):
        begins = max([today, *(first for first, _last in dated)])
        days: int | None = max([(begins - today).days + term + GRACE_DAYS, *((last - today).days for last in ahead)])
    elif is_plan:
        days = (max(ahead) - today).days if ahead else UNDATED_PLAN_DAYS if passing or dated else None
    elif claim.has("starting"):
        days = None
    elif skipped := _days_skipped(claim, said_at):
        days = max(0, (max(skipped) - today).days) if category not in AILMENTS else STATE_DAYS
    elif _is_away(claim, category) and not ahead:
        days = AWAY_DAYS
    elif changed and not (category in AILMENTS and claim.has("recovered")):
        days = None
    elif ahead and category not in (Memory.Category.HABIT, Memory.Category.PREFERENCE):
        days = (max(ahead) - today).days
    else:
        days = _state_days(claim, category, dated, today, passing)
    return None if days is None else datetime.combine(today + timedelta(days + 1), time.min, said_at.tzinfo)


def _abides(claim: claims.Claim, category: str, changed: bool) -> bool:
    """It names a day, or sounds mild, and still holds afterwards: a diagnosis, a name, a new routine."""
    if claim.has("habitual") or (category in HEALTH_CATEGORIES and claim.has("triggered")):
        return True
    if category == Memory.Category.PLAN:
        given_up = changed and claim.has("for_good") and not claim.has("one_week")
        return (claim.has("begun") or given_up) and leaning(claim.text) != "future"
    return (
        claim.has("abiding")
        or claim.has("took")
        or any(clause.slots.keys() & claims.LIFELONG for clause in claim.clauses)
    )


def _names_a_day(claim: claims.Claim, said_at: datetime) -> bool:
    """A weekday or an evening, and no other time."""
    return not _is_bygone(claim) and {time.kind for time in find_times(claim.text, said_at)} == {"relative"}


def _is_bygone(claim: claims.Claim) -> bool:
    return any(clause.past for clause in claim.clauses)


def _term_days(claim: claims.Claim, category: str) -> int:
    """The length that she gives a course of medicine, a stay or a ban. 0 if she gives none."""
    found = claim.lexicon["term"].search(claim.text)
    is_temporary = category in TREATED or (category not in LASTING and claim.has("staying"))
    if not (found and is_temporary) or _is_bygone(claim) or claim.has("termless"):
        return 0
    count, unit = filter(None, found.groups())
    days = UNIT_DAYS[unit] // 2 if count in ("半", "half") else UNIT_DAYS[unit] * bounds(count)[1]
    return days if days <= LONGEST_TERM_DAYS else 0


def _is_away(claim: claims.Claim, category: str) -> bool:
    is_usual = category in LASTING or claim.has("chronic") or claim.has("termless")
    return claim.has("away") and not (is_usual or _is_bygone(claim))


def _days_skipped(claim: claims.Claim, said_at: datetime) -> list[date]:
    """今天不去散步了 gives up one walk, and not walking."""
    return [
        _last_day(time)
        for clause in claim.clauses
        if any(claim.lexicon.has(cue, clause.text) for cue in ("negation", "cancelled")) and not claim.has("for_good")
        # "Tuesdays are off" is for good, and "this Tuesday" is not.
        if "weekday" not in clause.quantities or claim.lexicon.has("one_week", clause.text)
        for time in find_times(clause.text, said_at)
        if time.kind == "relative" and time.dated and time.since and time.until and (time.until - time.since).days <= 7
    ]


def _state_days(
    claim: claims.Claim, category: str, dated: list[tuple[date, date]], today: date, passing: bool
) -> int | None:
    brief = [(first, last) for first, last in dated if (today - first).days <= 7 and (last - today).days <= 7]
    ailing = category in AILMENTS
    present = not (claim.has("chronic") or _is_bygone(claim))
    if present and not passing and claim.has("for_now") and category != Memory.Category.EVENT:
        return SPELL_DAYS
    if present and ailing and claim.has("acute") and not (brief and passing):
        return SPELL_DAYS
    if not (passing or (ailing and brief and not claim.has("long_since"))):
        return None
    if brief and not ailing and leaning(claim.text) == "future":
        return max(0, *((last - today).days for _first, last in brief))
    # Today's headache still matters tomorrow, so the day that she named does not end it.
    return SPELL_DAYS if dated and not brief else STATE_DAYS


def _last_day(mention: TimeMention) -> date:
    assert mention.until
    return (mention.until - timedelta(seconds=1)).date()


def _lapsed() -> QuerySet[Memory]:
    return Memory.objects.filter(status=Memory.Status.ACTIVE, valid_until__lte=clock.now())


@in_batches(lambda: Elder.objects.filter(pk__in=_lapsed().values("elder")), 10)
def expire(elder_ids: list[UUID]) -> None:
    """Daily. Reads already leave them out; this lets the graph, the profile and the index drop them too."""
    for elder_id in elder_ids:
        with transaction.atomic():
            if elder := Elder.objects.select_for_update(no_key=True).filter(pk=elder_id).first():
                _lapsed().filter(elder=elder).update(status=Memory.Status.EXPIRED, doubt="", updated_at=clock.now())
                changes.note(elder)
