"""Sharing the embedded servers among commands: the first to need one starts it, and the last to leave stops it.

Each server has two locks. Every command that uses it holds `users`, shared. Its own processes inherit `alive`,
so whoever can take that lock knows that none of them is left, and is the one to start it.
"""

import json
import os
import random
import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict
from typing import BinaryIO

import psutil

from config.embedded.locks import POLL_SECONDS, is_held, lock, run_file, try_lock
from config.embedded.postgres import Postgres
from config.embedded.service import LOOPBACK, Service
from config.embedded.valkey import Valkey
from config.home import SetupError, make_home
from providers.machine import processes

ANSWER_SECONDS = 120  # recovery after a power cut can be slow
STOP_SECONDS = 60
# Below the range that the kernel hands out, so that a port which was free a moment ago still is.
PORTS = range(20000, 32000)


class DiedAtStart(SetupError):
    pass


class Lease:
    def __init__(self, service: Service) -> None:
        self.service = service
        self.log = make_home() / "logs" / f"{service.program}.log"
        self._users, self._alive, self._pid, self._port = (
            run_file(f"{service.program}.{ending}") for ending in ("users", "alive", "pid", "port")
        )
        self._keeper: processes.Process | None = None
        self.held = lock(self._users, shared=True)

    def is_alive(self) -> bool:
        return is_held(self._alive)

    def start(self) -> str:
        """Start the server unless it runs already; return its URL once it answers."""
        started_here = False
        deadline = time.monotonic() + ANSWER_SECONDS
        while time.monotonic() < deadline:
            if guard := try_lock(self._alive):
                with guard:
                    if started_here:
                        raise DiedAtStart(f"{self.service.title} did not start. {self._log_ending()}")
                    self._launch(guard)
                started_here = True
                deadline = time.monotonic() + ANSWER_SECONDS
            elif not self._pid.exists() and not started_here:
                deadline = time.monotonic() + ANSWER_SECONDS  # another command is still downloading it
            elif self._server() and (port := self._last_port()) and self.service.answers(port):
                return self.service.url(port)
            time.sleep(POLL_SECONDS)
        raise SetupError(f"{self.service.title} does not answer. {self._log_ending()}")

    def release(self) -> None:
        """Let go; if nobody else is using the server, return when it has stopped."""
        self.held.close()
        if alone := try_lock(self._users):
            with alone:
                # The keeper would do this too, but it may have been killed.
                if self.is_alive() and (server := self._server()):
                    with suppress(psutil.Error):
                        server.send_signal(self.service.stop_signal)
                    is_held(self._alive, after_seconds=STOP_SECONDS)
        else:
            # Shared among other users, this returns at once; taken by the keeper, when the keeper has finished.
            is_held(self._users, after_seconds=STOP_SECONDS)
        self._reap_keeper()

    def _launch(self, guard: BinaryIO) -> None:
        self._reap_keeper()
        self._pid.unlink(missing_ok=True)
        port = self._choose_port()
        launch = self.service.prepare(port, guard.fileno())
        self.log.parent.mkdir(mode=0o700, exist_ok=True)
        with suppress(FileNotFoundError):
            self.log.replace(self.log.with_suffix(".previous.log"))
        order = asdict(launch) | {
            "guard": guard.fileno(),
            "users": str(self._users),
            "pid_file": str(self._pid),
            "stop_signal": self.service.stop_signal,
        }
        with self.log.open("ab") as log:
            self._keeper = processes.spawn(
                "config.embedded.keeper", inherit=[guard.fileno()], output=log.fileno(), errors=log.fileno()
            )
        assert self._keeper.stdin
        with self._keeper.stdin as pipe:
            pipe.write(json.dumps(order).encode())

    def _reap_keeper(self) -> None:
        if self._keeper and not self.is_alive():
            self._keeper.wait()
            self._keeper = None

    def _server(self) -> psutil.Process | None:
        with suppress(FileNotFoundError, ValueError, psutil.Error):
            process = psutil.Process(int(self._pid.read_text()))
            if process.name() == self.service.program:
                return process
        return None

    def _last_port(self) -> int | None:
        with suppress(FileNotFoundError, ValueError):
            return int(self._port.read_text())
        return None

    def _choose_port(self) -> int:
        """The same as last time if it is free, so that clients find a restarted server."""
        for port in filter(None, [self._last_port(), *random.SystemRandom().sample(PORTS, 100)]):
            with socket.socket() as probe, suppress(OSError):
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                probe.bind((LOOPBACK, port))
                break
        else:
            raise SetupError(f"Found no free port on {LOOPBACK} for {self.service.title}.")
        self._port.write_text(str(port))
        return port

    def _log_ending(self) -> str:
        lines = self.log.read_text(errors="replace").splitlines()[-8:] if self.log.exists() else []
        return "\n  ".join([f"Its log, {self.log}, ends:", *lines])


def wanted_services(*, durable: bool = True) -> list[Service]:
    """Those that DATABASE_URL and REDIS_URL have not replaced."""
    services: list[Service] = [Postgres(durable), Valkey()]
    return [service for service in services if not os.environ.get(service.variable)]


@contextmanager
def leased(*services: Service) -> Iterator[list[Lease]]:
    """Have the servers running, with their URLs in the environment for Django's settings."""
    with ExitStack() as stack:
        leases = []
        for service in services:
            lease = Lease(service)
            stack.callback(lease.release)
            os.environ[service.variable] = lease.start()
            leases.append(lease)
        yield leases
