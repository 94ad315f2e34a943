"""Taking an import back with all that came of it, a part at a time so that her lock is never held for long."""

from datetime import timedelta
from uuid import UUID

from django.db import transaction

from companion.imports import kinds, originals
from companion.imports.lines import Unreadable
from companion.imports.models import Import
from core import audit, clock
from core.access import COMPANION, Purpose, Scope, access_elder, locked
from core.custody import ledger, personal_data
from core.errors import Forbidden, NotFound
from core.models import Job, Turn
from core.sources.retraction import HIDING
from core.work import jobs

State = Import.State
UNDO = "import.undo"
PARTS_AT_ONCE = 2
UNCONFIRMED_FOR = timedelta(days=30)


def may_undo(scope: Scope, source: Import) -> bool:
    """Only the main caregiver deletes conversations, but an editor may take back what they brought."""
    brought = scope.may_edit and scope.user is not None and source.uploaded_by_id == scope.user.pk
    return scope.user is None or scope.may_manage or brought


@transaction.atomic
def undo(scope: Scope, import_id: UUID) -> Import:
    """Also cancels one that waits or runs. A short one is gone at once."""
    scope = locked(scope, scope.purpose)
    source = Import.objects.filter(elder=scope.elder, pk=import_id).first()
    if source is None or scope.is_staff:
        raise NotFound
    if not may_undo(scope, source):
        raise Forbidden
    if source.state in Import.LIVE:
        audit.record(scope, "import.undone", source)
        ledger.record("import", scope.elder, source=source.pk)
        _begin(source)
    return source


@transaction.atomic
def fail(source: Import, refusal: Unreadable) -> None:
    access_elder(COMPANION, source.elder_id, Purpose.EXTRACT, lock=True)
    if live := Import.objects.filter(pk=source.pk, state__in=Import.LIVE).exclude(state=State.DONE).first():
        live.cause, live.detail = refusal.cause, refusal.detail
        _begin(live)


@transaction.atomic
def carry_on(job: Job) -> None:
    access_elder(COMPANION, job.her_id, Purpose.EXTRACT, lock=True)
    if source := Import.objects.filter(pk=str(job.target_id), state=State.UNDOING).first():
        _take_back(source)


def drop_unconfirmed() -> None:
    """A file that no one came back to is not kept for ever."""
    for source in Import.objects.filter(state=State.PREVIEWED, created_at__lt=clock.now() - UNCONFIRMED_FOR):
        fail(source, Unreadable("abandoned", days=UNCONFIRMED_FOR.days))


def _begin(source: Import) -> None:
    source.parts.filter(conversation=None).delete()
    source.parts.update(lines=[])
    source.state, source.preview, source.done, source.total = State.UNDOING, {}, 0, source.parts.count()
    kinds.of(source).clear(source)
    originals.discard(source)
    _take_back(source)


def _take_back(source: Import) -> None:
    """Latest first, so that each fact falls back to the one that it replaced."""
    scope = access_elder(COMPANION, source.elder_id, Purpose.EXTRACT)
    for part in source.parts.select_related("conversation").reverse()[:PARTS_AT_ONCE]:
        if part.conversation:
            hidden = Turn.objects.filter(conversation=part.conversation, marks__kind__in=HIDING)
            source.withheld += hidden.values_list("external_id", flat=True).distinct()
            personal_data.discard(scope, part.conversation)
        part.delete()
        source.done += 1
    if source.parts.exists():
        jobs.enqueue(UNDO, scope.elder, source.pk)
    else:
        source.state, source.her_labels = State.FAILED if source.cause else State.UNDONE, []
    source.save()
