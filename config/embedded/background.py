"""The Celery workers and scheduler of `weilu up`."""

import os
import sys
import warnings

from celery.exceptions import SecurityWarning

from config.celery import app
from config.embedded.scheduler import BeatingScheduler
from providers.processes import end_with_parent

# One forked child: the smallest pool that enforces time limits and answers a ping while it works.
WORKER = ["worker", "--concurrency=1", "--without-gossip", "--without-mingle", "--without-heartbeat"]
COMMANDS = {
    "worker": [*WORKER, "--queues=celery,sync"],
    # A child that has loaded a recogniser or set a book is replaced, which gives its memory back.
    "media": [*WORKER, "--queues=media", "--hostname=media@%h", "--max-memory-per-child=250000"],
    "scheduler": ["beat", f"--scheduler={BeatingScheduler.__module__}:{BeatingScheduler.__name__}"],
}


def main() -> None:
    end_with_parent()
    os.nice(19 if sys.argv[1] == "media" else 10)  # a live call comes first
    warnings.filterwarnings("ignore", category=SecurityWarning)  # about root; only JSON is accepted
    app.conf.worker_redirect_stdouts = False  # it would log a traceback a character at a time
    app.start(["--quiet", *COMMANDS[sys.argv[1]], "--loglevel=WARNING"])


if __name__ == "__main__":
    main()
