"""`weilu doctor`: tries each service and provider for real."""

import os
import time
import uuid
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from django.conf import settings
from django.core import mail
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import BaseCommand, CommandError

from config.celery import app
from config.cli import backend
from config.cli.redaction import redacted
from config.cli.up import LAUNCHER_LOCK
from config.embedded.background import QUEUES
from config.embedded.locks import is_held, run_file
from config.embedded.scheduler import HEARTBEAT_KEY
from config.home import SetupError
from core.notifications import courier
from providers import registry

VERIFIED, CONFIGURED, ABSENT, FAILED = "verified", "configured", "absent", "failed"
PING_SECONDS = 1
PINGS_WHILE_UP = 15


class Finding(NamedTuple):
    state: str
    detail: str


def database() -> Finding:
    _require("DATABASE_URL")
    with backend.connect_directly() as connection:
        info = connection.info
        if (encoding := info.parameter_status("server_encoding")) != "UTF8":
            return Finding(FAILED, f"its encoding is {encoding}, and must be UTF8")
        return Finding(VERIFIED, f"PostgreSQL {info.parameter_status('server_version')} at {info.host}:{info.port}")


def migrations() -> Finding:
    if pending := backend.pending_migrations():
        return Finding(FAILED, f"{pending} not applied; run `weilu migrate`")
    return Finding(VERIFIED, "all applied")


def broker() -> Finding:
    _require("REDIS_URL")
    with backend.connect_broker() as client:
        return Finding(VERIFIED, f"answers, with {client.llen('celery')} messages waiting")


def worker() -> Finding:
    # Under `weilu up` the media worker has the lowest priority, and may be slow to answer.
    needed = {name: queue for name, queue in QUEUES.items() if not (name == "media" and _is_up())}
    # One that `weilu up` has only just started gets time to load.
    for _ in range(PINGS_WHILE_UP if _is_up() else 1):
        workers = app.control.inspect(timeout=PING_SECONDS).active_queues() or {}
        served = {queue["name"] for queues in workers.values() for queue in queues}
        if not (idle := [name for name, queue in needed.items() if queue not in served]):
            return Finding(VERIFIED, "answers through the broker")
    return Finding(FAILED, f"no worker serves {', '.join(idle)}") if workers else _absent("no worker answers")


def alerts() -> Finding:
    for _ in range(PINGS_WHILE_UP if _is_up() else 1):
        if courier.is_running():
            return Finding(VERIFIED, "it is listening for alerts")
        time.sleep(PING_SECONDS if _is_up() else 0)
    return _absent("no courier is running, so alerts go out late")


def scheduler() -> Finding:
    with backend.connect_broker() as client:
        for _ in range(PINGS_WHILE_UP if _is_up() else 1):
            if client.exists(HEARTBEAT_KEY):
                return Finding(VERIFIED, "its heartbeat is fresh")
            time.sleep(PING_SECONDS if _is_up() else 0)
    return _absent("it has no heartbeat")


def storage() -> Finding:
    sample = uuid.uuid4().bytes
    name = default_storage.save(f"doctor-{sample.hex()}", ContentFile(sample))
    try:
        with default_storage.open(name) as file:
            intact = file.read() == sample
    finally:
        default_storage.delete(name)
    return (
        Finding(VERIFIED, "wrote, read and deleted a file") if intact else Finding(FAILED, "a file came back changed")
    )


def email() -> Finding:
    if not settings.EMAIL_CONFIGURED:
        return Finding(ABSENT, f"EMAIL_URL is not set, so letters are left in {settings.EMAIL_FILE_PATH}")
    with mail.get_connection():
        return Finding(CONFIGURED, "connected, but sent nothing; `weilu sendtestemail ADDRESS` does")


# Each with the check that must pass before it is worth trying.
CHECKS: list[tuple[str, Callable[[], Finding], str | None]] = [
    ("database", database, None),
    ("migrations", migrations, "database"),
    ("broker", broker, None),
    ("worker", worker, "broker"),
    ("scheduler", scheduler, "broker"),
    ("courier", alerts, "database"),
    ("storage", storage, None),
    ("e-mail", email, None),
]


def findings() -> Iterator[tuple[str, Finding]]:
    found: dict[str, Finding] = {}
    for name, check, needs in CHECKS:
        if needs and found[needs].state == FAILED:
            found[name] = Finding("untried", f"needs the {needs}")
        else:
            found[name] = _attempt(check)
        yield name, found[name]
    for provider in registry.checks():
        yield provider.name, Finding(provider.status, provider.detail)


def _attempt(check: Callable[[], Finding]) -> Finding:
    try:
        return check()
    except SetupError as error:
        return Finding(FAILED, str(error))
    except Exception as error:  # whatever is broken, the other checks still run
        return Finding(FAILED, f"{type(error).__name__}: {error}")


def _require(variable: str) -> None:
    if not os.environ.get(variable):
        raise SetupError(f"the embedded one did not start, and {variable} is not set")


def _is_up() -> bool:
    return is_held(run_file(LAUNCHER_LOCK))


def _absent(symptom: str) -> Finding:
    # With a bucket, the parts run apart and should all be there.
    return Finding(FAILED, symptom) if _is_up() or settings.S3_BUCKET else Finding(ABSENT, "`weilu up` is not running")


class Command(BaseCommand):
    help = "Try each service and provider, and say which are verified and which are only configured."
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        failed = []
        for name, finding in findings():
            self.stdout.write(f"{finding.state:12}{name:25}{redacted(finding.detail)}")
            self.stdout.flush()
            if finding.state == FAILED:
                failed.append(name)
        if failed:
            raise CommandError(f"Failed: {', '.join(failed)}.")
