"""How long `weilu up` takes to be ready when nothing has to be downloaded, and the memory of all its processes.

python -m benchmarks.startup [--starts N]
"""

import statistics
import tempfile
import time
from collections import Counter
from contextlib import suppress

import psutil

from benchmarks.rig.figures import load_average, options_parser
from benchmarks.rig.server import Server, role, weilu_up

SETTLE_SECONDS = 30
MEGABYTE = 1_000_000


def print_memory(server: Server) -> None:
    """PSS divides shared pages among their users, so its sum is what the machine pays; RSS counts them each time."""
    pss: Counter[str] = Counter()
    rss: Counter[str] = Counter()
    for process in server.processes():
        with suppress(psutil.NoSuchProcess):
            memory = process.memory_full_info()
            pss[role(process)] += memory.pss
            rss[role(process)] += memory.rss
    print(f"{'':16}{'PSS, MB':>9}{'RSS, MB':>9}")
    for name, size in pss.most_common():
        print(f"{name:16}{size / MEGABYTE:9.0f}{rss[name] / MEGABYTE:9.0f}")
    print(f"{'all':16}{pss.total() / MEGABYTE:9.0f}{rss.total() / MEGABYTE:9.0f}")


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--starts", type=int, default=3)
    starts = parser.parse_args().starts
    with tempfile.TemporaryDirectory() as home:
        with weilu_up(home=home) as server:
            print(f"First start, making the database: {server.start_seconds:.1f} s")
        times = []
        for _start in range(starts):
            with weilu_up(home=home) as server:
                times.append(server.start_seconds)
        print(f"Warm start: median {statistics.median(times):.1f} s, slowest {max(times):.1f} s, of {starts}")
        # The demo's conversations give the worker jobs, so that it loads its models too.
        with weilu_up("--demo", home=home) as server:
            time.sleep(SETTLE_SECONDS)
            print_memory(server)
    print(f"Load average: {load_average()}")


if __name__ == "__main__":
    main()
