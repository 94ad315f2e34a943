"""Erasing what has been kept for as long as the operator's settings allow."""

from datetime import UTC, datetime, timedelta

from django.conf import settings
from django.db import transaction

from core import clock, personal_data, recordings
from core.access import COMPANION, Purpose, access_elder
from core.models import AuditEvent, Conversation, Recording, Visit


def enforce() -> None:
    Visit.objects.filter(hour__lt=_oldest("access_log")).delete()
    AuditEvent.objects.filter(created_at__lt=_oldest("history")).delete()
    with transaction.atomic():
        recordings.delete(Recording.objects.filter(created_at__lt=_oldest("audio")))
    old = Conversation.objects.filter(last_turn_at__lt=_oldest("conversations"))
    for conversation_id, elder_id in old.values_list("pk", "elder"):
        with transaction.atomic():
            scope = access_elder(COMPANION, elder_id, Purpose.EXTRACT, lock=True)
            # A note goes with the memory that cited it, so this one may have gone already.
            if conversation := old.filter(pk=conversation_id).first():
                personal_data.discard(scope, conversation)


def _oldest(kind: str) -> datetime:
    days = settings.KEEP_DAYS[kind]
    return clock.now() - timedelta(days=days) if days > 0 else datetime.min.replace(tzinfo=UTC)
