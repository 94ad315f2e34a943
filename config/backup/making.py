"""Writing a backup while Weilu runs. The dump and the list of files come from one snapshot."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryFile
from typing import IO

from django.conf import settings
from django.core.files.storage import default_storage
from django.utils import timezone

from config.backup import container, database, manifest, media
from config.cli import backend
from config.home import SetupError, home
from core import ledger
from core.models import Elder, LedgerEntry


@dataclass
class Made:
    has_key: bool
    files: int = 0
    missing: int = 0


@contextmanager
def privately(path: Path) -> Iterator[IO[bytes]]:
    """Mode 0600 from the first byte. What was at the path stays until the new file is whole and on the disk."""
    path = path.resolve()
    if path.exists() and not path.is_file():
        raise SetupError(f"{path} is not a file. Name one, or - for standard output.")
    if not path.parent.is_dir():
        raise SetupError(f"There is no folder {path.parent}.")
    with NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as draft:
        try:
            yield draft
            draft.flush()
            os.fsync(draft.fileno())
            os.replace(draft.name, path)
        finally:
            Path(draft.name).unlink(missing_ok=True)


def back_up(target: IO[bytes]) -> Made:
    # A key that Weilu made up is one that no person has kept.
    made = Made(has_key=not os.environ.get("SECRET_KEY"))
    with backend.connect_directly() as session:
        if Elder._meta.db_table not in database.tables(session):
            raise SetupError(f"There is nothing to back up: Weilu has never run on this database ({home()}).")
        backend.refuse_unfinished_restore(session)
        database.program(session, "pg_dump")
        session.execute("SET idle_in_transaction_session_timeout = 0; SET statement_timeout = 0")
        with container.writing(target) as backup:
            with session.transaction():
                session.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                snapshot = database.value(session, "SELECT pg_export_snapshot()")
                described = _describe(session)
                backup.add(manifest.MANIFEST, described.model_dump_json(indent=1).encode())
                if made.has_key:
                    backup.add(manifest.KEY, settings.SECRET_KEY.encode())
                # First, since the snapshot keeps deleted rows for us and nothing keeps deleted files.
                _add_media(backup, session, made)
                for number, part in enumerate(database.dump(session, snapshot)):
                    backup.add(f"{manifest.DATABASE}{number:06}", part)
            if database.migrations(session) != described.migrations:
                raise SetupError("The database was migrated during the backup. Make it again.")
            _add_ledger(backup, session)
    return made


def _describe(session: database.Session) -> manifest.Manifest:
    return manifest.Manifest(
        format=manifest.FORMAT,
        made_at=timezone.now(),
        postgresql=database.major_version(session),
        migrations=database.migrations(session),
        key_fingerprint=manifest.fingerprint(settings.SECRET_KEY),
        settings=manifest.settings_report(),
    )


def _add_media(backup: container.Writer, session: database.Session, made: Made) -> None:
    for name in media.named(session):
        try:
            file = default_storage.open(name)
        except FileNotFoundError:
            made.missing += 1
        else:
            with file:
                backup.add(manifest.MEDIA + name, file)
            made.files += 1


def _add_ledger(backup: container.Writer, session: database.Session) -> None:
    """Last, so that it lists the erasure of any file which went while we worked."""
    if LedgerEntry._meta.db_table in database.tables(session):
        ledger.copy_out()
    with TemporaryFile() as copy:
        copy.writelines(json.dumps(entry).encode() + b"\n" for entry in ledger.entries())
        backup.add(manifest.LEDGER, copy)
