"""Installs conda-forge packages into a prefix. A process of its own: the solver is large and deaf to Ctrl-C."""

import asyncio
import os
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

import rattler
from rattler.install import InstallerReporter

from providers.machine.processes import end_with_parent, say

MEGABYTE = 1_000_000


class Progress(InstallerReporter):
    """A line for every tenth of the download, which reads as well in a log as on a terminal."""

    def __init__(self, total: int) -> None:
        self.total = max(total, 1)
        self.received: dict[int, int] = {}
        self.tenths_shown = 0

    def on_populate_cache_start(self, operation: int, package_name: str) -> int:
        return operation

    def on_download_start(self, cache_entry: int) -> int:
        return cache_entry

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        self.received[download_idx] = progress
        received = sum(self.received.values())
        if (tenths := 10 * received // self.total) > self.tenths_shown:
            self.tenths_shown = tenths
            say(f"  {received / MEGABYTE:.0f} of {self.total / MEGABYTE:.0f} MB")


async def install(prefix: Path, packages: Sequence[str], downloads: Path) -> None:
    records = await rattler.solve(
        [os.environ.get("WEILU_CONDA_CHANNEL") or "conda-forge"],
        packages,
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    shutil.rmtree(prefix, ignore_errors=True)
    await rattler.install(
        records,
        prefix,
        cache_dir=downloads / "packages",
        execute_link_scripts=False,
        reporter=Progress(sum(record.size or 0 for record in records)),  # type: ignore[abstract]
    )


def main() -> None:
    end_with_parent()
    prefix = Path(sys.argv[1])
    # Kept after a failure, so that the next try carries on from there.
    downloads = prefix.with_name(f"{prefix.name}.downloads")
    try:
        asyncio.run(install(prefix, sys.argv[2:], downloads))
    except Exception as error:  # rattler's errors share no base class
        say("  " + re.sub(r"//[^/\s]*@|/t/[^/\s]+/", "//", str(error)))  # a mirror's address may hold a credential
        os._exit(1)
    shutil.rmtree(downloads, ignore_errors=True)
    # The library's threads may still be calling into Python, which an ordinary shutdown would not survive.
    os._exit(0)


if __name__ == "__main__":
    main()
