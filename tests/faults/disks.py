"""A disk of the run's own that can be filled. The machine's disk never is."""

import errno
import subprocess
from contextlib import contextmanager, suppress

import psutil

from tests.launcher.installation import alive


class Disk:
    """A small tmpfs. Where none may be mounted, a file-size limit of nothing stands in: writes fail with EFBIG."""

    def __init__(self, folder, megabytes):
        self.folder, self._megabytes, self.is_mounted = folder, megabytes, False

    def __enter__(self):
        self.folder.mkdir(mode=0o700)
        options = f"size={self._megabytes}m,mode=0700"
        with suppress(FileNotFoundError):
            subprocess.run(["mount", "-t", "tmpfs", "-o", options, "weilu-faults", self.folder], capture_output=True)
        self.is_mounted = self.folder.is_mount()
        return self

    def __exit__(self, *_):
        if self.is_mounted:
            subprocess.run(["umount", "--lazy", self.folder], check=True)

    def full(self, writers):
        """`writers` lists the processes that write here."""
        return self._ballasted() if self.is_mounted else _unable_to_write(writers)

    @contextmanager
    def _ballasted(self):
        ballast = self.folder / "ballast"
        try:
            with ballast.open("wb", buffering=0) as file:
                _fill(file, self._megabytes)
            yield
        finally:
            ballast.unlink(missing_ok=True)


def _fill(file, most_megabytes):
    try:
        for _ in range(most_megabytes + 1):
            file.write(bytes(2**20))
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
    else:
        raise AssertionError(f"{file.name} took more than its disk holds")


@contextmanager
def _unable_to_write(writers):
    def limit(size):
        for process in writers():
            # As its own user, since root in a container may not set another's limits.
            with suppress(psutil.NoSuchProcess):
                owner = {"user": process.uids().real, "group": process.gids().real}
                done = subprocess.run(["prlimit", f"--pid={process.pid}", f"--fsize={size}:"], **owner)
                assert done.returncode == 0 or not alive([process])

    try:
        limit(0)
        yield
    finally:
        limit("unlimited")
