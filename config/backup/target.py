"""Whether an installation may be restored into."""

import time
from contextlib import suppress
from enum import Enum

from django.db import connection

from config.backup import database, media
from config.backup.database import Session
from config.cli import backend
from config.cli.up import LAUNCHER_LOCK
from config.embedded.locks import is_held, run_file
from config.embedded.scheduler import HEARTBEAT_KEY
from config.home import SetupError
from core.models import Elder, Organisation, User

OTHER_SESSIONS = (
    "FROM pg_stat_activity WHERE datname = current_database() AND usename = current_user AND pid <> pg_backend_pid()"
)
LEAVING_SECONDS = 1
"""A session is still listed for a moment after its client has gone."""


class Contents(Enum):
    """What a restore would discard."""

    NOTHING = ""
    ACCOUNTS = "accounts"
    FILES = "files that its database does not know"
    TABLES = "tables that it does not know"


def check(session: Session, *, while_running: bool) -> Contents:
    if session.info.parameter_status("server_encoding") != "UTF8":
        raise SetupError("The database's encoding must be UTF8.")
    tables = database.tables(session)
    unknown = tables - {*connection.introspection.django_table_names(), "django_migrations"}
    if unknown and Elder._meta.db_table not in tables:
        raise SetupError("The database holds tables that are not Weilu's. Give Weilu a database of its own.")
    if not while_running:
        _require_stopped(session)
    if backend.UNFINISHED_RESTORE in tables:
        return Contents.NOTHING
    accounts = {User._meta.db_table, Organisation._meta.db_table} & tables
    if any(database.value(session, f"SELECT EXISTS (SELECT FROM {table})") for table in accounts):
        return Contents.ACCOUNTS
    if unknown:
        return Contents.TABLES
    return Contents.FILES if any(media.held()) else Contents.NOTHING


def take_over(session: Session, *, while_running: bool) -> None:
    """Until the session ends, whatever starts waits at its migrations."""
    if while_running:
        session.execute(f"SELECT pg_terminate_backend(pid) {OTHER_SESSIONS}")
    session.execute("SELECT pg_advisory_lock(%s)", [backend.MIGRATION_LOCK])
    if not while_running:
        # Checking a large file takes a while.
        _require_stopped(session)


def _require_stopped(session: Session) -> None:
    if sign := _sign_of_life(session):
        raise SetupError(f"Weilu is running: {sign}. Stop it first, or add --while-running and restart it afterwards.")


def _sign_of_life(session: Session) -> str:
    if is_held(run_file(LAUNCHER_LOCK)):
        return "`weilu up` has this state folder"
    deadline = time.monotonic() + LEAVING_SECONDS
    while database.value(session, f"SELECT count(*) {OTHER_SESSIONS}"):
        if time.monotonic() > deadline:
            return "another process is connected to the database"
        time.sleep(0.1)
    # Idle workers hold no connection. A restore itself needs no broker.
    with suppress(SetupError), backend.connect_broker() as broker:
        if broker.exists(HEARTBEAT_KEY):
            return "its scheduler has a heartbeat"
    return ""
