"""How soon a reply stops when she speaks over it, in the browser protocol and in xiaozhi's `realtime` mode.

Milliseconds from the first sample of her speech, at the client. last: to the last audio sent, or 0 if the reply's audio
had all been sent before she spoke (target: 300 or less). stop: to the message that ends the reply. queued: audio that
the device still held at that message. A page drops it; xiaozhi firmware plays it out.
A cough and a hem, both synthetic, should stop nothing.
"""

import asyncio
import random
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass

from benchmarks.rig import browser, endpoint, hardware
from benchmarks.rig.caller import Caller, Dial, connected
from benchmarks.rig.figures import Table, milliseconds, options_parser
from benchmarks.rig.scenes import ORDINARY, RESUME, cough, hem, utterance
from benchmarks.rig.server import weilu_up
from providers.ports import Samples

SPEAKING_CALLS = 3
STOPS_WITHIN_SECONDS = 0.8
"""A later stop is the reply's own end."""
BREAKS_IN_SECONDS = (0.4, 1.2)


@dataclass(frozen=True)
class Trial:
    stopped: bool
    last: float
    stop: float
    queued: float


async def break_in(caller: Caller, sound: Samples, *, is_speech: bool, times: int) -> list[Trial]:
    """Her speech earns the next reply to break into. After a noise she hears the reply out and starts again."""
    done: list[Trial] = []
    ended = 0.0
    await asyncio.sleep(random.uniform(0, 3))
    for _time in range(times):
        if not (done and is_speech):
            ended = (await caller.say(utterance(ORDINARY.clauses)))[1]
        if not await caller.first_audio(ended):
            sys.exit("A turn had no reply to break into.")
        await asyncio.sleep(random.uniform(*BREAKS_IN_SECONDS))
        began, ended = await caller.say(sound)
        await asyncio.sleep(max(0.0, began + STOPS_WITHIN_SECONDS - time.monotonic()))
        last = max((heard.at - began for heard in caller.since(began)), default=0.0)
        stop = caller.stopped_at - began
        done.append(Trial(0 < stop < STOPS_WITHIN_SECONDS, last, stop, caller.queued_at_stop))
        if not is_speech:
            await caller.hear_out()
    return done


async def measure(name: str, dials: Sequence[Dial], times: int, table: Table) -> None:
    async with connected(dials) as (coughing, hemming, *speaking):
        coughs, hems, *calls = await asyncio.gather(
            break_in(coughing, cough(), is_speech=False, times=(times + 1) // 2),
            break_in(hemming, hem(), is_speech=False, times=(times + 1) // 2),
            *(break_in(caller, utterance(RESUME.clauses), is_speech=True, times=times) for caller in speaking),
        )
    trials = [trial for call in calls for trial in call]
    table.row(
        f"{name}, speech",
        len(trials),
        sum(trial.stopped for trial in trials),
        *milliseconds([trial.last if trial.stopped else None for trial in trials], 50, 95),
        *milliseconds([trial.stop if trial.stopped else None for trial in trials], 50, 95),
        *milliseconds([trial.queued for trial in trials if trial.stopped], 50),
    )
    for noise, trials in (("cough", coughs), ("hem", hems)):
        table.row(f"{name}, {noise}", len(trials), sum(trial.stopped for trial in trials), *[""] * 5)


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--times", type=int, default=8, help=f"that she breaks in, on each of {SPEAKING_CALLS} calls")
    times = parser.parse_args().times
    with endpoint.started() as providers, weilu_up(settings=providers.settings) as server:
        pages, devices = (server.enrol(SPEAKING_CALLS + 2, hardware=kind, past=False) for kind in (False, True))
        table = Table(" " * 16, "times", "stopped", "last p50", "p95", "stop p50", "p95", "queued p50")
        server.settle()
        asyncio.run(measure("browser", [browser.dial(server.host, token) for token in pages], times, table))
        server.settle()
        dials = [hardware.dial(server.host, token, "realtime") for token in devices]
        asyncio.run(measure("realtime", dials, times, table))


if __name__ == "__main__":
    main()
