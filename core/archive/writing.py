"""Making the ZIP."""

import json
import shutil
from pathlib import PurePosixPath
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.core.files.storage import default_storage
from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.template.loader import render_to_string
from django.utils import timezone

from core import clock
from core.access import Purpose, Scope, locked
from core.archive import FORMAT, INDEX, MEDIA, READABLE, TABLES, portable, sources
from core.archive.sources import Dump
from core.custody import personal_data, tables
from core.models import Elder


def write(scope: Scope, file: IO[bytes]) -> None:
    """All that this viewer may read. Her lock is not held, since a call of hers would wait for it."""
    while True:
        scope = _checked_again(scope)
        readable, dump = personal_data.readable(scope), _dump(scope)
        # Something that was sealed meanwhile may be in one part and not in the other.
        if _checked_again(scope).elder.epoch == scope.elder.epoch:
            break
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        _copy_media(dump, archive)
        portable_tables = {
            "format": FORMAT,
            "elder": readable["elder"],
            "consents": readable["consents"],
            "tables": dump,
        }
        archive.writestr(TABLES, json.dumps(portable_tables, ensure_ascii=False, default=str))
        photos = _place_media(readable, dump)
        archive.writestr(READABLE, json.dumps(readable, ensure_ascii=False, indent=2, cls=DjangoJSONEncoder))
        with timezone.override(scope.elder.zone):
            page = render_to_string("archive/index.html", {**readable, "photos": photos, "made_at": clock.now()})
        archive.writestr(INDEX, page)


@transaction.atomic
def _checked_again(scope: Scope) -> Scope:
    return locked(scope, Purpose.MANAGE)


def _dump(scope: Scope) -> Dump:
    dump = {
        label: list(
            table.rows(scope)
            .prefetch_related(None)
            .order_by("pk")
            .distinct()
            .values(*(field.attname for field in table.fields))
        )
        for label, table in portable.listed.items()
    }
    sources.redact(dump)
    _drop_orphans(dump)
    sources.drop_unused(dump)
    _drop_orphans(dump)
    return dump


def _drop_orphans(dump: Dump) -> None:
    """A link to a row that does not travel, such as an account, is emptied; if it cannot be, its row stays behind."""
    before = None
    while before != (count := sum(map(len, dump.values()))):
        before = count
        for label, table in portable.listed.items():
            for field in table.fields:
                if isinstance(parent := field.related_model, type) and parent is not Elder:
                    there = {row["id"] for row in dump.get(parent._meta.label_lower, [])}
                    for row in dump[label]:
                        row[field.attname] = row[field.attname] if row[field.attname] in there else None
                    dump[label] = [row for row in dump[label] if field.null or row[field.attname]]


def _copy_media(dump: Dump, archive: ZipFile) -> None:
    for label, table in portable.listed.items():
        for field in tables.file_fields(table.model):
            for row in dump[label]:
                stored, row[field] = row[field], ""
                if stored and default_storage.exists(stored):
                    row[field] = f"{MEDIA}{row['id']}{PurePosixPath(stored).suffix}"
                    entry = ZipInfo(row[field], row["created_at"].timetuple()[:6])
                    with default_storage.open(stored) as source, archive.open(entry, "w") as copy:
                        shutil.copyfileobj(source, copy)


def _place_media(readable: dict[str, Any], dump: Dump) -> list[dict[str, str]]:
    """Gives each turn the path of its sound and each of the album's photos its own, and returns all the pictures."""
    files = {recording["id"]: recording["file"] for recording in dump["core.recording"]}
    sounds = {turn["id"]: files.get(turn["recording_id"], "") for turn in dump["core.turn"]}
    for conversation in readable["conversations"]:
        for turn in conversation["turns"]:
            turn["audio"] = sounds.get(turn["id"], "")
    paths = {photo["id"]: photo["image"] for photo in dump.get("album.photo", [])}
    for photo in readable.get("album", []):
        photo["file"] = paths.get(photo["id"], "")
    return [
        {"file": row[field], "caption": row.get("caption", ""), "when": row.get("when", "")}
        for label, table in portable.listed.items()
        for field in tables.file_fields(table.model)
        for row in sorted(dump[label], key=lambda row: row["created_at"])
        if row[field].endswith(".jpg")
    ]
