"""The stored files, as the database names them and as storage holds them."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from shutil import copyfileobj
from tempfile import SpooledTemporaryFile
from typing import IO

from django.apps import apps
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import models

from config.backup.database import PART_BYTES, Session


def named(session: Session) -> Iterator[str]:
    """Call it in a transaction."""
    with session.cursor("names") as cursor:
        cursor.itersize = 2000
        for (name,) in cursor.execute(_names_query(session)):
            yield name


def held() -> Iterator[str]:
    """Only in the folders that Weilu writes to: a bucket may hold the ledger, and other things."""
    for folder in sorted({str(field.upload_to).partition("/")[0] for field in _fields()} - {""}):
        yield from _walk(folder)


def put(name: str, content: IO[bytes]) -> None:
    """A file that is there and whole is left alone, so that a failure to write cannot cost it."""
    with SpooledTemporaryFile(PART_BYTES) as copy:
        copyfileobj(content, copy)
        with suppress(FileNotFoundError), default_storage.open(name) as there:
            if _digest(there) == _digest(copy):
                return
        default_storage.delete(name)
        default_storage.save(name, File(copy))


def remove_strays(session: Session) -> int:
    """No erasure could ever reach a file that no row names."""
    removed = 0
    with session.transaction():
        session.execute("CREATE TEMPORARY TABLE held (name text) ON COMMIT DROP")
        with session.cursor().copy("COPY held FROM STDIN") as copy:
            for name in held():
                copy.write_row([name])
        with session.cursor("strays") as cursor:
            for (name,) in cursor.execute(f"SELECT name FROM held EXCEPT ({_names_query(session)})"):
                default_storage.delete(name)
                removed += 1
    return removed


def _digest(file: IO[bytes]) -> bytes:
    file.seek(0)
    digest = hashlib.sha256()
    while block := file.read(PART_BYTES):
        digest.update(block)
    file.seek(0)
    return digest.digest()


def _fields() -> list[models.FileField]:
    return [field for table in apps.get_models() for field in table._meta.fields if isinstance(field, models.FileField)]


def _names_query(session: Session) -> str:
    """The database may be older than this code, as it is when one backs up just before migrating."""
    present = set(session.execute("SELECT table_name, column_name FROM information_schema.columns"))
    columns = [(field.model._meta.db_table, field.column) for field in _fields()]
    each = [
        f'SELECT "{name}" FROM "{table}" WHERE "{name}" > \'\'' for table, name in columns if (table, name) in present
    ]
    return " UNION ".join(each)


def _walk(folder: str) -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        yield from (f"{folder}/{name}" for name in files)
        for name in folders:
            yield from _walk(f"{folder}/{name}")
