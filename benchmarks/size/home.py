"""The state folder that the benchmarks of size share."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import psutil
from django.db import connection

from benchmarks.rig.server import NO_TELEMETRY, clean_environment
from config.cli import backend
from config.embedded.lease import leased
from config.embedded.postgres import Postgres
from config.embedded.service import Launch
from config.embedded.valkey import Valkey

NEWCOMER, VETERAN = "newcomer", "veteran"
"""Handles: the elder of five calls from whom all are copied, and one with three years of daily calls."""
MARKER = "benchmark"


class _Postgres(Postgres):
    """As `weilu up` runs it, but a table that is filled in one transaction skips the write-ahead log."""

    def prepare(self, port: int, guard: int) -> Launch:
        launch = super().prepare(port, guard)
        options = ["--wal_level=minimal", "--max_wal_senders=0", "--max_wal_size=4GB"]
        return replace(launch, command=[*launch.command, *options])


@contextmanager
def opened(home: Path, *, new: bool = False) -> Iterator[None]:
    """Import models only inside it."""
    if new and home.exists() and any(home.iterdir()):
        raise SystemExit(f"{home} is not empty.")
    if new:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        (home / MARKER).touch()
    if not (home / MARKER).exists():
        raise SystemExit(f"{home} was not made by `python -m benchmarks.size.load`.")
    environment = clean_environment() | NO_TELEMETRY
    os.environ.clear()
    os.environ.update(environment, WEILU_HOME=str(home.resolve()), DJANGO_SETTINGS_MODULE="config.settings")
    # With one connection, it is plain which of PostgreSQL's processes did the work.
    os.environ["WEILU_DB_POOL"] = "0"
    with leased(_Postgres(durable=False), Valkey()):
        backend.load_django()
        backend.migrate()
        try:
            yield
        finally:
            backend.disconnect()


def postgres_seconds() -> float:
    """The CPU time of this connection's server process, without any parallel workers of its."""
    connection.ensure_connection()
    backend_id = connection.connection.info.backend_pid
    with suppress(FileNotFoundError):
        return int(Path(f"/proc/{backend_id}/schedstat").read_text().split()[0]) / 1e9
    return sum(psutil.Process(backend_id).cpu_times()[:2])
