"""Handing over and erasing what is kept about an elder."""

from dataclasses import asdict
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from core import audit, conversations, elders, keepers, ledger, recordings
from core.access import Purpose, Scope, locked, refresh_live_calls
from core.models import Conversation, Recording
from core.retraction import Passage, retract

EXPORT_FORMAT = 1


def export(scope: Scope) -> dict[str, Any]:
    """All that this viewer may read, for DjangoJSONEncoder."""
    scope.require(Purpose.MANAGE)
    archive: dict[str, Any] = {
        "format": EXPORT_FORMAT,
        "elder": {name: getattr(scope.elder, name) for name in ("id", *elders.SETTINGS, *elders.CALL_SETTINGS)},
        "consents": list(scope.elder.consents.values("kind", "basis", "created_at", "withdrawn_at")),
        "conversations": [
            {
                "id": conversation.pk,
                "kind": conversation.kind,
                "turns": [asdict(line) for line in conversations.transcript(scope, conversation)],
            }
            for conversation in conversations.talks(scope).reverse()
        ],
    }
    for keeper in keepers.registered:
        archive |= keeper.export(scope)
    audit.record(scope, "elder.exported")
    return archive


@transaction.atomic
def erase_conversation(scope: Scope, conversation_id: UUID) -> None:
    scope = locked(scope, Purpose.MANAGE)
    conversation = conversations.access_conversation(scope, conversation_id)
    ledger.record("conversation", scope.elder, conversation=conversation.pk)
    retract(scope, [Passage(turn, 0, len(turn.text)) for turn in conversation.turns.all()], erase=False)
    audit.record(scope, "conversation.erased", conversation)
    _delete(Conversation.objects.filter(pk=conversation.pk))


@transaction.atomic
def erase_recordings(scope: Scope) -> None:
    """Her voice alone; the transcripts stay."""
    scope = locked(scope, Purpose.MANAGE)
    ledger.record("recordings", scope.elder)
    recordings.delete(Recording.objects.filter(conversation__elder=scope.elder))
    audit.record(scope, "recordings.erased")


@transaction.atomic
def erase_words(scope: Scope) -> None:
    """Everything that she said and all that was made from it. Her settings, consents and devices stay."""
    scope = locked(scope, Purpose.MANAGE)
    ledger.record("words", scope.elder)
    for keeper in keepers.registered:
        keeper.erase(scope.elder)
    _delete(scope.elder.conversations.all())
    refresh_live_calls(scope.elder)
    audit.record(scope, "words.erased")


@transaction.atomic
def erase_elder(scope: Scope) -> None:
    erase_words(scope)
    ledger.record("elder", scope.elder)
    audit.record(scope, "elder.erased")
    scope.elder.delete()


def _delete(doomed: QuerySet[Conversation]) -> None:
    recordings.delete(Recording.objects.filter(conversation__in=doomed))
    doomed.delete()
