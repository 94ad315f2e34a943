"""Reminders and birthdays: setting them, and telling what became of each."""

from dataclasses import dataclass
from datetime import date, timedelta
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from companion.care import days
from companion.care.models import Reminder
from companion.replies.cleaner import Cleaner
from core import audit, clock
from core.access import Purpose, Scope, locked
from core.custody import ledger
from core.errors import NotFound
from core.models import Elder
from core.sources import conversations

MOST_REMINDERS = 200
FURTHEST = timedelta(days=5 * 365)
LOOK_BACK = timedelta(days=30)


@dataclass(frozen=True)
class Occasion:
    reminder: Reminder
    day: date
    heard: bool
    past: bool

    @property
    def undelivered(self) -> bool:
        return self.past and not self.heard


def today(elder: Elder) -> date:
    return clock.now().astimezone(elder.zone).date()


def visible(scope: Scope) -> QuerySet[Reminder]:
    """Those that she set are her words, and are guarded as such."""
    hers = scope.rows(Reminder).values("pk")
    return Reminder.objects.filter(~Q(set_by="") | Q(pk__in=hers), elder=scope.elder).order_by("created_at")


def occasions(scope: Scope) -> list[Occasion]:
    """By day: each that fell in the last month or falls today, and the next of every reminder."""
    now, found = today(scope.elder), []
    for reminder in visible(scope).prefetch_related("hearings"):
        heard = {hearing.day for hearing in reminder.hearings.all()}
        falls = list(days.between(reminder, now - LOOK_BACK, now))
        if now not in falls and (coming := days.upcoming(reminder, now)):
            falls.append(coming)
        found += [Occasion(reminder, day, day in heard, day < now) for day in falls]
    return sorted(found, key=lambda occasion: occasion.day)


def due(scope: Scope) -> list[Reminder]:
    now = today(scope.elder)
    maybe = visible(scope).filter(Q(first_day=now) | ~Q(repeat=Reminder.Repeat.ONCE)).exclude(hearings__day=now)
    return [reminder for reminder in maybe if days.upcoming(reminder, now) == now]


@transaction.atomic
def add(scope: Scope, *, text: str, day: date, repeat: str = Reminder.Repeat.ONCE) -> Reminder:
    scope = locked(scope, Purpose.CARE)
    if not timedelta(0) <= day - today(scope.elder) <= FURTHEST:
        raise ValidationError({"day": _("Choose a day from today on, within five years.")})
    if not spoken(text):
        raise ValidationError({"text": _("Write it in words that can be said aloud.")})
    return _by_caregiver(scope, dated(Reminder(text=text, repeat=repeat), day))


@transaction.atomic
def add_birthday(scope: Scope, *, whose: str, month: int, day: int, lunar: bool) -> Reminder:
    scope = locked(scope, Purpose.CARE)
    try:
        # A leap year and a long lunar month have every day that there is.
        date(2000, 4, day) if lunar else date(2000, month, day)
        first_day = days.next_yearly(month, day, today(scope.elder), lunar=lunar)
    except ValueError:
        raise ValidationError({"day": _("That month has no such day.")}) from None
    if whose and not spoken(whose):
        raise ValidationError({"whose": _("Write it in words that can be said aloud.")})
    repeat = Reminder.Repeat.LUNAR if lunar else Reminder.Repeat.YEARLY
    birthday = Reminder(text=whose, is_birthday=True, repeat=repeat, first_day=first_day, month=month, day=day)
    return _by_caregiver(scope, birthday)


@transaction.atomic
def remove(scope: Scope, reminder_id: UUID) -> None:
    scope = locked(scope, Purpose.CARE)
    if not ledger.remove(scope.elder, Reminder.objects.filter(pk__in=visible(scope).filter(pk=reminder_id))):
        raise NotFound
    audit.record(scope, "reminder.removed")


def dated(reminder: Reminder, day: date) -> Reminder:
    reminder.first_day = day
    if reminder.repeat == Reminder.Repeat.LUNAR:
        reminder.month, reminder.day = days.lunar_date(day)
    elif reminder.repeat == Reminder.Repeat.YEARLY:
        reminder.month, reminder.day = day.month, day.day
    return reminder


def is_full(elder: Elder) -> bool:
    standing = Reminder.objects.filter(elder=elder).exclude(repeat=Reminder.Repeat.ONCE, first_day__lt=today(elder))
    return standing.count() >= MOST_REMINDERS


def spoken(text: str) -> str:
    """As one statement with nothing in it that a voice would stumble on. What stands in brackets is kept."""
    cleaner = Cleaner()
    bare = text.translate({ord(mark): " " for mark in "()（）[]【】<>*"})
    pieces = [piece.rstrip("。！？!?. ") for piece in (*cleaner.feed(bare), *cleaner.finish())]
    return (", " if text.isascii() else "，").join(filter(None, pieces))


def _by_caregiver(scope: Scope, reminder: Reminder) -> Reminder:
    if is_full(scope.elder):
        raise ValidationError(_("There are already %(count)d reminders. Remove one first.") % {"count": MOST_REMINDERS})
    reminder.elder, reminder.set_by = scope.elder, str(scope.user)[:60]
    reminder.text = conversations.storable(reminder.text)
    reminder.clean_fields(exclude=["month", "day"])
    reminder.save()
    audit.record(scope, "reminder.added", reminder)
    return reminder
