"""Bringing an archive in, as a new elder. Every id is made anew, so no row of it can point at anyone else's."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime
from itertools import islice
from typing import IO, Any
from uuid import UUID, uuid4
from zipfile import BadZipFile, ZipFile

from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile
from django.db import DatabaseError, connection, models, transaction
from django.db.models import F, Q
from django.db.models.fields.files import FieldFile
from django.db.models.functions import Length
from django.utils.translation import gettext as _

from core import audit, clock
from core.access import Purpose, Scope, access_elder
from core.archive import FORMAT, TABLES, portable
from core.media import photos, zips
from core.models import Consent, Conversation, Elder, Mark, Membership, Recording, Span, Speaker, Turn
from core.people import elders
from core.sources import recordings

MEGABYTE = 1024 * 1024
MOST_TABLE_MEGABYTES = 256
MOST_FILE_MEGABYTES = 64
MOST_GIGABYTES = 20
MOST_LIST_MEGABYTES = 64
"""Of the ZIP's directory: half a million files."""
MOST_VALUES = 20_000_000
"""Twice what real tables of the greatest size hold. Empty objects would take twenty times their size in memory."""
BATCH = 1000
_DAMAGE = (
    *(ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError, ValueError),
    *(BadZipFile, EOFError, zlib.error, DatabaseError, ValidationError),
)


class Refused(ValidationError):
    """One that names its cause."""


def load(membership: Membership, file: IO[bytes]) -> Scope:
    """The member becomes her main caregiver. A refusal leaves nothing behind."""
    stored: list[FieldFile] = []
    try:
        with _opened(file) as archive, transaction.atomic():
            scope = _Loader(archive, stored).load(membership)
            stored = []
            return scope
    except Refused:
        raise
    except _DAMAGE:
        raise _damaged() from None
    finally:
        for orphan in stored:
            orphan.delete(save=False)


def _opened(file: IO[bytes]) -> ZipFile:
    if file.read(2) != b"PK":
        raise _not_an_archive()
    try:
        archive = zips.opened(file, MOST_LIST_MEGABYTES * MEGABYTE)
    except zips.TooManyFiles:
        raise _too_much() from None
    except zips.UnusualPacking:
        raise _repacked() from None
    if any(entry.flag_bits & 1 for entry in archive.infolist()):
        raise _repacked()
    return archive


def _too_much() -> Refused:
    return Refused(_("This archive holds more files or records than can be imported."))


def _repacked() -> Refused:
    return Refused(_("This archive was packed again with a password or an unusual method. Use an ordinary ZIP file."))


def _damaged(place: str = "") -> Refused:
    """The place is for someone who has edited it. It holds no value, since that may be her words."""
    message = _("This archive is damaged, so nothing was imported. Download it again.")
    return Refused(f"{message} ({TABLES}: {place})" if place else message)


@contextmanager
def _reading(place: str) -> Iterator[None]:
    try:
        yield
    except Refused:
        raise
    except _DAMAGE as error:
        fields = getattr(error, "error_dict", ())
        raise _damaged(".".join((place, *fields))) from None


def _not_an_archive() -> Refused:
    return Refused(_("This is not a Weilu archive. Choose the ZIP file that “Download a copy” gave you."))


