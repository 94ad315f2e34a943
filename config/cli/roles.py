"""`weilu web`, `weilu worker` and `weilu scheduler`: each part alone, in the foreground, on services of your own."""

import argparse
import os
from collections.abc import Callable

from config.cli import up
from config.embedded.service import LOOPBACK
from config.home import SetupError
from providers.machine.processes import say

ALERTS = "alerts"
CELERY_QUEUES = ("extraction", "sync", "media")
NEED_MODELS = {"extraction", "media"}
DRAIN_SECONDS = 120


def web(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("weilu web", description="Serve pages, the API and calls. SIGTERM drains it.")
    up.add_address(parser)
    parser.add_argument(
        "--drain", type=_at_least(0), default=DRAIN_SECONDS, metavar="SECONDS", help="default: %(default)s"
    )
    options = parser.parse_args(arguments)
    _require_settings()
    listener = up.bind(options.host, options.port)
    host, port = listener.getsockname()
    host = LOOPBACK if host == up.EVERY_ADDRESS else host
    os.environ["WEILU_ALLOWED_HOSTS"] = f"{os.environ.get('WEILU_ALLOWED_HOSTS', '')},{host}"
    _join("web", needs_broker=False, needs_models=True)

    from config.embedded import web

    web.load()
    say(f"Serving at http://{host}:{port}")
    web.serve(listener, options.drain)


def worker(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("weilu worker", description="Do the background work of some queues.")
    parser.add_argument(
        "queues", nargs="+", choices=[ALERTS, *CELERY_QUEUES], metavar="QUEUE", help="one or more of %(choices)s"
    )
    parser.add_argument("--concurrency", type=_at_least(1), default=1, metavar="N", help="jobs at once; default: 1")
    options = parser.parse_args(arguments)
    queues = list(dict.fromkeys(options.queues))
    if ALERTS in queues and len(queues) > 1:
        parser.error("alerts has a process to itself, so that no job can hold up an emergency")
    _require_settings()
    os.environ.update(up.FOR_CELERY)
    _join("worker", needs_broker=ALERTS not in queues, needs_models=bool(NEED_MODELS & set(queues)))

    from django.core.management import call_command

    from config.embedded import background

    say(f"Working on {', '.join(queues)}")
    if ALERTS in queues:
        call_command("courier")
    else:
        background.start(background.worker(queues, options.concurrency))


def scheduler(arguments: list[str]) -> None:
    argparse.ArgumentParser("weilu scheduler", description="Start the sweeps and periodic work.").parse_args(arguments)
    _require_settings()
    os.environ.update(up.FOR_CELERY)
    _join("scheduler", needs_broker=True, needs_models=False)

    from config.embedded import background

    say("Scheduling")
    background.start(background.SCHEDULER)


COMMANDS = {"web": web, "worker": worker, "scheduler": scheduler}


def _require_settings() -> None:
    # A generated key would differ from one machine to the next.
    needed = ["DATABASE_URL", "REDIS_URL", *(["SECRET_KEY"] if os.environ.get("WEILU_S3_BUCKET") else [])]
    if missing := [name for name in needed if not os.environ.get(name)]:
        raise SetupError(f"Set {' and '.join(missing)}, the same for every process. `weilu up` needs no settings.")
    if not os.environ.get("WEILU_PUBLIC_URL"):
        say("WEILU_PUBLIC_URL is not set, so the links in alerts and letters will open nowhere.")


def _join(role: str, *, needs_broker: bool, needs_models: bool) -> None:
    from config.cli import backend, peers

    backend.load_django()
    peers.join(role)
    if needs_broker:
        backend.connect_broker().close()
    backend.migrate()
    # A worker's children must not inherit a connection.
    backend.disconnect()
    if needs_models:
        up.await_child("config.cli.fetching")


def _at_least(least: int) -> Callable[[str], int]:
    def number(written: str) -> int:
        if int(written) < least:
            raise ValueError
        return int(written)

    return number
