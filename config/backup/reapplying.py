"""Doing again, in a restored database, each thing that the ledger lists and the database lacks."""

import logging
from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.apps import apps

from companion import boundaries
from companion.imports import undoing
from companion.imports.models import Import
from companion.privacy import wishes
from companion.privacy.models import Wish
from core import clock
from core.access import COMPANION, Purpose, Scope, access_elder, refresh_live_calls
from core.custody import ledger, personal_data, tables
from core.custody.ledger import Entry
from core.media import files
from core.models import Elder, LedgerEntry, Mark, Organisation, Turn, Ward
from core.people import elders, wards
from core.sources import retraction
from core.sources.retraction import Passage
from core.work import jobs
from memory import changes, forgetting
from memory.models import Deletion, Memory
from memory.observations import keeper as observations
from memory.observations.models import Observation
from memory.viking import identities
from stories.family import sharing

logger = logging.getLogger(__name__)


class Outcome(NamedTuple):
    done: int
    failed: list[str]


def reapply() -> Outcome:
    known = {entry["id"]: entry for entry in ledger.entries()}
    in_effect = {str(key) for key in LedgerEntry.objects.values_list("pk", flat=True).iterator()}
    lacking = sorted((entry for key, entry in known.items() if key not in in_effect), key=lambda e: e["at"])
    failed = []
    for entry in lacking:
        try:
            with ledger.reapplying(entry), clock.at(datetime.fromisoformat(entry["at"])):
                _apply(entry)
        except Exception:  # the others must still be made
            logger.exception("Ledger entry %s could not be reapplied", entry["id"])
            failed.append(entry["id"])
    identities.recheck_all()
    return Outcome(len(lacking) - len(failed), failed)


def _apply(entry: Entry) -> None:
    """Whatever an entry names may be younger than the backup, and so not there."""
    elder = Elder.objects.filter(pk=entry["elder"]).first()
    if entry["what"] in BY_ROW:
        BY_ROW[entry["what"]](entry)
    elif elder:
        BY_ELDER[entry["what"]](access_elder(COMPANION, elder.pk, Purpose.EXTRACT, lock=True), entry)
    if elder := Elder.objects.filter(pk=entry["elder"]).first():
        refresh_live_calls(elder)
        changes.note(elder)


def _organisation(entry: Entry) -> None:
    for organisation in Organisation.objects.filter(pk=entry["organisation"]):
        personal_data.erase_organisation(organisation)


def _staff(entry: Entry) -> None:
    for ward in Ward.objects.filter(pk=entry["ward"]):
        for member in ward.staff.filter(pk=entry["member"]):
            wards.let_go(ward, member)


def _removal(entry: Entry) -> None:
    table = apps.get_model(entry["table"])
    rows = table._default_manager.filter(pk__in=entry["rows"])
    for field in tables.file_fields(table):
        files.discard(rows.values_list(field, flat=True))
    rows.delete()


def _change(entry: Entry) -> None:
    apps.get_model(entry["table"])._default_manager.filter(pk__in=entry["rows"]).update(**entry["values"])


def _conversation(scope: Scope, entry: Entry) -> None:
    for conversation in scope.elder.conversations.filter(pk=entry["conversation"]):
        personal_data.discard(scope, conversation)


def _span(scope: Scope, entry: Entry) -> None:
    passages = _passages(scope, entry)
    retraction.hide(scope, _unmarked(passages, Mark.Kind.RETRACTED), Mark.Kind.RETRACTED)
    retraction.uproot(scope.elder, passages)
    retraction.erase_passages(scope.elder, passages)


def _seal(scope: Scope, entry: Entry) -> None:
    passages = _passages(scope, entry)
    retraction.hide(scope, [*passages, *retraction.echoes(passages)], Mark.Kind.SEALED)


def _wish(scope: Scope, entry: Entry) -> None:
    """It settles when it would have."""
    if passages := _passages(scope, entry):
        terms = {"kind": entry["kind"], "undo_until": datetime.fromisoformat(entry["undo_until"])}
        wish, _made = Wish.objects.get_or_create(elder=scope.elder, pk=UUID(entry["wish"]), defaults=terms)
        wishes.cover(scope, wish, passages)


def _wish_undone(scope: Scope, entry: Entry) -> None:
    for wish in Wish.objects.filter(elder=scope.elder, pk=entry["wish"]):
        wishes.undo(scope, wish)


def _memory(scope: Scope, entry: Entry) -> None:
    memories = Memory.objects.filter(elder=scope.elder, pk=entry["memory"]).exclude(status=Memory.Status.DELETED)
    if memory := memories.first():
        jobs.enqueue(forgetting.DELETED, scope.elder, memory.pk)
        forgetting.erase(scope.elder, [memory])
    else:
        # Her words may be in the backup, still waiting to be extracted.
        Deletion.objects.create(elder=scope.elder, digest=entry["digest"])


def _observation(scope: Scope, entry: Entry) -> None:
    for observation in Observation.objects.filter(elder=scope.elder, pk=entry["observation"]):
        observations.discard(scope, observation)


def _import(scope: Scope, entry: Entry) -> None:
    for source in Import.objects.filter(elder=scope.elder, pk=entry["source"]):
        undoing.undo(scope, source.pk)


def _passages(scope: Scope, entry: Entry) -> list[Passage]:
    turns = Turn.objects.filter(conversation__elder=scope.elder).in_bulk({place[0] for place in entry["passages"]})
    return [Passage(turns[UUID(key)], start, end) for key, start, end in entry["passages"] if UUID(key) in turns]


def _unmarked(passages: list[Passage], kind: Mark.Kind) -> list[Passage]:
    marks = Mark.objects.filter(turn__in=[passage.turn for passage in passages], kind=kind)
    marked = set(marks.values_list("turn", "start", "end"))
    return [passage for passage in passages if (passage.turn.pk, passage.start, passage.end) not in marked]


BY_ROW: dict[str, Callable[[Entry], None]] = {
    "organisation": _organisation,
    "staff": _staff,
    "removal": _removal,
    "change": _change,
    # It lists whom Viking has been told of, and `identities.recheck_all` reads it.
    "viking": lambda entry: None,
}
BY_ELDER: dict[str, Callable[[Scope, Entry], None]] = {
    "elder": lambda scope, entry: personal_data.wipe_elder(scope.elder),
    "words": lambda scope, entry: personal_data.wipe_words(scope.elder),
    "recordings": lambda scope, entry: personal_data.wipe_recordings(scope.elder),
    "conversation": _conversation,
    "span": _span,
    "seal": _seal,
    "mask": lambda scope, entry: retraction.mask_afterwards(scope.elder, _passages(scope, entry)),
    "wish": _wish,
    "wish undone": _wish_undone,
    "memory": _memory,
    "memories": lambda scope, entry: forgetting.erase_all(scope.elder),
    "observation": _observation,
    "import": _import,
    "refusal": lambda scope, entry: boundaries.decline_again(scope, entry["topic"], entry["turns"], entry["story"]),
    "presence": lambda scope, entry: elders.store_presence(scope.elder, entry["presence"]),
    "family": lambda scope, entry: sharing.set_apart(scope.elder),
}
