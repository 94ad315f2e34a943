"""The Celery worker and scheduler of `weilu up`."""

import os
import sys
import warnings

from celery.exceptions import SecurityWarning

from config.celery import app
from config.embedded.processes import end_with_parent

COMMANDS = {
    # One forked child: the smallest pool that enforces time limits and answers a ping while it works.
    "worker": ["worker", "--concurrency=1", "--without-gossip", "--without-mingle", "--without-heartbeat"],
    "scheduler": ["beat", "--scheduler=config.embedded.scheduler:BeatingScheduler"],
}


def main() -> None:
    may_go_ahead = end_with_parent()
    os.nice(10)  # a live call comes first
    warnings.filterwarnings("ignore", category=SecurityWarning)  # about root; only JSON is accepted
    may_go_ahead.wait()
    app.start(["--quiet", *COMMANDS[sys.argv[1]], "--loglevel=WARNING"])


if __name__ == "__main__":
    main()
