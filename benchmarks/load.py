"""Many Opus calls at once, and a search for the most that the server holds.

Each caller is an elder of her own, with memories and a story, on xiaozhi's socket in `auto` mode. They join over ten
seconds, and each leaves up to three seconds between a reply and her next turn. The providers are those of
benchmarks/rig/endpoint.py. A load is held when every turn is answered, the p95 is under 400 ms and no speaker runs dry.

p50, p95: milliseconds from the end of the 1500 ms wait to first audio, less the gap that firmware needs after
`tts start`. dry: playback gaps. MB: the server's growth for each call (target: under 10). server, providers, callers:
CPU, in percent of one core. late: the most that a caller's microphone fell behind, in milliseconds.
Growth counts from before the first step, so MB is too high in a step that follows a larger one.
"""

import asyncio
import random
import time

from benchmarks.rig import endpoint, hardware
from benchmarks.rig.caller import Caller, Turn, connected
from benchmarks.rig.endpoint import Endpoint
from benchmarks.rig.figures import Table, milliseconds, options_parser, percentile
from benchmarks.rig.scenes import ORDINARY, RECALL, STORY
from benchmarks.rig.server import Server, weilu_up

SCENES = (ORDINARY, STORY, RECALL)
JOIN_SECONDS = 10
THINK_SECONDS = 3
P95_SECONDS = 0.4
MEGABYTE = 1_000_000


class Load:
    def __init__(self, server: Server, providers: Endpoint, turns: int) -> None:
        self._server, self._providers, self._turns = server, providers, turns
        self._tokens = server.enrol(1, hardware=True)
        asyncio.run(self._warm_up())
        self._idle_memory = server.memory()
        headings = "turns", "lost", "p50", "p95", "gap", "dry", "MB", "server", "providers", "callers", "late", "held"
        self._table = Table("calls", *headings)

    def holds(self, calls: int) -> bool:
        if calls > len(self._tokens):
            self._tokens += self._server.enrol(calls - len(self._tokens), hardware=True)
        self._server.settle()
        return asyncio.run(self._measure(calls))

    async def _warm_up(self) -> None:
        async with hardware.dial(self._server.host, self._tokens[0], "auto") as caller:
            await caller.take_turn(RECALL)

    async def _measure(self, calls: int) -> bool:
        dials = [hardware.dial(self._server.host, token, "auto") for token in self._tokens[:calls]]
        async with connected(dials) as callers:
            began, cpu_before = time.monotonic(), self._cpu_seconds()
            talks = [asyncio.create_task(self._talk(place, caller)) for place, caller in enumerate(callers)]
            # The load is at its height until the first caller has finished.
            await asyncio.wait(talks, return_when=asyncio.FIRST_COMPLETED)
            seconds, cpu_after = time.monotonic() - began, await asyncio.to_thread(self._cpu_seconds)
            memory = await asyncio.to_thread(self._server.memory)
            turns = [turn for talk in await asyncio.gather(*talks) for turn in talk]
        delays = [turn.delay for turn in turns]
        gaps = sum(turn.gaps for turn in turns)
        held = None not in delays and percentile(delays, 95) < P95_SECONDS and not gaps
        self._table.row(
            calls,
            len(turns),
            delays.count(None),
            *milliseconds(delays, 50, 95),
            *milliseconds([turn.firmware_gap for turn in turns if turn.firmware_gap is not None], 50),
            gaps,
            f"{(memory - self._idle_memory) / calls / MEGABYTE:.1f}",
            *(f"{(after - before) / seconds:.0%}" for before, after in zip(cpu_before, cpu_after, strict=True)),
            *milliseconds([caller.lateness for caller in callers], 100),
            "yes" if held else "no",
        )
        return held

    async def _talk(self, place: int, caller: Caller) -> list[Turn]:
        chance, turns = random.Random(place), list[Turn]()
        for turn in range(self._turns):
            await asyncio.sleep(chance.uniform(0, THINK_SECONDS if turn else JOIN_SECONDS))
            turns.append(await caller.take_turn(SCENES[(place + turn) % len(SCENES)]))
        return turns

    def _cpu_seconds(self) -> tuple[float, float, float]:
        return self._server.cpu_seconds(), self._providers.cpu_seconds(), time.process_time()


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--calls", type=int, default=50, help="in the first step")
    parser.add_argument("--steps", type=int, default=3, help="each goes up by half, or halves what is left to search")
    parser.add_argument("--turns", type=int, default=3, help="on each call")
    options = parser.parse_args()
    held, failed, calls = 0, 0, options.calls
    with endpoint.started() as providers, weilu_up(settings=providers.settings) as server:
        load = Load(server, providers, options.turns)
        for _step in range(options.steps):
            held, failed = (calls, failed) if load.holds(calls) else (held, calls)
            calls = (held + failed) // 2 if failed else calls + (calls + 1) // 2
            if calls == held:
                break
    print(f"The most held: {held or 'none'}. The fewest not held: {failed or 'not reached'}.")


if __name__ == "__main__":
    main()
