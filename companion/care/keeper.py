"""Reminders' part in export, erasure and retraction."""

from collections.abc import Sequence
from typing import Any

from companion.care import reminders
from companion.care.models import Reminder
from core.access import Scope
from core.models import Elder, Span


def export(scope: Scope) -> dict[str, Any]:
    fields = ("text", "is_birthday", "repeat", "first_day", "month", "day", "set_by")
    return {"reminders": list(reminders.visible(scope).values(*fields))}


def erase(elder: Elder) -> None:
    Reminder.objects.filter(elder=elder, set_by="").delete()


def rebuild(elder: Elder, retracted: Sequence[Span]) -> None:
    Reminder.objects.filter(elder=elder, spans__in=retracted).delete()
