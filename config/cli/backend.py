"""Loads Django and reaches its database and broker, turning each failure into a plain message."""

import os
import sys
from contextlib import redirect_stdout
from typing import Any

import django
import psycopg
import redis
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from config.home import SetupError
from providers.machine.processes import say

CONNECT_SECONDS = 5
MIGRATION_LOCK = int.from_bytes(b"weilu")
UNFINISHED_RESTORE = "weilu_unfinished_restore"
"""A table that is there from the loading of a backup until the later erasures have been reapplied."""


def load_django() -> None:
    try:
        settings.INSTALLED_APPS  # noqa: B018 - reading a setting loads them all
    except (ImproperlyConfigured, ValueError) as error:
        raise SetupError(f"A setting in the environment or in weilu.env is wrong: {error}") from None
    django.setup()


def connect_directly() -> psycopg.Connection[Any]:
    """Outside Django's pool, which would wait a long time and then hide the reason for a failure."""
    if connection.vendor != "postgresql":
        raise SetupError("DATABASE_URL must name a PostgreSQL database: postgresql://USER:PASSWORD@HOST:PORT/NAME")
    try:
        parameters: dict[str, Any] = {**connection.get_connection_params(), "connect_timeout": CONNECT_SECONDS}
        return psycopg.connect(**parameters, autocommit=True)
    except (psycopg.Error, ImproperlyConfigured) as error:
        raise SetupError(f"Cannot reach the database (DATABASE_URL): {str(error).splitlines()[0]}") from None


def connect_broker() -> redis.Redis:
    try:
        client = redis.Redis.from_url(
            os.environ["REDIS_URL"], socket_connect_timeout=CONNECT_SECONDS, socket_timeout=CONNECT_SECONDS
        )
        client.ping()
    except (redis.RedisError, ValueError) as error:
        raise SetupError(f"Cannot reach the broker (REDIS_URL): {error}") from None
    return client


def pending_migrations() -> int:
    executor = MigrationExecutor(connection)
    return len(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def migrate() -> None:
    """Bring the database up to date. Commands that start together, on any machine, take turns."""
    with connect_directly() as guard:
        guard.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        refuse_unfinished_restore(guard)
        if pending_migrations():
            say("Bringing the database up to date...")
            with redirect_stdout(sys.stderr):
                call_command("migrate", interactive=False, verbosity=0)


def refuse_unfinished_restore(session: psycopg.Connection[Any]) -> None:
    if session.execute("SELECT to_regclass(%s)", [UNFINISHED_RESTORE]).fetchall()[0][0]:
        raise SetupError("A restore was interrupted, so erased words may be back. Run `weilu restore FILE` again.")


def disconnect() -> None:
    """Before the embedded database stops, or the pool would complain of it."""
    connection.close()
    if connection.vendor == "postgresql":
        connection.close_pool()  # type: ignore[attr-defined]
