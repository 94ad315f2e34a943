"""The moves of a record, as the fields that each one sets, and the times that they allow."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Case, F, QuerySet, Value, When
from django.db.models.functions import Coalesce

from core import clock
from memory.viking.models import Record

State = Record.State

INDEXING = timedelta(seconds=15)
"""How long a write usually takes to become searchable."""
SETTLING = 3 * INDEXING
"""After this, a listing is taken to show whether a write was made."""
LOST = timedelta(minutes=10)
"""A write that Viking accepted, and that is still not searchable after this, is made again."""
RETRY_DELAYS = tuple(timedelta(seconds=seconds) for seconds in (0, 5, 20, 60, 300, 1800, 3600))
CONFIRMED = (State.SEARCHABLE, State.REVISED)


def next_try(attempts: int) -> datetime:
    """It never gives up: a deletion must be made however long Viking is away."""
    return clock.now() + RETRY_DELAYS[min(attempts, len(RETRY_DELAYS) - 1)]


def want(records: QuerySet[Record], digest: str, **fields: object) -> int:
    revisions = F("revisions") + Case(When(sent_at=None, then=0), default=1)
    return records.update(wanted=Record.Wanted.PRESENT, digest=digest, revisions=revisions, **_afresh(), **fields)


def unwant(records: QuerySet[Record]) -> int:
    """One that was never sent leaves nothing to delete."""
    leaving = records.filter(wanted=Record.Wanted.PRESENT)
    leaving.filter(sent_at=None).delete()
    return leaving.update(wanted=Record.Wanted.ABSENT, digest="", **_afresh())


def redo(records: QuerySet[Record], **fields: object) -> int:
    """Viking does not hold what it was sent. Attempts are kept, so that a write which never holds backs off."""
    delays = [When(attempts=attempts, then=Value(next_try(attempts))) for attempts in range(len(RETRY_DELAYS))]
    return records.update(**_pending(), next_try_at=Case(*delays, default=Value(next_try(len(delays)))), **fields)


def confirm(records: QuerySet[Record]) -> int:
    return records.update(
        state=Case(When(revisions=0, then=Value(State.SEARCHABLE)), default=Value(State.REVISED)), **_settled()
    )


def confirm_deleted(records: QuerySet[Record]) -> int:
    return records.update(state=State.DELETED, sent_digest="", event_refs=None, **_settled())


def _pending() -> dict[str, Any]:
    return {"state": State.WAITING, "pending_since": Coalesce("pending_since", Value(clock.now()))}


def _afresh() -> dict[str, Any]:
    return {**_pending(), "attempts": 0, "next_try_at": clock.now(), "error": ""}


def _settled() -> dict[str, Any]:
    return {"pending_since": None, "next_try_at": None, "attempts": 0, "error": ""}
