"""What a server has to tell the launcher in order to be run by it."""

import signal
from dataclasses import dataclass
from typing import Protocol

LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class Launch:
    command: list[str]
    folder: str = "/"
    standard_input: str = ""


class Service(Protocol):
    title: str
    program: str
    variable: str
    stop_signal: signal.Signals

    def prepare(self, port: int, guard: int) -> Launch:
        """Make whatever a start needs. Any process started on the way inherits the descriptor `guard`."""

    def url(self, port: int) -> str: ...

    def answers(self, port: int) -> bool: ...
