"""The Celery workers and the scheduler."""

import os
import sys
import warnings
from collections.abc import Sequence

from celery.exceptions import SecurityWarning

from config.celery import app
from config.embedded.scheduler import BeatingScheduler
from providers.machine.processes import end_with_parent

QUEUES = {"extraction": "celery", "sync": "sync", "media": "media"}
"""By the name that an operator uses."""
SCHEDULER = ["beat", f"--scheduler={BeatingScheduler.__module__}:{BeatingScheduler.__name__}"]


def worker(queues: Sequence[str], concurrency: int = 1) -> list[str]:
    """One forked child is the smallest pool that enforces time limits and answers a ping while it works."""
    return [
        *("worker", "--without-gossip", "--without-mingle", "--without-heartbeat"),
        f"--concurrency={concurrency}",
        f"--queues={','.join(QUEUES[name] for name in queues)}",
        f"--hostname={'+'.join(queues)}@%h.{os.getpid()}",
        # A child that has loaded a recogniser or set a book is replaced, which gives its memory back.
        *(["--max-memory-per-child=250000"] if list(queues) == ["media"] else []),
    ]


def start(command: Sequence[str]) -> None:
    warnings.filterwarnings("ignore", category=SecurityWarning)  # about root; only JSON is accepted
    app.conf.worker_redirect_stdouts = False  # it would log a traceback a character at a time
    app.start(["--quiet", *command, "--loglevel=WARNING"])


def main() -> None:
    """For `weilu up`."""
    end_with_parent()
    os.nice(19 if sys.argv[1] == "media" else 10)  # a live call comes first
    start({"worker": worker(["extraction", "sync"]), "media": worker(["media"]), "scheduler": SCHEDULER}[sys.argv[1]])


if __name__ == "__main__":
    main()
