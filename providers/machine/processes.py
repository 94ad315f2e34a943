"""Starting Weilu's own modules as child processes that never outlive their parent."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

SOURCE_ROOT = Path(__file__).resolve().parents[2]
GRACE_SECONDS = 10

Process = subprocess.Popen[bytes]


def say(message: str) -> None:
    """Talk on standard error: standard output belongs to the command."""
    # A closed terminal must not cut short the stopping of processes.
    with suppress(OSError):
        print(message, file=sys.stderr, flush=True)


def spawn(
    module: str,
    *arguments: str,
    environment: Mapping[str, str] | None = None,
    inherit: Sequence[int] = (),
    output: int | None = None,
    errors: int | None = None,
) -> Process:
    """Run a module in a session of its own, out of reach of the terminal's Ctrl-C, so that we choose when it stops."""
    search_path = os.pathsep.join(filter(None, [str(SOURCE_ROOT), os.environ.get("PYTHONPATH")]))
    return subprocess.Popen(
        # -P: a folder named config or memory where the user stands must not be imported in place of ours.
        [sys.executable, "-P", "-m", module, *arguments],
        env={**os.environ, **(environment or {}), "PYTHONPATH": search_path},
        stdin=subprocess.PIPE,
        stdout=output,
        stderr=errors,
        pass_fds=inherit,
        start_new_session=True,
    )


def stop(*processes: Process) -> None:
    """Ask spawned processes to end, and end what is left of their sessions after the grace period."""
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + GRACE_SECONDS
    for process in processes:
        with suppress(subprocess.TimeoutExpired):
            process.wait(max(0, deadline - time.monotonic()))
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        if process.stdin:
            process.stdin.close()
    # A killed grandchild holds its locks until it has been scheduled, which is late at a low priority.
    deadline = time.monotonic() + GRACE_SECONDS
    while _any_left({process.pid for process in processes}) and time.monotonic() < deadline:
        time.sleep(0.05)


def _any_left(groups: set[int]) -> bool:
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            if os.getpgid(pid) in groups and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                return True
    return False


def go_ahead(process: Process) -> None:
    """Set the event that `end_with_parent` gave that process."""
    assert process.stdin
    with suppress(BrokenPipeError):
        os.write(process.stdin.fileno(), b".")


def end_with_parent() -> threading.Event:
    """In a spawned process: stop when the pipe from the parent closes, as it does even after kill -9."""
    lifeline = os.dup(0)
    may_go_ahead = threading.Event()

    def watch() -> None:
        while os.read(lifeline, 1):
            may_go_ahead.set()
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(GRACE_SECONDS)
        os.killpg(os.getpid(), signal.SIGKILL)

    threading.Thread(target=watch, name="lifeline", daemon=True).start()
    return may_go_ahead
