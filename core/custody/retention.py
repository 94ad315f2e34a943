"""Erasing what has been kept for as long as the operator's settings allow."""

from datetime import timedelta
from typing import TypeVar
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.db.models import Model, QuerySet

from core import clock
from core.access import COMPANION, Purpose, access_elder
from core.custody import personal_data
from core.models import AuditEvent, Conversation, Job, Recording, Visit
from core.sources import recordings
from core.work.schedule import in_batches

M = TypeVar("M", bound=Model)

KEEP_JOBS = timedelta(days=30)


@in_batches(lambda: _past("access_log", Visit, "hour"), 5000)
def drop_visits(ids: list[UUID]) -> None:
    Visit.objects.filter(pk__in=ids).delete()


@in_batches(lambda: _past("history", AuditEvent, "created_at"), 5000)
def drop_history(ids: list[UUID]) -> None:
    AuditEvent.objects.filter(pk__in=ids).delete()


@in_batches(lambda: Job.objects.filter(state=Job.State.DONE, created_at__lt=clock.now() - KEEP_JOBS), 5000)
def drop_jobs(ids: list[UUID]) -> None:
    Job.objects.filter(pk__in=ids).delete()


@in_batches(lambda: _past("audio", Recording, "created_at"), 100)
@transaction.atomic
def drop_recordings(ids: list[UUID]) -> None:
    recordings.delete(Recording.objects.filter(pk__in=ids))


@in_batches(lambda: _old_conversations(), 2)
def drop_conversations(ids: list[UUID]) -> None:
    old = _old_conversations().filter(pk__in=ids)
    for conversation_id, elder_id in old.values_list("pk", "elder"):
        with transaction.atomic():
            scope = access_elder(COMPANION, elder_id, Purpose.EXTRACT, lock=True)
            # A note goes with the memory that cited it, so this one may have gone already.
            if conversation := old.filter(pk=conversation_id).first():
                personal_data.discard(scope, conversation)


ROUNDS = (drop_visits, drop_history, drop_jobs, drop_recordings, drop_conversations)


def _old_conversations() -> QuerySet[Conversation]:
    return _past("conversations", Conversation, "last_turn_at")


def _past(kind: str, model: type[M], dated_by: str) -> QuerySet[M]:
    days = settings.KEEP_DAYS[kind]
    rows = model._default_manager.filter(**{f"{dated_by}__lt": clock.now() - timedelta(days=days)})
    return rows if days > 0 else rows.none()
