"""Cut-offs and delay at waits of 1200, 1500 and 1800 ms, when she pauses in the middle of a turn.

Each turn is two clauses with one pause between them. The pauses are evenly spaced quantiles of a log-normal
distribution with a median of 800 ms and a sigma of 0.7: 28% last over 1200 ms, 18% over 1500 and 12% over 1800. That
is an assumption, not a measurement of old speakers. The first clause ends plainly, or with 然后.

cut off: turns that were split at the pause. spoken over: those in which the reply began before she had finished.
longest held: the longest pause that stayed within a turn. p50, p95: from her last sound to first audio, wait included.
All times are in milliseconds, at the client, with the providers of benchmarks/rig/endpoint.py.
"""

import asyncio
import math
from dataclasses import dataclass
from itertools import product
from statistics import NormalDist

from benchmarks.rig import browser, endpoint
from benchmarks.rig.caller import connected
from benchmarks.rig.figures import Table, milliseconds, options_parser
from benchmarks.rig.scenes import ORDINARY, TRAILING, utterance
from benchmarks.rig.server import weilu_up

LOG_PAUSE = NormalDist(math.log(0.8), 0.7)
OPENINGS = {"plain": ORDINARY.clauses[0], "trailing": TRAILING}
CALLS_A_ROW = 2


@dataclass(frozen=True)
class Trial:
    pause: float
    cut_off: bool
    spoken_over: bool
    delay: float | None


async def trials(caller: browser.Page, opening: str, pauses: list[float], after: float) -> list[Trial]:
    await asyncio.sleep(after)
    done = []
    for pause in pauses:
        caller.captions.clear()
        began, ended = await caller.say(utterance((opening, ORDINARY.clauses[1]), pause))
        spoken_over = bool(caller.since(began))
        first = await caller.first_audio(ended)
        await caller.hear_out()
        delay = first.at - ended if first else None
        done.append(Trial(pause, spoken_over or len(caller.captions) > 1, spoken_over, delay))
    return done


async def measure(host: str, tokens: list[str], waits: list[int], pauses: list[float]) -> None:
    rows = list(product(waits, OPENINGS))
    async with connected([browser.dial(host, token) for token in tokens]) as callers:
        calls = await asyncio.gather(
            *(
                trials(caller, OPENINGS[opening], pauses[share::CALLS_A_ROW], after=place / 2)
                for place, (caller, ((_wait, opening), share)) in enumerate(
                    zip(callers, product(rows, range(CALLS_A_ROW)), strict=True)
                )
            )
        )
    table = Table("wait, ending  ", "turns", "cut off", "spoken over", "longest held", "p50", "p95")
    for place, (wait, opening) in enumerate(rows):
        row = [trial for call in calls[place * CALLS_A_ROW :][:CALLS_A_ROW] for trial in call]
        whole = [trial for trial in row if not trial.cut_off]
        table.row(
            f"{wait}, {opening}",
            len(row),
            len(row) - len(whole),
            sum(trial.spoken_over for trial in row),
            *milliseconds([trial.pause for trial in whole], 100),
            *milliseconds([trial.delay for trial in whole], 50, 95),
        )


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--waits", type=int, nargs="+", default=[1200, 1500, 1800], metavar="MS")
    parser.add_argument("--turns", type=int, default=20, help="for each row")
    options = parser.parse_args()
    pauses = [math.exp(LOG_PAUSE.inv_cdf((place + 0.5) / options.turns)) for place in range(options.turns)]
    print("Pauses:", *(round(1000 * pause) for pause in pauses), flush=True)
    with endpoint.started() as providers, weilu_up(settings=providers.settings) as server:
        calls = CALLS_A_ROW * len(OPENINGS)
        tokens = [token for wait in options.waits for token in server.enrol(calls, wait_ms=wait, past=False)]
        server.settle()
        asyncio.run(measure(server.host, tokens, options.waits, pauses))


if __name__ == "__main__":
    main()
