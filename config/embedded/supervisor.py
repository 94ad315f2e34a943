"""Keeps the processes of `weilu up` running, and gives up on one that keeps failing."""

import os
import shutil
import time
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, field

from config.embedded.lease import DiedAtStart, Lease
from config.home import SetupError, home
from providers.machine import processes

MOST_DEATHS = 5
WITHIN_SECONDS = 120
ROOM_TO_START = 48 * 2**20
"""Bytes. To recover, PostgreSQL may need new files of its write-ahead log, of 16 MiB each."""


@dataclass(eq=False)
class Child:
    title: str
    command: list[str]
    inherit: list[int]
    environment: dict[str, str] = field(default_factory=dict)

    def spawn(self) -> processes.Process:
        return processes.spawn(*self.command, environment=self.environment, inherit=self.inherit, output=2)


class Supervisor:
    def __init__(self, leases: list[Lease]) -> None:
        self._leases = leases
        self._running: dict[Child, processes.Process] = {}
        self._deaths: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=MOST_DEATHS))
        self._awaits_room = False

    def add(self, child: Child) -> None:
        self._running[child] = child.spawn()

    def go_ahead(self) -> None:
        for process in self._running.values():
            processes.go_ahead(process)

    def revive(self) -> None:
        for lease in self._leases:
            if not lease.is_alive() and self._has_room():
                self._note_death(lease.service.title, f"see {lease.log.parent}")
                # That is one more death, and the next round counts it.
                with suppress(DiedAtStart):
                    if lease.start() != os.environ[lease.service.variable]:
                        raise SetupError(f"{lease.service.title} lost its port to another program. Start Weilu again.")
        for child, process in self._running.items():
            if (code := process.poll()) is not None:
                processes.stop(process)
                self._note_death(child.title, f"signal {-code}" if code < 0 else f"exit code {code}")
                self.add(child)
                processes.go_ahead(self._running[child])

    def stop(self) -> None:
        processes.stop(*self._running.values())

    def _has_room(self) -> bool:
        """A full disk must not end the web server too, which can still answer an emergency."""
        was_waiting, self._awaits_room = self._awaits_room, shutil.disk_usage(home()).free < ROOM_TO_START
        if self._awaits_room and not was_waiting:
            processes.say(f"The disk that holds {home()} is full, and nothing is being saved. Make room on it.")
        return not self._awaits_room

    def _note_death(self, title: str, detail: str) -> None:
        deaths = self._deaths[title]
        deaths.append(time.monotonic())
        if len(deaths) == MOST_DEATHS and deaths[-1] - deaths[0] < WITHIN_SECONDS:
            raise SetupError(f"{title} keeps stopping ({detail}), so Weilu has stopped.")
        processes.say(f"{title} stopped ({detail}). Starting it again.")
