"""How often recall finds a memory that a line calls for only obliquely, and how often it brings what it should not.

python -m benchmarks.relevance

Each probe's memory is put among eight of the others. "found": it came among the three. "stray": with that memory left
out, something else came, which the labels count as wrong. "idle": a line that calls for nothing recalled something.
"""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from benchmarks.rig.figures import Table, options_parser
from memory.ranking import Candidate, rank, themes
from providers import registry
from providers.ports import Vectors

OTHERS = 8


class Probe(NamedTuple):
    category: str
    memory: str
    line: str


def probes() -> list[Probe]:
    rows = (themes.DATA / "probes.txt").read_text("utf-8").splitlines()
    return [Probe(*["", "", *row.split("|")][-3:]) for row in rows if not row.startswith("#")]


def outcomes(asked: Sequence[Probe], embed: Callable[[Sequence[str]], Vectors]) -> Iterator[tuple[str, bool]]:
    def recall(line: str, among: Sequence[Probe]) -> list[str]:
        candidates = [Candidate(p.memory, p.memory, p.category, vectors[p.memory]) for p in among]
        return rank(line, vectors[line], candidates, embedder=registry.local_embedder().id)

    texts = [text for probe in asked for text in probe[1:]]
    vectors = dict(zip(texts, embed(texts), strict=True))
    for probe in asked:
        rest = [p for p in asked if p.memory and p != probe and p.line.isascii() == probe.line.isascii()]
        others = random.Random(probe.line).sample(rest, OTHERS)
        if probe.memory:
            yield "found", probe.memory in recall(probe.line, [*others, probe])
        yield "stray" if probe.memory else "idle", bool(recall(probe.line, others))


def main() -> None:
    options_parser(__doc__).parse_args()
    columns = ("found", "stray", "idle")
    table = Table("probes  ", *(f"{name:>9}" for name in columns))
    for start, name in enumerate(("tuned on", "held out")):
        counts = Counter(outcomes(probes()[start::2], registry.local_embedder().embed))
        table.row(name, *(f"{counts[kind, True]} of {counts[kind, True] + counts[kind, False]}" for kind in columns))


if __name__ == "__main__":
    main()
