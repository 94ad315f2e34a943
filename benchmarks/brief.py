"""How long a call waits for its brief: the access check, the selection and the rendering.

python -m benchmarks.brief
"""

import statistics
import time

from benchmarks.rig.database import fresh_database

HISTORIES = (10, 100, 1000)
SAMPLES = 200


def measure() -> None:
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    from benchmarks.history import elder_with
    from companion.brief.render import render
    from companion.brief.selector import select
    from core.access import COMPANION, Purpose, access_elder

    print(f"{'calls':>6}{'p50, ms':>9}{'p95, ms':>9}{'to first':>10}{'queries':>9}")
    first = 0.0
    for calls in HISTORIES:
        elder, times = elder_with(calls), []
        with CaptureQueriesContext(connection) as queries:
            select(access_elder(COMPANION, elder.pk, Purpose.CONVERSE))
        for _ in range(SAMPLES):
            began = time.perf_counter()
            render(select(access_elder(COMPANION, elder.pk, Purpose.CONVERSE)).brief)
            times.append(1000 * (time.perf_counter() - began))
        p95 = statistics.quantiles(times, n=20)[-1]
        first = first or p95
        print(f"{calls:6}{statistics.median(times):9.1f}{p95:9.1f}{p95 / first:9.1f}x{len(queries):9}")


def main() -> None:
    with fresh_database():
        measure()


if __name__ == "__main__":
    main()
