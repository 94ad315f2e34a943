"""How far Viking has caught up. Nothing counts as done until a listing from Viking has shown it."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import models
from django.db.models import Count, Exists, F, Min, OuterRef, Q
from django.utils.translation import pgettext_lazy

from core import clock
from core.access import Scope
from core.models import User
from memory.models import Memory
from memory.viking import sendable, states
from memory.viking.models import Identity, Record
from providers.viking import settings

FAILING_AFTER = 3
"""Attempts."""
PENDING = Q(pending_since__isnull=False)
FAILING = PENDING & (Q(attempts__gt=FAILING_AFTER) | ~Q(error=""))
UNKNOWN = Q(changes__gt=F("planned")) | Q(surveyed_at=None) | Q(purging=True)
"""An identity whose records may not say all that is pending."""


class Standing(models.TextChoices):
    OFF = "off", pgettext_lazy("viking", "Not in use")
    PENDING = "pending", pgettext_lazy("viking", "Pending")
    CONFIRMED = "confirmed", pgettext_lazy("viking", "Confirmed by Viking")


@dataclass(frozen=True)
class Status:
    state: Standing
    enabled: bool
    consented: bool
    sends_transcripts: bool
    transcripts_sent: bool = False
    checked_at: datetime | None = None
    searchable: int = 0
    waiting: int = 0
    submitted: int = 0
    deleting: int = 0
    pending_since: datetime | None = None
    delayed: bool = False

    @property
    def is_pending(self) -> bool:
        return self.state == Standing.PENDING


@dataclass(frozen=True)
class Backlog:
    enabled: bool
    pending: int
    deletions: int
    failing: int
    oldest_seconds: float


def of_elder(scope: Scope) -> Status:
    store, consented = settings.usable(), sendable.is_allowed(scope)
    in_use = bool(store and consented and not store.leaving)
    setting = (bool(store), consented, bool(in_use and store and store.sends_transcripts))
    identity = Identity.objects.filter(elder=scope.elder).annotate(unknown=UNKNOWN).first()
    if identity is None:
        return Status(Standing.PENDING if in_use else Standing.OFF, *setting)
    wanted = Q(wanted=Record.Wanted.PRESENT)
    counts: dict[str, Any] = identity.records.aggregate(
        searchable=Count("pk", filter=Q(state__in=states.CONFIRMED)),
        waiting=Count("pk", filter=wanted & Q(state=Record.State.WAITING)),
        submitted=Count("pk", filter=Q(state=Record.State.SUBMITTED)),
        deleting=Count("pk", filter=PENDING & ~wanted),
        since=Min("pending_since"),
        failing=Count("pk", filter=FAILING),
    )
    since, failing = counts.pop("since"), counts.pop("failing")
    # One that was emptied, and may hold nothing, has no change to wait for.
    is_empty = not (in_use or counts["searchable"] or identity.purging or identity.surveyed_at is None)
    if since or (identity.unknown and not is_empty):
        state = Standing.PENDING
    else:
        state = Standing.CONFIRMED if counts["searchable"] or in_use else Standing.OFF
    overdue = since and since < clock.now() - states.LOST
    delayed = state == Standing.PENDING and bool(failing or overdue or identity.error or not store)
    sent, checked = identity.transcripts_sent, identity.surveyed_at
    return Status(state, *setting, sent, checked, pending_since=since, delayed=delayed, **counts)


def removals(user: User) -> int:
    """How many of the elders whom this user erased may still have copies in Viking."""
    undeleted = Record.objects.filter(identity=OuterRef("pk")).exclude(state=Record.State.DELETED)
    return Identity.objects.filter(UNKNOWN | Exists(undeleted), elder=None, awaited_by=user).count()


def of_conversations(ids: Collection[UUID]) -> dict[UUID, str]:
    """The least advanced state among each one's transcript and memories. One with nothing for Viking is left out."""
    cited = Memory.spans.through.objects.filter(span__turn__conversation__in=ids)
    sources = {*cited.values_list("memory", "span__turn__conversation"), *((key, key) for key in ids)}
    records = Record.objects.filter(source_id__in={source for source, _talk in sources})
    order = ["waiting", "deleting", "submitted", "revised", "searchable", "deleted"]
    by_source = dict(sorted(records.values_list("source_id", "state"), key=lambda row: -order.index(row[1])))
    found = [(talk, by_source[source]) for source, talk in sources if source in by_source]
    return dict(sorted(found, key=lambda row: -order.index(row[1])))


def backlog() -> Backlog:
    counts = Record.objects.filter(PENDING).aggregate(
        pending=Count("pk"),
        deletions=Count("pk", filter=Q(wanted=Record.Wanted.ABSENT)),
        failing=Count("pk", filter=FAILING),
        since=Min("pending_since"),
    )
    age = (clock.now() - since).total_seconds() if (since := counts.pop("since")) else 0
    return Backlog(enabled=bool(settings.usable()), oldest_seconds=age, **counts)
