"""Dumping and loading PostgreSQL, with its own programs in the server's major version."""

import os
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import psycopg
from django.db import connection
from psycopg.conninfo import make_conninfo

from config.cli.backend import CONNECT_SECONDS, UNFINISHED_RESTORE
from config.embedded.programs import client_program
from config.home import SetupError

Session = psycopg.Connection[Any]

PART_BYTES = 16 * 1024 * 1024
PORTABLE = ("--schema=public", "--no-owner", "--no-privileges", "--no-tablespaces")
NO_TIMEOUTS = "SET idle_in_transaction_session_timeout = 0; SET statement_timeout = 0"
"""The transaction waits while the files are copied."""
EMPTY_THE_SCHEMA = f"""
{NO_TIMEOUTS};
BEGIN;
SET client_min_messages = error;
DO $$ DECLARE doomed record; BEGIN
    FOR doomed IN
        SELECT (pg_identify_object(classid, objid, 0)).* FROM pg_depend AS ours
        WHERE refclassid = 'pg_namespace'::regclass AND refobjid = 'public'::regnamespace
        AND classid IN ('pg_class'::regclass, 'pg_proc'::regclass)
        AND NOT EXISTS (
            SELECT FROM pg_depend WHERE (classid, objid) = (ours.classid, ours.objid) AND deptype IN ('e', 'i')
        )
    LOOP
        EXECUTE format('DROP %s IF EXISTS %s CASCADE', doomed.type, doomed.identity);
    END LOOP;
END $$;
CREATE TABLE public.{UNFINISHED_RESTORE} ();
"""


def major_version(session: Session) -> int:
    return session.info.server_version // 10_000


def value(session: Session, query: str, *parameters: object) -> Any:
    return session.execute(query, parameters).fetchall()[0][0]


def tables(session: Session) -> set[str]:
    if value(session, "SELECT current_schema()") != "public":
        raise SetupError("Backing up and restoring need Weilu's tables to be in the schema `public`.")
    return {name for (name,) in session.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")}


def migrations(session: Session) -> list[tuple[str, str]]:
    return session.execute("SELECT app, name FROM django_migrations ORDER BY id").fetchall()


def program(session: Session, name: str) -> Path:
    return client_program(name, major_version(session))


def dump(session: Session, snapshot: str) -> Iterator[bytes]:
    """In parts, because tar must know a member's size before its content."""
    address, environment = _credentials()
    command = [str(program(session, "pg_dump")), "--format=custom", *PORTABLE, f"--snapshot={snapshot}", *address]
    with TemporaryFile() as errors:
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=errors) as dumping:
            assert dumping.stdout
            while part := dumping.stdout.read(PART_BYTES):
                yield part
        if dumping.returncode:
            raise SetupError(f"pg_dump failed: {_first_line(errors)}")


def load(session: Session, parts: Iterable[bytes]) -> None:
    """In one transaction. We send the COMMIT ourselves, since psql would also commit a script that was cut short."""
    address, environment = _credentials()
    psql = [str(program(session, "psql")), "--no-psqlrc", "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=terse", *address]
    pg_restore = [str(program(session, "pg_restore")), *PORTABLE, "--file=-"]
    with TemporaryFile() as errors:
        options: dict[str, Any] = {"env": environment, "stdin": subprocess.PIPE, "stderr": errors}
        is_sent = False
        with suppress(BrokenPipeError), subprocess.Popen(psql, stdout=subprocess.DEVNULL, **options) as loading:
            assert loading.stdin
            loading.stdin.write(EMPTY_THE_SCHEMA.encode())
            loading.stdin.flush()
            with subprocess.Popen(pg_restore, stdout=loading.stdin, **options) as unpacking:
                assert unpacking.stdin
                unpacking.stdin.writelines(parts)
            if unpacking.returncode == 0:
                loading.stdin.write(b"COMMIT;\n")
                is_sent = True
        if not is_sent or loading.returncode:
            raise SetupError(f"The backup could not be loaded, and the database is as it was: {_first_line(errors)}")


def _credentials() -> tuple[list[str], dict[str, str]]:
    """The password goes in the environment, because anyone on the machine can read a command line."""
    given = connection.get_connection_params()
    known = {option.keyword.decode() for option in psycopg.pq.Conninfo.get_defaults()} - {"password"}
    parameters = {"connect_timeout": CONNECT_SECONDS} | {name: given[name] for name in known & given.keys()}
    environment = {**os.environ, "LC_ALL": "C"} | ({"PGPASSWORD": given["password"]} if given.get("password") else {})
    return ["--no-password", f"--dbname={make_conninfo('', **parameters)}"], environment


def _first_line(errors: IO[bytes]) -> str:
    """Later lines may quote a row."""
    errors.seek(0)
    return errors.readline(500).decode(errors="replace").strip()
