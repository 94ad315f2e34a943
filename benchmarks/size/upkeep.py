"""What each piece of periodic work costs among ten thousand elders, and how long it keeps a worker from extraction.

python -m benchmarks.size.upkeep FOLDER [--seconds 3] [--only REGEX]

The folder comes from benchmarks.size.load. It is the next Saturday noon in China, mail is on, and everything is kept
for two years, so that each piece has work to do. That work is done: time the pages first.

A step is one message to the worker, with the jobs that it makes, and is the most that extraction waits behind it.
A round is stopped after --seconds, and its total is then projected from the rows done. MB: the growth of this process.
"""

import re
import time
from calendar import SATURDAY
from collections.abc import Callable, Iterator
from datetime import timedelta
from pathlib import Path

import psutil

from benchmarks.rig.figures import Table, milliseconds, options_parser
from benchmarks.size.home import opened, postgres_seconds

KEPT_DAYS = 730
NOON_IN_CHINA = 4


def pieces() -> Iterator[tuple[str, float, Callable[[], object]]]:
    from config.celery import SECONDS_BETWEEN_RUNS, app
    from core.work import schedule

    app.loader.import_default_modules()
    for name, seconds in SECONDS_BETWEEN_RUNS.items():
        yield name, seconds, app.tasks[name]
    for name, (period, work) in schedule.chores.items():
        yield name, period.total_seconds(), work


def steps(work: Callable[[], object]) -> Iterator[None]:
    from core.work import jobs, schedule

    reached: str | None = None
    while reached != "":
        if isinstance(work, schedule.Round):
            reached = work.step(reached or "")
        else:
            work()
            reached = ""
        while job := jobs.due().first():
            jobs.run(job.pk)
        yield


def prepare() -> None:
    """Clears what timing the pages left behind: calls that were never extracted."""
    from companion.calling import intake
    from core.work import jobs

    intake.sweep_everyone()
    while job := jobs.due().first():
        jobs.run(job.pk)


def measure(limit: float, only: str) -> None:
    from core.work import schedule

    headings = "every, s", "rows", "steps", "p50, ms", "max, ms", "total, s", "cpu, s", "projected", "MB"
    table, process = Table("work".ljust(50), *headings), psutil.Process()
    for name, period, work in pieces():
        if not re.search(only, name):
            continue
        rows, size = (work.rows().count(), work.size) if isinstance(work, schedule.Round) else (0, 1)
        memory, cpu = process.memory_info().rss, time.process_time() + postgres_seconds()
        times, began, share = list[float](), time.perf_counter(), 1.0
        for _step in steps(work):
            times.append(time.perf_counter() - began - sum(times))
            if sum(times) > limit and len(times) * size < rows:
                share = len(times) * size / rows
                break
        cpu = time.process_time() + postgres_seconds() - cpu
        totals = [f"{seconds / share:.1f}" for seconds in (sum(times), cpu)]
        grown = round((process.memory_info().rss - memory) / 1e6)
        projected = f"from {share:.1%}" if share < 1 else ""
        table.row(name, round(period), rows or "", len(times), *milliseconds(times, 50, 100), *totals, projected, grown)


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seconds", type=float, default=3, help="for each round")
    parser.add_argument("--only", default="", help="the pieces whose names match")
    options = parser.parse_args()
    with opened(options.folder):
        from django.conf import settings

        from core import clock

        prepare()
        # Letters are still left as files.
        settings.EMAIL_CONFIGURED = True
        settings.KEEP_DAYS = {kind: days or KEPT_DAYS for kind, days in settings.KEEP_DAYS.items()}
        now = clock.now()
        with clock.at(now.replace(hour=NOON_IN_CHINA) + timedelta(days=(SATURDAY - now.weekday()) % 7 or 7)):
            measure(options.seconds, options.only)


if __name__ == "__main__":
    main()
