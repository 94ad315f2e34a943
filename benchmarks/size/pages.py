"""How long every page and API read takes among ten thousand elders, from request to finished response.

python -m benchmarks.size.pages FOLDER [--only REGEX] [--profile]

The folder comes from benchmarks.size.load. Each address is opened for an elder with three years of daily calls, for the
manager of the largest care home, and in the admin. Target: 200 ms at p95.

first: the request that finds caches cold, which the other figures leave out. cpu: the median of this process and
PostgreSQL together, which a busy machine spoils less. sql: PostgreSQL's part of that. queries: beside the count for an
elder of five calls, or for the smallest care home.
"""

import cProfile
import gc
import logging
import pstats
import re
import statistics
import time
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from benchmarks.rig.figures import Table, milliseconds, options_parser, percentile
from benchmarks.rig.server import ROOT
from benchmarks.size.home import NEWCOMER, VETERAN, opened, postgres_seconds

if TYPE_CHECKING:
    from benchmarks.size.routes import Address

TARGET_SECONDS = 0.2
QUICK_SECONDS = 0.05
QUICK_SAMPLES = 3
"""A page that has been quick so many times in a row is not opened again."""

Query = tuple[float, str, Any]
"""Its seconds, its SQL and its parameters."""


class Opening(NamedTuple):
    status: int
    seconds: float
    own_cpu: float
    sql_cpu: float
    queries: list[Query]


def open_once(address: "Address") -> Opening:
    from django.db import connection

    def noting(execute: Callable[..., Any], sql: str, parameters: Any, *rest: Any) -> Any:
        sent = time.perf_counter()
        result = execute(sql, parameters, *rest)
        queries.append((time.perf_counter() - sent, sql, parameters))
        return result

    queries: list[Query] = []
    with connection.execute_wrapper(noting):
        sql, cpu, began = postgres_seconds(), time.process_time(), time.perf_counter()
        response = address.browser.get(address.path)
        if response.streaming:
            response.getvalue()
        seconds, cpu = time.perf_counter() - began, time.process_time() - cpu
    return Opening(response.status_code, seconds, cpu, postgres_seconds() - sql, queries)


def measure(title: str, large: Iterable["Address"], small: Iterable["Address"], options: Namespace) -> Counter[str]:
    table, tally = Table(title.ljust(76), "first", "p50", "p95", "cpu", "sql", "queries", "miss"), Counter[str]()
    others = {address.route: address for address in small}
    for address in large:
        if not re.search(options.only, address.route):
            continue
        first, name = open_once(address), re.sub(r"<(?:\w+:)?(\w+?)(?:_id)?>", r"<\1>", address.route) or "/"
        if first.status != 200:
            if first.status >= 500:
                table.row(name, *"-" * 6, first.status)
            tally["failed" if first.status >= 500 else "not for a GET by this viewer"] += 1
            continue
        times = [open_once(address) for _ in range(min(QUICK_SAMPLES, options.samples))]
        if max(opening.seconds for opening in times) > QUICK_SECONDS:
            times += [open_once(address) for _ in range(options.samples - len(times))]
        count = few = len(times[-1].queries)
        if other := others.get(address.route):
            few = min(len(open_once(other).queries) for _ in range(2))
        seconds = [opening.seconds for opening in times]
        cpu, sql = (statistics.median(t.sql_cpu + share * t.own_cpu for t in times) for share in (1, 0))
        misses = ["slow"] * (percentile(seconds, 95) > TARGET_SECONDS) + ["more"] * (count > few)
        tally.update(["timed", *misses])
        figures = [
            *milliseconds([first.seconds], 50),
            *milliseconds(seconds, 50, 95),
            round(1000 * cpu),
            round(1000 * sql),
        ]
        table.row(name, *figures, f"{few}/{count}" if other else count, " ".join(misses))
        if options.profile:
            profile(address, times[-1])
    return tally


def profile(address: "Address", opening: Opening) -> None:
    from django.db import connection

    for _seconds, sql, parameters in sorted(opening.queries, key=lambda query: -query[0])[:2]:
        with connection.cursor() as cursor:
            cursor.execute(f"EXPLAIN (ANALYZE, TIMING off) {sql}", parameters)
            print(*(line[:200] for (line,) in cursor.fetchall()), sep="\n")
    with cProfile.Profile(time.process_time) as profiler:
        address.browser.get(address.path)
    pstats.Stats(profiler).sort_stats("cumulative").print_stats(re.escape(str(ROOT)), 22)


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--samples", type=int, default=20)
    parser.add_argument("--only", default="", help="the routes that match")
    parser.add_argument("--profile", action="store_true", help="show each page's slowest queries and functions")
    options = parser.parse_args()
    with opened(options.folder):
        from benchmarks.size import routes
        from config.embedded.web import OBJECTS_BETWEEN_COLLECTIONS

        # As in the web process.
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        gc.freeze()
        logging.getLogger("django.request").setLevel(logging.ERROR)
        tally = measure("three years of calls", routes.of_elder(VETERAN), routes.of_elder(NEWCOMER), options)
        tally += measure("the largest care home", *routes.of_care_homes(), options)
        tally += measure("the admin", routes.of_admin(), (), options)
    print(", ".join(f"{count} {what}" for what, count in tally.items()))


if __name__ == "__main__":
    main()
