"""Programs and fonts from conda-forge, each set in a private prefix that is fetched on first use."""

import fcntl
import os
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path

from providers.machine import processes

Report = Callable[[str], None]


class NotInstalled(Exception):
    """The message says what to put right, and holds no secret."""


def present(prefix: Path) -> bool:
    return (prefix / "installed").exists()


def require(prefix: Path, packages: Sequence[str], title: str, report: Report = processes.say) -> Path:
    """The prefix, filled first if need be. Of several processes that ask at once, one downloads."""
    if present(prefix):
        return prefix
    # Another account may have to run what is installed.
    umask = os.umask(0o022)
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with prefix.with_name(f"{prefix.name}.lock").open("ab") as guard:
            try:
                fcntl.flock(guard, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                report(f"Waiting for another Weilu to finish downloading {title}...")
                fcntl.flock(guard, fcntl.LOCK_EX)
            if not present(prefix):
                _download(prefix, packages, title, guard.fileno(), report)
                (prefix / "installed").touch()
    except OSError as error:
        raise NotInstalled(f"Cannot install {title} in {prefix.parent}: {error.strerror}.") from None
    finally:
        os.umask(umask)
    return prefix


def _download(prefix: Path, packages: Sequence[str], title: str, guard: int, report: Report) -> None:
    report(f"Downloading {title} into {prefix} (once only)...")
    child = processes.spawn(
        "providers.machine.conda",
        str(prefix),
        *packages,
        inherit=[guard],
        output=subprocess.PIPE,
        errors=subprocess.STDOUT,
    )
    assert child.stdout
    try:
        with child.stdout as lines:
            for line in lines:
                report(line.decode(errors="replace").rstrip())
        failed = child.wait()
    finally:
        processes.stop(child)
    if failed:
        raise NotInstalled(
            f"Could not download {title}. Check the network and try again. "
            "WEILU_CONDA_CHANNEL can name a mirror of conda-forge."
        )
