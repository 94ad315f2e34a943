"""Runs a Django management command, with the embedded services if it needs them."""

import os
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

from config.cli.redaction import redacted
from config.embedded.lease import leased, wanted_services
from config.embedded.locks import run_file
from config.embedded.programs import program
from config.home import SetupError
from providers.machine.processes import SOURCE_ROOT, say

NEED_NO_SERVICES = {
    "check",
    "collectstatic",
    "compilemessages",
    "diffsettings",
    "findstatic",
    "makemessages",
    "sendtestemail",
    "simulate",
    "spectacular",
    "startapp",
    "train",
}
# These work on the schema as they find it.
LEAVE_SCHEMA_ALONE = {
    "backup",
    "dbshell",
    "makemigrations",
    "migrate",
    "optimizemigration",
    "restore",
    "showmigrations",
    "sqlmigrate",
    "squashmigrations",
}
HELP = {"help", "--help", "-h"}
USAGE = """weilu up [--port N] [--host ADDRESS] [--demo]   starts Weilu.
weilu web | worker QUEUE... | scheduler         starts one part of it, for more than one machine.
It also has these commands:"""


def run(arguments: list[str]) -> None:
    name = arguments[0] if arguments else "help"
    if name in HELP and len(arguments) <= 1:
        print(USAGE)
    needs_services = _is_command(name) and name not in NEED_NO_SERVICES and not {"--help", "-h"} & set(arguments)
    own_database = not os.environ.get("DATABASE_URL")
    with ExitStack() as stack:
        if name == "doctor" and needs_services:
            os.environ["WEILU_DB_POOL"] = "0"
            _start_what_will_start(stack)
        elif needs_services:
            stack.enter_context(leased(*wanted_services()))
            _link_to_the_running_server()
            if name == "dbshell" and own_database:
                os.environ["PATH"] = f"{program('psql').parent}{os.pathsep}{os.environ.get('PATH', os.defpath)}"

        # Imported late, and never by `weilu up`, whose own process stays small.
        from django.core.management import execute_from_command_line

        from config.cli import backend

        backend.load_django()
        if needs_services:
            stack.callback(backend.disconnect)
            # The doctor changes nothing in a database that someone else runs.
            may_migrate = name != "doctor" or (own_database and bool(os.environ.get("DATABASE_URL")))
            if may_migrate and name not in LEAVE_SCHEMA_ALONE:
                backend.migrate()
        execute_from_command_line(["weilu", *arguments])


def _link_to_the_running_server() -> None:
    """So that a book's QR codes lead to the port on which `weilu up` listens."""
    with suppress(FileNotFoundError):
        os.environ.setdefault("WEILU_LOCAL_URL", run_file("address").read_text())


def _start_what_will_start(stack: ExitStack) -> None:
    """The doctor has most to say when something is broken."""
    for service in wanted_services():
        try:
            stack.enter_context(leased(service))
        except SetupError as error:
            say(redacted(str(error)))


def _is_command(name: str) -> bool:
    """Told from the files, because Django cannot be asked until the services have their addresses."""
    apps = ("*", "opsconfig/*", "companion/*", "stories/*", "memory/*", "core/*", "django/core", "django/contrib/*")
    roots = {SOURCE_ROOT, *(Path(entry) for entry in sys.path if entry)}
    return name.isidentifier() and any(
        any(root.glob(f"{app}/management/commands/{name}.py")) for root in roots for app in apps
    )
