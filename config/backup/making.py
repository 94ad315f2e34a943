"""Writing a backup while Weilu runs. The dump and the list of files come from one snapshot."""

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
from core.custody import ledger
from core.models import Elder, LedgerEntry


@dataclass
class Made:
    has_key: bool
    files: int = 0
    lost: int = 0
    """Files that storage lacks, though nobody erased them."""
    earlier: Path | None = None
    """Where the backup that this one replaced is kept, since it may have those files."""


def back_up_to(path: Path) -> Made:
    """What was at the path stays until the new file is whole and on the disk."""
    path = path.resolve()
    if path.exists() and not path.is_file():
        raise SetupError(f"{path} is not a file. Name one, or - for standard output.")
    if not path.parent.is_dir():
        raise SetupError(f"There is no folder {path.parent}.")
    replaced = _described_at(path)
    with _privately(path) as draft:
        made = back_up(draft, replaced)
        if made.lost and replaced:
            made.earlier = path.with_name(f"{path.name}.before-loss")
            if not made.earlier.exists():
                path.rename(made.earlier)
    return made


def back_up(target: IO[bytes], replaced: manifest.Manifest | None = None) -> Made:
    # A key that Weilu made up is one that no person has kept.
    made = Made(has_key=not os.environ.get("SECRET_KEY"))
    with backend.connect_directly() as session:
        if Elder._meta.db_table not in database.tables(session):
            raise SetupError(f"There is nothing to back up: Weilu has never run on this database ({home()}).")
        backend.refuse_unfinished_restore(session)
        database.program(session, "pg_dump")
        session.execute(database.NO_TIMEOUTS)
        with container.writing(target) as backup:
            with session.transaction():
                session.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                snapshot = database.value(session, "SELECT pg_export_snapshot()")
                described = _describe(session)
                if replaced:
                    _require_successor(described, replaced)
                backup.add(manifest.MANIFEST, described.model_dump_json(indent=1).encode())
                if made.has_key:
                    backup.add(manifest.KEY, settings.SECRET_KEY.encode())
                # First, since the snapshot keeps deleted rows for us and nothing keeps deleted files.
                missing = _add_media(backup, session, made)
                for number, part in enumerate(database.dump(session, snapshot)):
                    backup.add(f"{manifest.DATABASE}{number:06}", part)
            if database.migrations(session) != described.migrations:
                raise SetupError("The database was migrated during the backup. Make it again.")
            _add_ledger(backup, session)
        if missing:
            # A row goes before its file does, so one that is still there was not erased meanwhile.
            with session.transaction():
                made.lost = sum(name in missing for name in media.named(session))
    return made


@contextmanager
def _privately(path: Path) -> Iterator[IO[bytes]]:
    """Mode 0600 from the first byte."""
    with NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as draft:
        try:
            yield draft
            draft.flush()
            os.fsync(draft.fileno())
            os.replace(draft.name, path)
        finally:
            Path(draft.name).unlink(missing_ok=True)


def _described_at(path: Path) -> manifest.Manifest | None:
    if not (path.exists() and path.stat().st_size):
        return None
    try:
        with path.open("rb") as file:
            return manifest.head(file)[0]
    except container.Damaged:
        raise SetupError(f"{path} is there already, and is no Weilu backup. Choose another name.") from None


def _require_successor(described: manifest.Manifest, replaced: manifest.Manifest) -> None:
    """On a new or emptied installation, a nightly job or a slip of the hand would write over the only copy."""
    if described.key_fingerprint != replaced.key_fingerprint:
        raise SetupError("That file is a backup of another Weilu. Choose another name, or did you mean `restore`?")
    if replaced.elders and not described.elders:
        raise SetupError("That backup holds elders, and this Weilu has none. Choose another name, or restore it.")


def _describe(session: database.Session) -> manifest.Manifest:
    return manifest.Manifest(
        format=manifest.FORMAT,
        made_at=timezone.now(),
        postgresql=database.major_version(session),
        migrations=database.migrations(session),
        key_fingerprint=manifest.fingerprint(settings.SECRET_KEY),
        elders=database.value(session, f"SELECT count(*) FROM {Elder._meta.db_table}"),
        settings=manifest.settings_report(),
    )


def _add_media(backup: container.Writer, session: database.Session, made: Made) -> set[str]:
    """Returns the names that storage lacks."""
    missing = set()
    for name in media.named(session):
        try:
            file = default_storage.open(name)
        except FileNotFoundError:
            missing.add(name)
        else:
            with file:
                backup.add(manifest.MEDIA + name, file)
            made.files += 1
    return missing


def _add_ledger(backup: container.Writer, session: database.Session) -> None:
    """Last, so that it lists the erasure of any file which went while we worked.

    It copies nothing out: a backup is most wanted when the ledger's disk is full.
    """
    with TemporaryFile() as copy:
        # Those that wait come first, or one that was copied out meanwhile would be in neither.
        if LedgerEntry._meta.db_table in database.tables(session):
            copy.writelines(map(ledger.line, ledger.waiting()))
        copy.writelines(map(ledger.line, ledger.entries()))
        backup.add(manifest.LEDGER, copy)