class _Loader:
    def __init__(self, archive: ZipFile, stored: list[FieldFile]) -> None:
        self._archive, self._stored = archive, stored
        self._ids: defaultdict[tuple[str, str], UUID] = defaultdict(uuid4)
        self._room = MOST_GIGABYTES * 1024 * MEGABYTE
        # A Mac unpacks a download, and packing it again puts everything in a folder.
        names = [name for name in archive.namelist() if name.rpartition("/")[2] == TABLES]
        if not names:
            raise _not_an_archive()
        self._folder = min(names, key=len).removesuffix(TABLES)

    def load(self, membership: Membership) -> Scope:
        contents = _parsed(self._read(TABLES, MOST_TABLE_MEGABYTES))
        if contents["format"] > FORMAT:
            raise Refused(_("This archive was made by a newer Weilu. Update this one first."))
        settings = {
            name: value for name, value in contents["elder"].items() if name in elders.SETTINGS + elders.CALL_SETTINGS
        }
        with _reading("elder"):
            elder = elders.enrol(membership, **settings).elder
        with _reading("consents"):
            _carry_consents(elder, contents["consents"])
        for label, table in portable.listed.items():
            with _reading(label):
                rows = (self._row(table, row, elder) for row in contents["tables"].get(label, []))
                while batch := list(islice(rows, BATCH)):
                    table.model._default_manager.bulk_create(batch)
        connection.check_constraints()
        _check_citations(elder)
        Conversation.objects.filter(elder=elder, ended_at=None).update(ended_at=clock.now())
        for follow_up in portable.after_import:
            follow_up(elder)
        scope = access_elder(membership.user, elder.pk, Purpose.MANAGE)
        elders.set_presence(scope, contents["elder"]["presence"])
        audit.record(scope, "elder.imported")
        return scope

    def _row(self, table: portable.Table, fields: dict[str, Any], elder: Elder) -> models.Model:
        row = table.model()
        for field in table.fields:
            # A column that is newer than the archive takes its default.
            value = fields.get(field.attname)
            if field.related_model is Elder:
                setattr(row, field.attname, elder.pk)
            elif isinstance(field, models.FileField):
                self._keep_file(row, getattr(row, field.name), value)
            elif value is not None and (field.primary_key or field.is_relation):
                owner: Any = field.related_model or table.model
                setattr(row, field.attname, self._ids[owner._meta.label_lower, value])
            elif value is not None:
                setattr(row, field.attname, _checked(field, value, row))
        if isinstance(row, Turn) and len(row.text) != fields.get("length", len(row.text)):
            raise ValidationError({"text": "Its citations would point at other words."})
        return row

    def _keep_file(self, row: models.Model, file: FieldFile, name: str | None) -> None:
        """What is served later must be what it claims to be, whatever the archive says."""
        if isinstance(row, Recording):
            content = self._read(name, MOST_FILE_MEGABYTES) if name else b""
            if name and not content.startswith(b"OggS"):
                raise ValueError("not Ogg")
            row.content_type = recordings.OGG_OPUS
            file.save(f"{row.pk}.opus", ContentFile(content), save=False)
        elif name:
            photos.clean(ContentFile(self._read(name, MOST_FILE_MEGABYTES))).store(file)
        if file:
            self._stored.append(file)

    def _read(self, name: str, most_megabytes: int) -> bytes:
        """An entry never yields more than the size that it declares."""
        entry = self._archive.getinfo(self._folder + name)
        self._room -= entry.file_size
        if entry.file_size > most_megabytes * MEGABYTE or self._room < 0:
            limits = {"all": MOST_GIGABYTES, "text": MOST_TABLE_MEGABYTES, "file": MOST_FILE_MEGABYTES}
            raise Refused(
                _("An archive may unpack to %(all)d GB: %(text)d MB of text, and %(file)d MB a file.") % limits
            )
        with self._archive.open(entry) as file:
            return file.read(entry.file_size)


def _parsed(tables: bytes) -> Any:
    if sum(map(tables.count, b",[{")) > MOST_VALUES:
        raise _too_much()
    try:
        return json.loads(tables)
    except json.JSONDecodeError as error:
        raise _damaged(f"{error.lineno}:{error.colno}") from None


def _checked(field: "models.Field[Any, Any]", value: Any, row: models.Model) -> Any:
    try:
        value = field.to_python(value)
        field.run_validators(value)
        if field.choices and value not in field.empty_values:
            field.validate(value, row)
        # PostgreSQL stores a time that Python cannot read back in every zone.
        if isinstance(value, datetime) and not date.min.year < value.year < date.max.year:
            raise ValueError
    except _DAMAGE:
        raise ValidationError({field.name: "Not a value of this field."}) from None
    return value


def _carry_consents(elder: Elder, consents: list[dict[str, Any]]) -> None:
    """Her decisions stand, but this server's outside providers and public address are not those that she agreed to."""
    for given in consents:
        if not given["withdrawn_at"] and given["kind"] not in (Consent.Kind.PROVIDERS, Consent.Kind.PUBLIC_LINKS):
            consent = Consent(
                elder=elder, **{name: given[name] for name in ("kind", "basis", "given_by", "created_at")}
            )
            consent.clean_fields(exclude=["recorded_by", "withdrawn_by", "withdrawn_at"])
            consent.save()


def _check_citations(elder: Elder) -> None:
    outside = Q(end__gt=F("length"))
    for model, wrong in (Span, outside | Q(turn__speaker=Speaker.COMPANION)), (Mark, outside):
        if (
            model.objects.filter(turn__conversation__elder=elder)
            .annotate(length=Length("turn__text"))
            .filter(wrong)
            .exists()
        ):
            raise ValueError("a range lies outside what may be cited")
