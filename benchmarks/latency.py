"""Milliseconds from the end of a 1500 ms wait to the first audio of the reply, at the client.

The wait is counted from the last sample of her speech. Weilu is called over both of its sockets, then with its
preparation switched off; then Pipecat, as benchmarks/peer/bot.py sets it up. All use the providers of
benchmarks/rig/endpoint.py and the same audio. The scenes run side by side, each on calls of its own.

gap: what xiaozhi firmware needs between `tts start` and audio, which comes on top of the delay.
dry: times that the speaker ran dry within a reply. over: turns in which it spoke before her wait was over.
stt, llm, tts: requests for each turn. The reply has two sentences, which an engine may cut finer.
"""

import asyncio
import sys
from collections.abc import Sequence
from itertools import cycle, product, takewhile
from pathlib import Path

from benchmarks.rig import browser, endpoint, hardware, peer
from benchmarks.rig.caller import Dial, Turn, connected
from benchmarks.rig.endpoint import Endpoint, Requests
from benchmarks.rig.figures import Table, milliseconds, options_parser, percentile
from benchmarks.rig.scenes import RESUME, SCENES, Scene
from benchmarks.rig.server import Server, Service, weilu_up
from companion.replies.phrasebook import prompt_words

OURS = ("browser", "xiaozhi")
UNPREPARED = "unprepared"
PEERS = {"pipecat": "/configured", "pipecat+": "/speculative"}
ARMS = (*OURS, UNPREPARED, *PEERS)
SPREAD_SECONDS = 3


class Comparison:
    def __init__(self, providers: Endpoint, turns: int) -> None:
        self._providers, self._turns = providers, turns
        self._table = Table(" " * 23, "turns", "p50", "p95", "gap", "dry", "over", "stt", "llm", "tts")
        self.delays: dict[str, list[float | None]] = {}
        self.faults: list[str] = []

    def of_weilu(self, arm: str, server: Server, calls: int) -> None:
        tokens = server.enrol(1 + calls * len(SCENES), hardware=arm == "xiaozhi")
        dials = [
            hardware.dial(server.host, token, "realtime" if scene.interrupts else "auto")
            if arm == "xiaozhi"
            else browser.dial(server.host, token)
            for token, scene in zip(tokens, [RESUME, *SCENES * calls], strict=True)
        ]
        self._measure(arm, server, dials)

    def of_peer(self, arm: str, bot: Service) -> None:
        self._measure(arm, bot, [browser.dial(bot.host, path=PEERS[arm]) for _call in range(1 + len(SCENES))])

    def _measure(self, arm: str, service: Service, dials: Sequence[Dial]) -> None:
        """The first call only warms the server up."""
        service.settle()
        calls, requests = asyncio.run(self._converse(dials, self._turns if arm in OURS else min(self._turns, 2)))
        counts = (requests.recognitions, len(requests.prompts), requests.syntheses)
        attempts = [f"{count / sum(map(len, calls)):.1f}" for count in counts]
        turns = [turn for call in calls for turn in call[call[0].scene.interrupts :]]
        for scene in SCENES if arm in OURS else ():
            self._row(f"{arm}, {scene.name}", [turn for turn in turns if turn.scene == scene], ["", "", ""])
        self._row(f"{arm}, all", turns, attempts)
        self.delays[arm] = [turn.delay for turn in turns]
        for scene in SCENES:
            if fault := _fault(scene, calls, requests, remembers=arm not in PEERS):
                self.faults.append(f"{arm}, {scene.name}: {fault}")

    async def _converse(self, dials: Sequence[Dial], turns: int) -> tuple[list[list[Turn]], Requests]:
        async with connected(dials) as (first, *callers):
            await first.take_turn(RESUME)
            self._providers.take_requests()
            calls = await asyncio.gather(
                *(
                    caller.converse(scene, turns, after=SPREAD_SECONDS * place / len(callers))
                    for place, (caller, scene) in enumerate(zip(callers, cycle(SCENES)))
                )
            )
            return calls, self._providers.take_requests()

    def _row(self, name: str, turns: Sequence[Turn], attempts: list[str]) -> None:
        self._table.row(
            name,
            len(turns),
            *milliseconds([turn.delay for turn in turns], 50, 95),
            *milliseconds([turn.firmware_gap for turn in turns if turn.firmware_gap is not None], 50),
            sum(turn.gaps for turn in turns),
            sum(turn.talked_over for turn in turns),
            *attempts,
        )


def _fault(scene: Scene, calls: list[list[Turn]], requests: Requests, *, remembers: bool) -> str:
    """Why the figures are not those of this scene, if they are not."""
    turns = [turn for call in calls for turn in call if turn.scene == scene]
    prompts = [system for system, words in requests.prompts if _letters(words) == _letters(scene.text)]
    if unanswered := sum(turn.delay is None for turn in turns):
        return f"{unanswered} turns had no reply"
    if len(prompts) < len(turns):
        return f"the model was sent her whole words in {len(prompts)} of {len(turns)} turns"
    for system in prompts if remembers else ():
        if scene.lead not in _section(system, "lead"):
            return "the story was not the prompt's lead"
        recalled = _section(system, "recalled")
        if scene.recalled is not None and (scene.recalled not in recalled or bool(recalled) != bool(scene.recalled)):
            return f"recall found {recalled or 'nothing'}"
    return ""


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _section(system: str, name: str) -> str:
    items = system.partition(prompt_words("zh-Hans")["headings"][name])[2].splitlines()[1:]
    return "".join(takewhile(lambda line: line.startswith("- "), items))


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--arms", nargs="+", choices=ARMS, default=ARMS, help="pipecat+ adds a speculation of ours")
    parser.add_argument("--turns", type=int, default=8, help="on each call; at most 2 in the arms for comparison")
    parser.add_argument("--calls", type=int, default=1, help="for each scene; 1 in the arms for comparison")
    parser.add_argument("--peer-python", type=Path, help="of an environment that has benchmarks/peer/requirements.txt")
    options = parser.parse_args()
    ours, peers = ([arm for arm in kind if arm in options.arms] for kind in (OURS, PEERS))
    python = (options.peer_python or peer.installed()) if peers else None
    with endpoint.started() as providers:
        comparison = Comparison(providers, options.turns)
        if ours:
            with weilu_up(settings=providers.settings) as server:
                for arm in ours:
                    comparison.of_weilu(arm, server, options.calls)
        if UNPREPARED in options.arms:
            with weilu_up(settings=providers.settings | {"WEILU_PREPARE": "0"}) as server:
                comparison.of_weilu(UNPREPARED, server, calls=1)
        if python:
            with peer.started(python, providers.url) as bot:
                for arm in peers:
                    comparison.of_peer(arm, bot)
    print("Targets: p50 at most 100, p95 at most 200, and at most 0.20 of Pipecat's delay.")
    for arm, other in product(ours, peers):
        p50, p95 = (percentile(comparison.delays[arm], n) / percentile(comparison.delays[other], n) for n in (50, 95))
        print(f"{arm} / {other}: {p50:.2f} at p50, {p95:.2f} at p95")
    if comparison.faults:
        sys.exit("\n".join(["These scenes did not go as scripted:", *comparison.faults]))


if __name__ == "__main__":
    main()
