"""An import from its upload until it is confirmed. `running` and `undoing` take it from there."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import PureWindowsPath
from typing import IO, Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from companion.imports import causes, kinds, previews, undoing
from companion.imports.lines import Line, Unreadable
from companion.imports.models import Import, Part
from core import audit, clock
from core.access import COMPANION, Purpose, Scope, access_elder, locked
from core.errors import NotFound, Stale
from core.models import Job
from core.sources import conversations
from core.work import jobs

State = Import.State
STAGE = "import.stage"
MEGABYTE = 1024 * 1024
EARLIEST_YEAR = 1900


def visible(scope: Scope) -> QuerySet[Import]:
    """Newest first."""
    rows = Import.objects.filter(elder=scope.elder).select_related("uploaded_by").order_by("-created_at")
    return rows if scope.sees_words else rows.none()


def access_import(scope: Scope, import_id: UUID) -> Import:
    if source := visible(scope).filter(pk=import_id).first():
        return source
    raise NotFound


def writing(scope: Scope) -> Scope:
    """Her lock, for an editor or for Weilu itself, as on the command line."""
    return _permitted(locked(scope, _purpose(scope)))


def receive(scope: Scope, file: IO[bytes], name: str, **fields: Any) -> tuple[Import, bool]:
    """The import, and whether it is new. A refusal is a ValidationError whose code is the cause, and keeps nothing."""
    scope.require(_purpose(scope))
    _permitted(scope)
    with causes.worded():
        source = _examined(scope, file, name, fields)
    if earlier := twin(source):
        return earlier, False
    file.seek(0)
    source.original.save(str(source.pk), file if isinstance(file, File) else File(file), save=False)
    kept = False
    try:
        with transaction.atomic():
            scope = writing(scope)
            if earlier := twin(source):
                return earlier, False
            source.save()
            audit.record(scope, "import.uploaded", source)
            if source.state == State.UPLOADED:
                kinds.of(source).prepare(source)
        kept = True
    finally:
        if not kept:
            source.original.delete(save=False)
    return source, True


def twin(source: Import) -> Import | None:
    """Another import of the same bytes or the same words, unless nothing is left of it."""
    same = Q(digest=source.digest) | (Q(fingerprint=source.fingerprint) if source.fingerprint else Q())
    remains = Exists(Part.objects.filter(source=OuterRef("pk")).exclude(conversation=None))
    others = Import.objects.filter(same, elder=source.elder_id, state__in=Import.LIVE).exclude(pk=source.pk)
    return others.filter(~Q(state=State.DONE) | remains).order_by("created_at").first()


def progress(source: Import, done: int, total: int) -> bool:
    """Whether it is still in the state in which it was read, and so worth working on."""
    return bool(Import.objects.filter(pk=source.pk, state=source.state).update(done=done, total=total))


def offer(source: Import, lines: Sequence[Line], **fields: Any) -> None:
    """It has been read in the background, and now waits for a caregiver."""
    waiting = Import.objects.filter(pk=source.pk, state__in=(State.UPLOADED, State.PREVIEWED))
    waiting.update(state=State.PREVIEWED, preview=previews.of(lines), done=0, total=0, **fields)


@transaction.atomic
def confirm(scope: Scope, import_id: UUID, her_labels: Sequence[str], recorded_at: datetime | None = None) -> Import:
    """`recorded_at` may be left out if the file gave it."""
    scope = writing(scope)
    source = access_import(scope, import_id)
    if source.state != State.PREVIEWED:
        raise Stale
    if not her_labels or not set(her_labels) <= {speaker["label"] for speaker in source.preview["speakers"]}:
        raise ValidationError({"speakers": _("Choose which of the speakers is the elder.")})
    source.recorded_at = recorded_at or source.recorded_at
    if source.recorded_at is None:
        raise ValidationError({"recorded": _("Say when it was recorded. The year is enough.")})
    if source.recorded_at > clock.now() or source.recorded_at.year < max(EARLIEST_YEAR, scope.elder.birth_year or 0):
        raise ValidationError({"recorded": _("Give a date that has passed, within their lifetime.")})
    source.state, source.her_labels, source.preview = State.RUNNING, list(her_labels), {}
    source.done = source.total = 0
    source.save()
    jobs.enqueue(STAGE, scope.elder, source.pk)
    audit.record(scope, "import.confirmed", source)
    return source


def handler(work: Callable[[Job, Import], None], *states: str) -> Callable[[Job], None]:
    """A job that targets an import, and does nothing unless it is in one of these states."""

    def handle(job: Job) -> None:
        if source := Import.objects.select_related("elder").filter(pk=str(job.target_id), state__in=states).first():
            with failing(job, source):
                work(job, source)

    return handle


@contextmanager
def failing(job: Job, source: Import) -> Iterator[None]:
    """`Unreadable`, or any error on the last try, fails the import and takes back what it had stored."""
    try:
        if not access_elder(COMPANION, source.elder_id, Purpose.EXTRACT).keeps_words:
            raise Unreadable("no_consent")
        yield
    except Unreadable as refusal:
        undoing.fail(source, refusal)
    except Exception:
        if job.attempts >= jobs.MAX_ATTEMPTS:
            undoing.fail(source, Unreadable("unexpected"))
        raise


def _purpose(scope: Scope) -> Purpose:
    return Purpose.EDIT if scope.user else Purpose.EXTRACT


def _permitted(scope: Scope) -> Scope:
    with causes.worded():
        if not scope.sees_words:
            raise Unreadable("not_shared" if scope.keeps_words else "no_consent")
    return scope


def _examined(scope: Scope, file: IO[bytes], name: str, fields: dict[str, Any]) -> Import:
    if not (size := file.seek(0, 2)):
        raise Unreadable("empty")
    kind = kinds.recognise(file)
    if size > kind.largest:
        raise Unreadable("too_large", megabytes=kind.largest // MEGABYTE)
    name = " ".join(conversations.storable(PureWindowsPath(name).name).split())[-200:]
    source = Import(elder=scope.elder, uploaded_by=scope.user, kind=kind.name, name=name, size=size, **fields)
    kind.examine(scope, source, file)
    file.seek(0)
    digest = hashlib.sha256()
    while chunk := file.read(MEGABYTE):
        digest.update(chunk)
    source.digest = digest.hexdigest()
    return source
