"""The Celery worker and scheduler of `weilu up`."""

import os
import sys
import warnings

from celery.exceptions import SecurityWarning

from config.celery import app
from config.embedded.scheduler import BeatingScheduler
from providers.processes import end_with_parent

COMMANDS = {
    # One forked child: the smallest pool that enforces time limits and answers a ping while it works.
    "worker": ["worker", "--concurrency=1", "--without-gossip", "--without-mingle", "--without-heartbeat"],
    "scheduler": ["beat", f"--scheduler={BeatingScheduler.__module__}:{BeatingScheduler.__name__}"],
}


def main() -> None:
    end_with_parent()
    os.nice(10)  # a live call comes first
    warnings.filterwarnings("ignore", category=SecurityWarning)  # about root; only JSON is accepted
    app.conf.worker_redirect_stdouts = False  # it would log a traceback a character at a time
    app.start(["--quiet", *COMMANDS[sys.argv[1]], "--loglevel=WARNING"])


if __name__ == "__main__":
    main()
