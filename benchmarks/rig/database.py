"""A database of its own for a benchmark that runs in one process."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from config.cli import backend
from config.embedded.lease import leased, wanted_services


@contextmanager
def fresh_database() -> Iterator[None]:
    """Import models only inside it."""
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(WEILU_HOME=home, DJANGO_SETTINGS_MODULE="config.settings", DATABASE_URL="", REDIS_URL="")
        with leased(*wanted_services()):
            backend.load_django()
            backend.migrate()
            yield
            backend.disconnect()
