"""Where a restore keeps what it replaces."""

import time
from pathlib import Path

from config.home import home

KEPT_DAYS = 30
"""No erasure reaches into a backup."""


def new_path() -> Path:
    return home() / f"before-restore-{time.strftime('%Y%m%dT%H%M%S', time.gmtime())}.backup"


def expire() -> None:
    for path in home().glob("before-restore-*.backup"):
        if path.stat().st_mtime < time.time() - KEPT_DAYS * 24 * 3600:
            path.unlink(missing_ok=True)
