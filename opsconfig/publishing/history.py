"""The append-only history, and the lock under which it is numbered."""

from typing import Any

from django.db import connection
from django.db.models import Max, QuerySet

from core.models import User
from opsconfig.models import AgentBundle, Change, Release


def lock() -> None:
    """Until the transaction ends. Two operators at once then act one after the other."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext('opsconfig.publishing'))")


def next_number(rows: QuerySet[Any]) -> int:
    return int(rows.aggregate(last=Max("number", default=0))["last"]) + 1


def record(
    action: Change.Action,
    actor: User | None,
    reason: str,
    *,
    bundle: AgentBundle | None = None,
    release: Release | None = None,
    subject: str = "",
) -> Change:
    """Under the lock. An empty reason raises a ValidationError, which undoes the change."""
    return Change.objects.create(
        number=next_number(Change.objects.all()),
        action=action,
        actor=actor,
        reason=reason.strip(),
        bundle=bundle,
        release=release,
        subject=subject,
    )
