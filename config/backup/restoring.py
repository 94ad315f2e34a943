"""Restoring a backup. Everything that could refuse it is asked before anything changes."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from typing import IO

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction
from django.db.migrations.loader import MigrationLoader

from config import home
from config.backup import container, database, manifest, media, reapplying, target
from config.cli import backend
from config.home import SetupError
from core import ledger
from memory.search.models import Entry as SearchEntry


@dataclass(frozen=True)
class Leave:
    """What the operator has allowed."""

    replace: bool = False
    while_running: bool = False
    other_key: bool = False


@dataclass
class Restored:
    described: manifest.Manifest
    had_ledger: bool
    reapplied: reapplying.Outcome
    files: int
    strays: int


def restore(source: IO[bytes], leave: Leave, brought: Iterable[ledger.Entry] = ()) -> Restored:
    described, key = _head(source)
    backend.disconnect()
    with backend.connect_directly() as session:
        target.check(session, replace=leave.replace, while_running=leave.while_running)
        container.verify(source)
        _check_age(described, database.major_version(session))
        key = _key_to_adopt(described, key, leave)
        database.program(session, "pg_restore")
        target.take_over(session, while_running=leave.while_running)

        # What the old database has not yet copied out would be lost with it.
        with suppress(DatabaseError):
            ledger.copy_out()
        backend.disconnect()
        entries = list(brought)
        had_ledger = bool(entries) or any(ledger.entries())
        files = _load(session, source, entries)
        if key:
            home.replace_secret_key(key)
            settings.SECRET_KEY = key
        with redirect_stdout(sys.stderr):
            call_command("migrate", interactive=False, verbosity=0)
        _forget_transactions()
        session.execute("SET client_min_messages = error; ANALYZE")
        reapplied = reapplying.reapply(entries)
        strays = media.remove_strays(session)
        session.execute(f"DROP TABLE {backend.UNFINISHED_RESTORE}")
    return Restored(described, had_ledger, reapplied, files, strays)


def _head(source: IO[bytes]) -> tuple[manifest.Manifest, str]:
    if not source.seekable():
        raise SetupError("A backup is read twice, to check it and then to load it. Save it to a file first.")
    with container.reading():
        members = container.members(source)
        name, content = next(members, ("", source))
        if name != manifest.MANIFEST:
            raise container.Damaged("it has no manifest")
        described = manifest.read(content)
        name, content = next(members, ("", source))
        return described, content.read(1024).decode(errors="replace") if name == manifest.KEY else ""


def _check_age(described: manifest.Manifest, server: int) -> None:
    if described.postgresql > server:
        raise SetupError(f"The backup is of PostgreSQL {described.postgresql}, and this server is the older {server}.")
    ours = MigrationLoader(None).disk_migrations
    squashed = {tuple(earlier) for migration in ours.values() for earlier in migration.replaces}
    if unknown := sorted(set(described.migrations) - ours.keys() - squashed):
        raise SetupError(f"{manifest.NEWER} It does not know the migration {'.'.join(unknown[0])}.")


def _key_to_adopt(described: manifest.Manifest, key: str, leave: Leave) -> str:
    """Empty when this installation keeps the one that it has."""
    if manifest.fingerprint(settings.SECRET_KEY) == described.key_fingerprint:
        return ""
    if key and not os.environ.get("SECRET_KEY"):
        return key
    if leave.other_key:
        return ""
    where = f"`tar -xOf FILE {manifest.KEY}` prints it" if key else "it was set by hand, so it is not in the file"
    raise SetupError(
        f"Set SECRET_KEY to the key that the backup was made under: {where}. Without it no alert can be sent until "
        "each contact's details are entered again. If it is lost, add --with-another-key."
    )


def _load(session: database.Session, source: IO[bytes], entries: list[ledger.Entry]) -> int:
    """The files are in place before the database that names them is committed."""
    files = 0

    def parts() -> Iterator[bytes]:
        nonlocal files
        for name, content in container.members(source):
            if name.startswith(manifest.MEDIA):
                media.put(name.removeprefix(manifest.MEDIA), content)
                files += 1
            elif name.startswith(manifest.DATABASE):
                yield from iter(lambda file=content: file.read(container.BLOCK_BYTES), b"")  # type: ignore[misc]
            elif name == manifest.LEDGER:
                entries.extend(ledger.parse(content))

    database.load(session, parts())
    return files


@transaction.atomic
def _forget_transactions() -> None:
    """The search index names transactions of the old server. Any in this one's future would be news at every look."""
    table = SearchEntry._meta.db_table
    with connection.cursor() as cursor:
        cursor.execute(f"ALTER TABLE {table} DISABLE TRIGGER USER")
        cursor.execute(f"UPDATE {table} SET writer = 0 WHERE writer >= pg_current_xact_id()::text::bigint")
        cursor.execute(f"ALTER TABLE {table} ENABLE TRIGGER USER")
