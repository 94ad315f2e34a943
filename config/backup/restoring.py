"""Restoring a backup. Everything that could refuse it is asked before anything changes."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from typing import IO

from django.conf import settings
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction
from django.db.migrations.loader import MigrationLoader

from config import home
from config.backup import aside, container, database, making, manifest, media, reapplying, target
from config.cli import backend
from config.home import SetupError
from core.custody import ledger
from memory.search.models import Entry as SearchEntry
from providers.machine.processes import say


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


def restore(source: IO[bytes], leave: Leave, brought: Sequence[ledger.Entry] = ()) -> Restored:
    if not source.seekable():
        raise SetupError("A backup is read twice, to check it and then to load it. Save it to a file first.")
    described, key = manifest.head(source)
    backend.disconnect()
    with backend.connect_directly() as session:
        here = target.check(session, while_running=leave.while_running)
        keeps_a_copy = _must_keep_a_copy(here, described, leave)
        container.verify(source)
        _check_age(described, database.major_version(session))
        key = _key_to_adopt(described, key, leave)
        database.program(session, "pg_restore")
        target.take_over(session, while_running=leave.while_running)
        if keeps_a_copy:
            _keep_a_copy()

        # What the old database has not yet copied out would be lost with it.
        with suppress(DatabaseError):
            ledger.copy_out()
        backend.disconnect()
        # Now, so that a restore which is interrupted and run again still has them.
        ledger.adopt(brought)
        had_ledger = any(ledger.entries())
        files = _load(session, source)
        if key:
            home.replace_secret_key(key)
            settings.SECRET_KEY = key
        with redirect_stdout(sys.stderr):
            call_command("migrate", interactive=False, verbosity=0)
        _forget_transactions()
        session.execute("SET client_min_messages = error; ANALYZE")
        reapplied = reapplying.reapply()
        strays = media.remove_strays(session)
        session.execute(f"DROP TABLE {backend.UNFINISHED_RESTORE}")
    return Restored(described, had_ledger, reapplied, files, strays)


def _must_keep_a_copy(here: target.Contents, described: manifest.Manifest, leave: Leave) -> bool:
    """An installation may go back to its own backup unasked, if all that it holds now can be kept."""
    if leave.replace or here is target.Contents.NOTHING:
        return False
    is_its_own = manifest.fingerprint(settings.SECRET_KEY) == described.key_fingerprint
    # A bucket's media may not fit on this disk, and a running Weilu would write after the copy.
    if here is target.Contents.ACCOUNTS and is_its_own and not (settings.S3_BUCKET or leave.while_running):
        return True
    raise SetupError(f"This Weilu already holds {here.value}. Copy them if you may want them, then add --replace.")


def _keep_a_copy() -> None:
    try:
        making.back_up_to(path := aside.new_path())
    except (SetupError, OSError) as error:
        raise SetupError(f"What is here could not be copied first ({error}). --replace goes on without.") from None
    say(f"What was here is kept for {aside.KEPT_DAYS} days in {path}. Restore that to undo this.")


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


def _load(session: database.Session, source: IO[bytes]) -> int:
    """The files are in place before the database that names them is committed."""
    files, added = 0, []

    def parts() -> Iterator[bytes]:
        nonlocal files
        for name, content in container.members(source):
            if name.startswith(manifest.MEDIA):
                if not default_storage.exists(stored := name.removeprefix(manifest.MEDIA)):
                    added.append(stored)
                media.put(stored, content)
                files += 1
            elif name.startswith(manifest.DATABASE):
                yield from iter(lambda file=content: file.read(container.BLOCK_BYTES), b"")  # type: ignore[misc]
            elif name == manifest.LEDGER:
                ledger.adopt(ledger.parse(content))

    try:
        database.load(session, parts())
    except BaseException:
        # They may be erased recordings, which no row of the old database names and no erasure would reach.
        with suppress(OSError):
            for name in added:
                default_storage.delete(name)
        raise
    return files


@transaction.atomic
def _forget_transactions() -> None:
    """The search index names transactions of the old server. Any in this one's future would be news at every look."""
    table = SearchEntry._meta.db_table
    with connection.cursor() as cursor:
        cursor.execute(f"ALTER TABLE {table} DISABLE TRIGGER USER")
        cursor.execute(f"UPDATE {table} SET writer = 0 WHERE writer >= pg_current_xact_id()::text::bigint")
        cursor.execute(f"ALTER TABLE {table} ENABLE TRIGGER USER")
