"""Transcripts and memoirs as a kind of import."""

import hashlib
from collections.abc import Sequence
from datetime import datetime
from typing import IO, Any
from uuid import UUID

from django.db import transaction

from companion.imports import causes, kinds, life, previews, staging
from companion.imports.lines import Line, Unreadable
from companion.imports.models import Import
from companion.imports.readers import reading
from companion.imports.readers.prose import Transcript
from core import clock
from core.access import COMPANION, Purpose, Scope, access_elder
from core.errors import Stale
from core.models import Job
from core.work import jobs
from providers.text import fold

READ = "import.read"
READ_AT_ONCE = 512 * 1024
"""Bytes. Anything longer is read by the worker, since the web process also carries live calls."""


class Transcripts(kinds.Kind):
    name = kinds.TRANSCRIPT
    largest = reading.LARGEST

    def recognises(self, file: IO[bytes]) -> bool:
        return True

    def examine(self, scope: Scope, source: Import, file: IO[bytes]) -> None:
        data = file.read()
        if reading.weight(data) <= READ_AT_ONCE:
            _describe(source, _read(source, data))

    def prepare(self, source: Import) -> None:
        jobs.enqueue(READ, source.elder, source.pk)

    def lines(self, source: Import) -> list[Line]:
        return _read(source, _bytes(source)).lines


def read_later(job: Job, source: Import) -> None:
    _describe(source, _read(source, _bytes(source)))
    with transaction.atomic():
        access_elder(COMPANION, source.elder_id, Purpose.EXTRACT, lock=True)
        if life.twin(source):
            raise Unreadable("duplicate")
        _update(source, Import.State.UPLOADED)


def read_again(scope: Scope, import_id: UUID, encoding: str, *, as_memoir: bool) -> Import:
    """For a preview that looks wrong. A refusal leaves the import as it was."""
    source = life.access_import(scope, import_id)
    if source.state != Import.State.PREVIEWED or source.kind != kinds.TRANSCRIPT:
        raise Stale
    source.encoding, source.layout, source.state = encoding, reading.MEMOIR * as_memoir, Import.State.UPLOADED
    with causes.worded():
        data = _bytes(source)
        if reading.weight(data, encoding) <= READ_AT_ONCE:
            _describe(source, _read(source, data))
        with transaction.atomic():
            life.writing(scope)
            if not _update(source, Import.State.PREVIEWED):
                raise Stale
            if source.state == Import.State.UPLOADED:
                kinds.of(source).prepare(source)
            elif life.twin(source):
                raise Unreadable("duplicate")
    return source


def _bytes(source: Import) -> bytes:
    with source.original.open("rb") as file:
        return bytes(file.read())


def _read(source: Import, data: bytes) -> Transcript:
    return reading.read(data, source.encoding, as_memoir=source.layout == reading.MEMOIR)


def _describe(source: Import, found: Transcript) -> None:
    source.state, source.layout, source.encoding = Import.State.PREVIEWED, found.layout, found.encoding
    source.preview = previews.of(found.lines, found.left_out)
    source.fingerprint, source.recorded_at = _fingerprint(found.lines), _recorded(source, found)


def _update(source: Import, expected: str) -> bool:
    names = ("state", "layout", "encoding", "preview", "fingerprint", "recorded_at")
    fields: dict[str, Any] = {name: getattr(source, name) for name in names}
    return bool(Import.objects.filter(pk=source.pk, state=expected).update(**fields))


def _recorded(source: Import, found: Transcript) -> datetime | None:
    if found.recorded is None or found.recorded.year < life.EARLIEST_YEAR:
        return None
    moment = found.recorded.replace(tzinfo=source.elder.zone)
    return moment if moment.date() <= clock.now().astimezone(source.elder.zone).date() else None


def _fingerprint(lines: Sequence[Line]) -> str:
    """Of the words alone, so that neither layout, encoding, script, punctuation nor speakers' names change it."""
    digest = hashlib.sha256()
    for line in lines:
        digest.update(fold(staging.letters(line.text)).encode())
    # "早安" on another day is another chat.
    digest.update(str(lines[0].at).encode())
    return digest.hexdigest()
