"""What a transcript costs from upload to the last job, at the usual size and at ten times that; and reading 50 MB.

python -m benchmarks.imports [--minutes 60] [--times 10] [--megabytes 50]

It fails if the longer one costs more than 1.2 times as much for its size.
"""

import io
import sys
import time
from collections import defaultdict
from datetime import UTC, datetime

from benchmarks.extraction import call_of
from benchmarks.rig.database import fresh_database
from benchmarks.rig.figures import Table, options_parser

QUESTIONS = ("后来呢？", "那是哪一年的事？", "您那时候住在哪儿？", "嗯，您接着讲。")
SENTENCES_A_TURN = 3
ALLOWANCE = 1.2


def interview(minutes: float, seed: int) -> bytes:
    """In 通义听悟's layout."""
    said, rows = list(call_of(minutes, seed)), ["访谈_原文", "2019年08月14日 09:00"]
    for number, at in enumerate(range(0, len(said), SENTENCES_A_TURN)):
        offset = "{:02}:{:02}".format(*divmod(int(60 * minutes * at / len(said)) % 60_000, 60))
        rows += [f"发言人1   {offset}", QUESTIONS[number % len(QUESTIONS)], ""]
        rows += [f"发言人2   {offset}", "".join(said[at : at + SENTENCES_A_TURN]), ""]
    return "\n".join(rows).encode()


def imported(data: bytes) -> tuple[float, float, float, dict[str, float]]:
    """Processor seconds in this process, seconds in all, the longest job, and seconds by kind of job."""
    from benchmarks.history import elder_with
    from companion.imports import life
    from core.access import COMPANION, Purpose, access_elder
    from core.work import jobs

    scope = access_elder(COMPANION, elder_with(0).pk, Purpose.EXTRACT)
    took: list[tuple[str, float]] = []

    def work() -> None:
        while job := jobs.waiting().filter(elder=scope.elder, run_after__lte=datetime.now(UTC)).first():
            started = time.perf_counter()
            jobs.run(job.pk)
            took.append((job.kind, time.perf_counter() - started))

    began, processor = time.perf_counter(), time.process_time()
    source, _is_new = life.receive(scope, io.BytesIO(data), "interview.txt")
    work()
    life.confirm(scope, source.pk, ["发言人2"])
    work()
    source.refresh_from_db()
    if source.state != source.State.DONE:
        sys.exit(f"The import ended as {source.state}.")
    by_kind: dict[str, float] = defaultdict(float)
    for kind, seconds in took:
        by_kind[kind] += seconds
    return time.process_time() - processor, time.perf_counter() - began, max(each for _, each in took), by_kind


def read_only(megabytes: int) -> None:
    from companion.imports.readers.reading import read

    hour = interview(60, seed=0)
    data, began = hour * (megabytes * 2**20 // len(hour) + 1), time.perf_counter()
    print(f"Reading {megabytes} MB: {len(read(data).lines)} turns in {time.perf_counter() - began:.1f} s")


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--times", type=int, default=10)
    parser.add_argument("--megabytes", type=int, default=50)
    options = parser.parse_args()
    costs = []
    with fresh_database():
        # The models load once for each worker.
        imported(interview(1, seed=0))
        table = Table("minutes", "KB", "seconds", "processor", "longest job")
        for times in (1, options.times):
            data = interview(options.minutes * times, seed=times)
            processor, seconds, longest, by_kind = imported(data)
            table.row(
                f"{options.minutes * times:g}", len(data) // 1024, *(f"{s:.1f}" for s in (seconds, processor, longest))
            )
            print("        " + ", ".join(f"{kind} {spent:.1f} s" for kind, spent in by_kind.items()))
            costs.append(seconds)
    print(f"{options.times} times the size costs {costs[1] / costs[0]:.1f} times as much")
    read_only(options.megabytes)
    sys.exit(costs[1] > ALLOWANCE * options.times * costs[0])


if __name__ == "__main__":
    main()
