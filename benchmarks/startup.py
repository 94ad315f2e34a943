"""How long `weilu up` takes to be ready when nothing has to be downloaded, and the memory of all its processes.

python benchmarks/startup.py [--starts N]
"""

import argparse
import http.client
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil

MANAGE = Path(__file__).resolve().parents[1] / "manage.py"
SETTLE_SECONDS = 30
MEGABYTE = 1_000_000
ROLES = ("web", "worker", "scheduler", "keeper", "up")


def is_healthy(port: int) -> bool:
    with suppress(OSError), closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    return False


@contextmanager
def started(home: str, *options: str) -> Iterator[tuple[psutil.Process, float]]:
    """The launcher, and the seconds from its start to the first 200 from /healthz."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    began = time.monotonic()
    command = [sys.executable, str(MANAGE), "up", "--port", str(port), *options]
    with subprocess.Popen(command, env=os.environ | {"WEILU_HOME": home}, stdout=subprocess.DEVNULL) as launcher:
        try:
            while not is_healthy(port):
                if launcher.poll() is not None:
                    sys.exit("weilu up stopped.")
                time.sleep(0.05)
            yield psutil.Process(launcher.pid), time.monotonic() - began
        finally:
            launcher.terminate()


def role(process: psutil.Process) -> str:
    words = {word.rpartition(".")[2] for word in process.cmdline()}
    return next((name for name in ROLES if name in words), process.name())


def print_memory(launcher: psutil.Process) -> None:
    """PSS divides shared pages among their users, so its sum is what the machine pays; RSS counts them each time."""
    pss: Counter[str] = Counter()
    rss: Counter[str] = Counter()
    for process in [launcher, *launcher.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            memory = process.memory_full_info()
            pss[role(process)] += memory.pss
            rss[role(process)] += memory.rss
    print(f"{'':16}{'PSS, MB':>9}{'RSS, MB':>9}")
    for name, size in pss.most_common():
        print(f"{name:16}{size / MEGABYTE:9.0f}{rss[name] / MEGABYTE:9.0f}")
    print(f"{'all':16}{pss.total() / MEGABYTE:9.0f}{rss.total() / MEGABYTE:9.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--starts", type=int, default=3)
    starts = parser.parse_args().starts
    with tempfile.TemporaryDirectory() as home:
        with started(home) as (_, seconds):
            print(f"First start, making the database: {seconds:.1f} s")
        times = []
        for _start in range(starts):
            with started(home) as (_, seconds):
                times.append(seconds)
        print(f"Warm start: median {statistics.median(times):.1f} s, slowest {max(times):.1f} s, of {starts}")
        # The demo's conversations give the worker jobs, so that it loads its models too.
        with started(home, "--demo") as (launcher, _):
            time.sleep(SETTLE_SECONDS)
            print_memory(launcher)


if __name__ == "__main__":
    main()
