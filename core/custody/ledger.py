"""Whatever was erased, hidden or revoked, by id, kept outside the database so that a restore can do it again.

An entry commits with what it records, and is then copied out: to a file, or to the bucket if there is one. Its id
stays behind. So the entries that a restored database lacks are exactly those made since its backup, whatever the
clocks said, and a full disk or a bucket that is away never fails an erasure, or the turn that asked for it.
"""

import json
import logging
import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, Literal
from uuid import uuid4

from celery import shared_task
from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Model, QuerySet
from django.utils import timezone

from core.logs import describe
from core.models import Elder, LedgerEntry

logger = logging.getLogger(__name__)

BUCKET_FOLDER = "ledger"
BATCH = 1000

Kind = Literal[
    "organisation",
    "elder",
    "words",
    "recordings",
    "conversation",
    "span",
    "seal",
    "mask",
    "wish",
    "wish undone",
    "memory",
    "memories",
    "observation",
    "import",
    "staff",
    "family",
    "refusal",
    "presence",
    "removal",
    "change",
    "viking",
]
"""`config.backup.reapplying` knows how to do each again."""
Entry = dict[str, Any]

_reapplying: ContextVar[bool] = ContextVar("reapplying", default=False)


def record(what: Kind, elder: Elder | None, **ids: object) -> None:
    """Call it in the transaction that does the erasing. Pass ids, offsets, times and states, and never words."""
    record_each(what, [elder], **ids)


def record_each(what: Kind, elders: Iterable[Elder | None], **ids: object) -> None:
    # By the real clock, which a replay cannot turn back: entries are reapplied in this order.
    common = {"at": timezone.now().isoformat(timespec="microseconds"), "what": what}
    entries = [
        LedgerEntry(content={**common, "elder": elder.pk if elder else None, **ids})
        for elder in elders
        if not (elder and elder.organisation.throwaway)
    ]
    if entries and not _reapplying.get():
        LedgerEntry.objects.bulk_create(entries)
        transaction.on_commit(_copy_out_soon)


def record_removal(elder: Elder | None, rows: Model | QuerySet[Any]) -> None:
    """For rows about to be deleted, with their files."""
    if named := _name(rows):
        record("removal", elder, **named)


def remove(elder: Elder | None, rows: QuerySet[Any]) -> int:
    """Records their removal and deletes them. Returns how many rows went."""
    record_removal(elder, rows)
    return rows.delete()[0]


def record_change(elder: Elder | None, rows: Model | QuerySet[Any], **values: object) -> None:
    """For something taken back by setting a field."""
    if named := _name(rows):
        record("change", elder, **named, values=values)


@contextmanager
def reapplying(entry: Entry) -> Iterator[None]:
    """One transaction, which marks the entry as in effect and records nothing anew."""
    token = _reapplying.set(True)
    try:
        with transaction.atomic():
            LedgerEntry.objects.create(pk=entry["id"])
            yield
    finally:
        _reapplying.reset(token)


@shared_task
def copy_out() -> None:
    """Two processes may copy the same entry. Readers take it once."""
    while batch := waiting(BATCH):
        append(batch)
        LedgerEntry.objects.filter(pk__in=[entry["id"] for entry in batch]).update(content=None)


def waiting(most: int | None = None) -> list[Entry]:
    """Those that have not been copied out."""
    rows = LedgerEntry.objects.filter(content__isnull=False).order_by("created_at")[:most]
    return [{"id": str(row.pk), **(row.content or {})} for row in rows]


def line(entry: Entry) -> bytes:
    return json.dumps(entry).encode() + b"\n"


def adopt(brought: Iterable[Entry]) -> None:
    """Entries from a backup or another machine join this installation's."""
    if new := {entry["id"]: entry for entry in brought}:
        for known in entries():
            new.pop(known["id"], None)
        append(new.values())


def append(entries: Iterable[Entry]) -> None:
    text = b"".join(map(line, entries))
    if text and settings.S3_BUCKET:
        default_storage.save(f"{BUCKET_FOLDER}/{timezone.now():%Y%m%dT%H%M%S}-{uuid4().hex}.jsonl", ContentFile(text))
    elif text:
        with open(settings.ERASURE_LEDGER, "a+b", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            # A crash may have left half a line.
            is_torn = file.tell() and os.pread(file.fileno(), 1, file.tell() - 1) != b"\n"
            file.write(b"\n" + text if is_torn else text)
            file.flush()
            os.fsync(file.fileno())


def entries() -> Iterator[Entry]:
    """All that were copied out, in no order. The file counts too after a move to a bucket."""
    with suppress(FileNotFoundError), open(settings.ERASURE_LEDGER, "rb") as file:
        yield from parse(file)
    if settings.S3_BUCKET:
        with ThreadPoolExecutor(8) as readers:
            for lines in readers.map(_read_object, default_storage.listdir(BUCKET_FOLDER)[1]):
                yield from parse(lines)


def parse(lines: Iterable[bytes]) -> Iterator[Entry]:
    """Half a line is passed over: its entry was written again."""
    for text in lines:
        try:
            entry = json.loads(text)
        except ValueError:
            continue
        if isinstance(entry, dict) and all(isinstance(entry.get(key), str) for key in ("id", "at", "what")):
            yield entry


def _name(rows: Model | QuerySet[Any]) -> dict[str, object]:
    if isinstance(rows, Model):
        return {"table": rows._meta.label, "rows": [rows.pk]}
    keys = list(rows.values_list("pk", flat=True))
    return {"table": rows.model._meta.label, "rows": keys} if keys else {}


def _read_object(name: str) -> list[bytes]:
    with default_storage.open(f"{BUCKET_FOLDER}/{name}") as file:
        return list(file.read().splitlines())


def _copy_out_soon() -> None:
    """A reply may be waiting, so a worker talks to the bucket."""
    try:
        if settings.S3_BUCKET:
            copy_out.delay()
        else:
            copy_out()
    except Exception as error:
        logger.warning("The ledger is behind, and the schedule will bring it up to date: %s", describe(error))
