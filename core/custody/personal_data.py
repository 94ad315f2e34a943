"""Handing over and erasing what is kept about an elder, or a whole organisation."""

from dataclasses import asdict
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from core import audit
from core.access import Purpose, Scope, locked, refresh_live_calls
from core.custody import keepers, ledger, tables
from core.errors import Forbidden
from core.models import Conversation, Elder, Membership, Organisation, Recording, Role, User
from core.notifications.keeper import spare_confidential
from core.people import elders
from core.sources import conversations, recordings
from core.sources.retraction import Passage, retract

EXPORT_FORMAT = 1


def export(scope: Scope) -> dict[str, Any]:
    archive = readable(scope)
    audit.record(scope, "elder.exported")
    return archive


def readable(scope: Scope) -> dict[str, Any]:
    """All that this viewer may read, for DjangoJSONEncoder."""
    scope.require(Purpose.MANAGE)
    archive: dict[str, Any] = {
        "format": EXPORT_FORMAT,
        "elder": {
            name: getattr(scope.elder, name) for name in ("id", "presence", *elders.SETTINGS, *elders.CALL_SETTINGS)
        },
        "consents": list(scope.elder.consents.values("kind", "basis", "given_by", "created_at", "withdrawn_at")),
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
    return archive


@transaction.atomic
def erase_conversation(scope: Scope, conversation_id: UUID) -> None:
    scope = locked(scope, Purpose.MANAGE)
    discard(scope, conversations.access_conversation(scope, conversation_id))


def discard(scope: Scope, conversation: Conversation) -> None:
    """With all that came of it. Call it under her lock."""
    ledger.record("conversation", scope.elder, conversation=conversation.pk)
    retract(scope, [Passage(turn, 0, len(turn.text)) for turn in conversation.turns.all()], erase=False)
    audit.record(scope, "conversation.erased", conversation)
    _delete(Conversation.objects.filter(pk=conversation.pk))


@transaction.atomic
def erase_recordings(scope: Scope) -> None:
    """Her voice alone; the transcripts stay."""
    scope = locked(scope, Purpose.MANAGE)
    wipe_recordings(scope.elder)
    audit.record(scope, "recordings.erased")


@transaction.atomic
def erase_words(scope: Scope) -> None:
    """Everything that she said and all that was made from it. Her settings, consents and devices stay."""
    scope = locked(scope, Purpose.MANAGE)
    wipe_words(scope.elder)
    audit.record(scope, "words.erased")


@transaction.atomic
def erase_elder(scope: Scope) -> None:
    scope = locked(scope, Purpose.MANAGE)
    audit.record(scope, "elder.erased")
    wipe_elder(scope.elder)


@transaction.atomic
def close_organisation(membership: Membership) -> None:
    """Running a care home gives no one the right to erase another family's parent."""
    if not membership.is_owner:
        raise Forbidden
    organisation = Organisation.objects.select_for_update().get(pk=membership.organisation_id)
    if organisation.elders.exclude(accesses__in=membership.accesses.filter(role=Role.OWNER)).exists():
        raise ValidationError(
            _("Other families still keep someone here. Ask them to take a copy and remove their parent first.")
        )
    erase_organisation(organisation)


@transaction.atomic
def erase_organisation(organisation: Organisation) -> None:
    """The accounts of members who belong nowhere else go too."""
    for elder in organisation.elders.select_for_update(no_key=True).order_by("pk"):
        wipe_elder(elder)
    members = list(organisation.memberships.values_list("user", flat=True))
    ledger.record("organisation", None, organisation=organisation.pk)
    organisation.delete()
    User.objects.filter(pk__in=members, memberships=None, is_staff=False).delete()


def wipe_recordings(elder: Elder) -> None:
    """Like the next two, it checks no one's rights. Call it under her lock."""
    ledger.record("recordings", elder)
    recordings.delete(Recording.objects.filter(conversation__elder=elder))
    for erase in recordings.on_erase_all:
        erase(elder)


def wipe_words(elder: Elder) -> None:
    ledger.record("words", elder)
    for keeper in keepers.registered:
        keeper.erase(elder)
    _delete(elder.conversations.all())
    refresh_live_calls(elder)


def wipe_elder(elder: Elder) -> None:
    spare_confidential(elder)
    tables.delete_files(elder)
    elders.leave(elder)
    wipe_words(elder)
    ledger.record("elder", elder)
    elder.delete()


def _delete(doomed: QuerySet[Conversation]) -> None:
    recordings.delete(Recording.objects.filter(conversation__in=doomed))
    doomed.delete()
