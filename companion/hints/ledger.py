"""Issuing hints and settling them. A hint is settled once, and the first word on it stands."""

from datetime import datetime, timedelta
from uuid import UUID

from django.db.models import Max, QuerySet

from companion.hints.models import Fate, Hint, Trigger
from core import clock
from core.models import Turn

LIFE = timedelta(seconds=90)
"""Long enough for a reply and her answer to it."""


def issue(turn: Turn, trigger: Trigger, expires_at: datetime, taker: str = "") -> Hint:
    """Call it under her lock."""
    earlier = Hint.objects.filter(conversation_id=turn.conversation_id)
    revision = (earlier.aggregate(last=Max("revision"))["last"] or 0) + 1
    fields = {"based_on_turn": turn.sequence, "trigger": trigger, "expires_at": expires_at, "taker": taker}
    return Hint.objects.create(conversation_id=turn.conversation_id, revision=revision, **fields)


def settle(hint_id: UUID, fate: Fate, taker: str = "") -> None:
    _settle(Hint.objects.filter(pk=hint_id), fate, **({"taker": taker[:200]} if taker else {}))


def expire() -> None:
    """Those that a call left behind, or that a device never acknowledged."""
    _settle(Hint.objects.filter(expires_at__lte=clock.now()), Fate.EXPIRED)


def _settle(hints: QuerySet[Hint], fate: Fate, **fields: str) -> None:
    hints.filter(fate=Fate.WAITING).update(fate=fate, settled_at=clock.now(), **fields)
