"""File locks. The kernel frees one when its last holder ends, however it ends, so none is ever stale.

A child that inherits the descriptor holds the lock too. Release one by closing it: unlocking would
take it from the children as well.
"""

import fcntl
import os
import time
from pathlib import Path
from typing import BinaryIO

from config.home import SetupError, make_home

POLL_SECONDS = 0.05


def run_file(name: str) -> Path:
    folder = make_home() / "run"
    folder.mkdir(mode=0o700, exist_ok=True)
    if (owner := folder.stat().st_uid) != os.geteuid():
        # Root could go on, but would leave files behind that their owner cannot use.
        raise SetupError(f"{folder.parent} belongs to the user with id {owner}. Run Weilu as that user.")
    return folder / name


def lock(path: Path, *, shared: bool = False) -> BinaryIO:
    """Wait for the lock for as long as it takes."""
    file = path.open("ab")
    fcntl.flock(file, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)
    return file


def try_lock(path: Path, *, seconds: float = 0, shared: bool = False) -> BinaryIO | None:
    deadline = time.monotonic() + seconds
    file = path.open("ab")
    while True:
        try:
            fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() >= deadline:
                file.close()
                return None
            time.sleep(POLL_SECONDS)
        else:
            return file


def is_held(path: Path, *, after_seconds: float = 0) -> bool:
    """Whether someone holds the lock exclusively, even after that long a wait for them to let go."""
    file = try_lock(path, seconds=after_seconds, shared=True)
    if file:
        file.close()
    return file is None
