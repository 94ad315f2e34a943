"""`weilu up`: the whole product on one machine."""

import argparse
import errno
import http.client
import os
import socket
import subprocess
import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from typing import BinaryIO

from config.embedded.lease import leased, wanted_services
from config.embedded.locks import run_file, try_lock
from config.embedded.service import LOOPBACK
from config.embedded.supervisor import Child, Supervisor
from config.home import SetupError, home
from providers.machine import processes
from providers.machine.processes import say

DEFAULT_PORT = 8000
EVERY_ADDRESS = "0.0.0.0"
LAUNCHER_LOCK = "up.lock"
WITHOUT_POOL = {"WEILU_DB_POOL": "0"}
# Celery would load every view only to check it.
FOR_CELERY = WITHOUT_POOL | {"CELERY_SKIP_CHECKS": "1"}
SLOW_START_SECONDS = 60


def run(arguments: list[str]) -> None:
    options = _parse(arguments)
    with ExitStack() as stack:
        stack.enter_context(_only_launcher())
        children_lock = stack.enter_context(_outlast_earlier_children())
        listener = stack.enter_context(bind(options.host, options.port))
        host, port = listener.getsockname()
        host = LOOPBACK if host == EVERY_ADDRESS else host
        address = f"http://{host}:{port}"
        run_file("address").write_text(address)
        stack.callback(run_file("address").unlink, missing_ok=True)
        os.environ["WEILU_ALLOWED_HOSTS"] = f"{os.environ.get('WEILU_ALLOWED_HOSTS', '')},{host}"
        os.environ["WEILU_LOCAL_URL"] = address
        leases = stack.enter_context(leased(*wanted_services()))

        # Children hold the leases too, so that after kill -9 the database outlasts their last writes.
        locks = [children_lock.fileno(), *(lease.held.fileno() for lease in leases)]
        web = Child("The web server", ["config.embedded.web", str(listener.fileno())], [*locks, listener.fileno()])
        supervisor = Supervisor(leases)
        stack.callback(supervisor.stop)
        supervisor.add(web)  # it loads its code while the database is readied
        welcome = await_child("config.cli.readying", address, *(["--demo"] if options.demo else []), locks=locks)
        supervisor.go_ahead()
        _await_health(host, port, supervisor)
        # Only now, so as not to slow the loading of the models. Their jobs wait in the database.
        supervisor.add(Child("The courier", ["config.embedded.courier"], locks, WITHOUT_POOL))
        supervisor.add(Child("The worker", ["config.embedded.background", "worker"], locks, FOR_CELERY))
        supervisor.add(Child("The scheduler", ["config.embedded.background", "scheduler"], locks, FOR_CELERY))
        supervisor.add(Child("The media worker", ["config.embedded.background", "media"], locks, FOR_CELERY))

        print(f"\nWeilu is ready at {address}\n\n{welcome}\nIts data is in {home()}. Ctrl-C stops it.", flush=True)
        stack.callback(say, "Stopping...")
        while True:
            time.sleep(0.5)
            supervisor.revive()


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser("weilu up", description="Start Weilu, with its database, broker and workers.")
    add_address(parser)
    parser.add_argument("--demo", action="store_true", help="add an invented family to look around")
    return parser.parse_args(arguments)


def add_address(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=_port, default=DEFAULT_PORT, metavar="N", help="default: %(default)s; 0 takes any free port"
    )
    parser.add_argument("--host", default=LOOPBACK, metavar="ADDRESS", help="the IPv4 address to listen on")


def _port(written: str) -> int:
    if not (written.isdecimal() and int(written) <= 65535):
        raise argparse.ArgumentTypeError("must be between 0 and 65535")
    return int(written)


def _only_launcher() -> BinaryIO:
    if held := try_lock(run_file(LAUNCHER_LOCK), seconds=0.5):
        return held
    address = run_file("address")
    where = f" at {address.read_text()}" if address.exists() else ""
    raise SetupError(f"Weilu is already running{where}, on {home()}. Stop it first, or set another WEILU_HOME.")


def _outlast_earlier_children() -> BinaryIO:
    path = run_file("children.lock")
    if held := try_lock(path):
        return held
    say("The last run was killed. Waiting for its processes to stop...")
    if held := try_lock(path, seconds=2 * processes.GRACE_SECONDS):
        return held
    raise SetupError(f"Processes of the last run will not stop. `fuser -v {path}` lists them.")


def bind(host: str, port: int) -> socket.socket:
    """Bound before anything slow starts, and kept across restarts of the web server, which listens on it."""
    listener = socket.socket()
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        if error.errno == errno.EADDRINUSE:
            raise SetupError(f"Port {port} is in use by another program. Choose another with --port.") from None
        raise SetupError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
    return listener


def await_child(module: str, *arguments: str, locks: Sequence[int] = ()) -> str:
    """Returns what it printed."""
    child = processes.spawn(module, *arguments, environment=WITHOUT_POOL, inherit=locks, output=subprocess.PIPE)
    assert child.stdout
    try:
        with child.stdout as output:
            printed = output.read().decode(errors="replace")
        failed = child.wait()
    finally:
        processes.stop(child)
    if failed:
        raise SetupError("Weilu did not start, for the reason above.")
    return printed


def _await_health(host: str, port: int, supervisor: Supervisor) -> None:
    remind_at = time.monotonic() + SLOW_START_SECONDS
    while (status := _health(host, port)) != 200:
        if time.monotonic() > remind_at:
            say(f"Still starting: /healthz answers {status or 'nothing'}. `weilu doctor` may say why.")
            remind_at += SLOW_START_SECONDS
        time.sleep(0.1)
        supervisor.revive()


def _health(host: str, port: int) -> int | None:
    try:
        with closing(http.client.HTTPConnection(host, port, timeout=2)) as connection:
            connection.request("GET", "/healthz")
            return connection.getresponse().status
    except (OSError, http.client.HTTPException):
        return None
