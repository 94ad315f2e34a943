"""An hour of calls on a real `weilu up`, to see whether anything grows.

python -m benchmarks.soak [--minutes 60] [--callers 3]

Each caller rings, takes a few turns, hangs up and rings again. Most turns are typed. One call in four is spoken, on the
page or on xiaozhi's socket, and one in five is dropped in the middle of a reply. The providers are those of
benchmarks/rig/endpoint.py, and each call is extracted and indexed.

Between rounds nobody is on a call, and each process is sampled: MB of memory that is its own (USS), threads, file
descriptors, and connections to PostgreSQL and to Valkey. The last table compares the second quarter with the fourth,
since models and lexicons load in the first.
"""

import asyncio
import random
import statistics
import time
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import count
from pathlib import Path

import psutil

from benchmarks.extraction import call_of
from benchmarks.rig import browser, endpoint, hardware
from benchmarks.rig.endpoint import Endpoint
from benchmarks.rig.figures import Table, options_parser
from benchmarks.rig.scenes import ORDINARY, RECALL, STORY
from benchmarks.rig.server import Server, role, weilu_up

MEASURES = ("MB", "threads", "files", "postgres", "valkey")
ROUND_SECONDS = 120
REST_SECONDS = 12
"""Longer than Daphne lets a handler outlive its socket."""
TURNS_A_CALL = 4
PATIENCE_SECONDS = 60

Sample = dict[str, list[float]]


class Soak:
    def __init__(self, server: Server, providers: Endpoint, callers: int) -> None:
        self._server, self._providers = server, providers
        self._pages, self._speakers = server.enrol(callers), server.enrol(callers, hardware=True)
        self._numbers = count()
        self.tally = Counter[str]()

    async def round(self) -> None:
        until = time.monotonic() + ROUND_SECONDS
        await asyncio.gather(*(self._keep_calling(place, until) for place in range(len(self._pages))))
        self._providers.take_requests()
        await asyncio.sleep(REST_SECONDS)

    def sample(self) -> Sample:
        run = Path(self._server.environment["WEILU_HOME"]) / "run"
        ports = [int(next(run.glob(f"{name}*.port")).read_text()) for name in ("postgres", "valkey")]
        found: Sample = defaultdict(lambda: [0.0] * len(MEASURES))
        for process in self._server.processes():
            with suppress(psutil.NoSuchProcess):
                name = "courier" if "config.embedded.courier" in process.cmdline() else role(process)
                reached = [link.raddr.port for link in process.net_connections("tcp") if link.raddr]
                own = [process.memory_full_info().uss / 1e6, process.num_threads(), process.num_fds()]
                found[name] = [a + b for a, b in zip(found[name], [*own, *map(reached.count, ports)], strict=True)]
        return found

    async def _keep_calling(self, place: int, until: float) -> None:
        while time.monotonic() < until:
            number = next(self._numbers)
            await (self._speak if number % 4 == 0 else self._type)(place, number)
            self.tally["calls"] += 1
            await asyncio.sleep(random.uniform(1, 5))

    async def _speak(self, place: int, number: int) -> None:
        host = self._server.host
        dial = (
            hardware.dial(host, self._speakers[place], "auto") if number % 8 else browser.dial(host, self._pages[place])
        )
        async with dial as caller:
            for scene in ORDINARY, STORY, RECALL:
                self.tally["unanswered" if (await caller.take_turn(scene)).delay is None else "turns"] += 1

    async def _type(self, place: int, number: int) -> None:
        async with browser.dial(self._server.host, self._pages[place], microphone=False) as page:
            for turn, line in zip(range(TURNS_A_CALL), call_of(10, seed=number), strict=False):
                asked = time.monotonic()
                await page.type(line)
                self.tally["turns" if await page.first_audio(asked, PATIENCE_SECONDS) else "unanswered"] += 1
                if turn and number % 5 == 0:
                    page.drop()
                    return
                await page.hear_out()


def compare(samples: list[Sample]) -> None:
    quarter = max(1, len(samples) // 4)
    early, late = samples[quarter : 2 * quarter] or samples, samples[-quarter:]
    table = Table("second and fourth quarter", *(measure.rjust(11) for measure in MEASURES))
    for name in samples[-1]:
        medians = [
            [statistics.median(s[name][at] for s in part) for part in (early, late)] for at in range(len(MEASURES))
        ]
        table.row(name, *(f"{before:.0f} > {after:.0f}" for before, after in medians))


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--callers", type=int, default=3)
    options = parser.parse_args()
    with endpoint.started() as providers, weilu_up(settings=providers.settings) as server:
        soak, samples = Soak(server, providers, options.callers), list[Sample]()
        table, began = Table("process      ", "minute", "calls", *MEASURES), time.monotonic()
        while time.monotonic() < began + 60 * options.minutes:
            asyncio.run(soak.round())
            samples.append(soak.sample())
            for name, values in samples[-1].items():
                table.row(name, round((time.monotonic() - began) / 60), soak.tally["calls"], *map(round, values))
    compare(samples)
    print(", ".join(f"{soak.tally[name]} {name}" for name in ("calls", "turns", "unanswered")))


if __name__ == "__main__":
    main()
