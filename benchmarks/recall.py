"""Recall for one elder as her memories grow, beside mem0 with the same embedder, and what writing a memory costs.

python -m benchmarks.recall

Recall is timed as a call runs it: checking the cache against the database, embedding her line, ranking, and reading
the results through her boundaries. "found" is how often the memory that the line was made from came among the three.
"first" is the load of her index by a process that has not met her. A write is reconciling one fact and storing it;
"indexed" is the job that then embeds it.
"""

import asyncio
import os
import random
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from benchmarks.rig.figures import Table, milliseconds, options_parser, percentile
from config.cli import backend
from config.embedded.lease import leased, wanted_services

if TYPE_CHECKING:
    from benchmarks.rig.store import Fact
    from core.access import Scope

WARM_UP = 5
WRITES = 20


async def recall_times(scope: "Scope", facts: Sequence["Fact"]) -> tuple[list[float], float]:
    from companion.brief.types import Brief, Persona
    from companion.calling import recalling
    from companion.replies.moment import Moment
    from core import clock

    times, found, now = [], 0, clock.now()
    for fact in facts:
        moment = Moment(Persona("benchmark", ""), Brief("zh-Hans", now), (), fact.cue, False, (), now)
        began = time.perf_counter()
        # A call checks her access anew for each turn, so nothing that a scope has cached is carried over.
        memories = await recalling.prepare(replace(scope)).relevant(moment)
        times.append(time.perf_counter() - began)
        found += any(memory.content == fact.text for memory in memories)
    return times[WARM_UP:], found / len(facts)


def rival_times(scope: "Scope", facts: Sequence["Fact"]) -> tuple[list[float], float]:
    from benchmarks.rig import store
    from benchmarks.rig.rival import mem0_with
    from memory.models import Memory
    from memory.search.models import Entry

    texts = dict(Memory.objects.filter(elder=scope.elder, status="active").values_list("pk", "content"))
    stored = dict(Entry.objects.filter(layer="memory", gone=False).values_list("row_id", "vectors"))
    vectors = np.array([np.frombuffer(stored[key] or b"", np.float16) for key in texts], np.float32)
    # Filling either store takes long and is not timed, so Weilu's grows for the next row while mem0's is filled.
    with mem0_with(list(texts.values()), vectors, lambda: store.multiply(scope, 10)) as search:
        answers = [search(fact.cue) for fact in facts]
    found = sum(fact.text in items for fact, (_seconds, items) in zip(facts, answers, strict=True))
    return [seconds for seconds, _items in answers[WARM_UP:]], found / len(facts)


def write_times(scope: "Scope", facts: Sequence["Fact"]) -> tuple[list[float], list[float]]:
    from django.db import transaction

    from benchmarks.rig import store
    from core.access import locked
    from memory import recording

    writing, indexing = [], []
    for fact in facts:
        finding, began = (
            recording.Finding(fact.text, [store.said(scope, fact.text)], fact.category),
            time.perf_counter(),
        )
        with transaction.atomic():
            recording.record(locked(scope, scope.purpose), [finding])
        written = time.perf_counter()
        store.index(scope)
        writing.append(written - began)
        indexing.append(time.perf_counter() - written)
    return writing, indexing


def measure(size: int, queries: int) -> None:
    from benchmarks.rig import store
    from memory.search import cache
    from memory.search.models import Layer

    scope, facts = store.new_elder(), store.facts(size + 3 * WRITES)
    table = Table("memories     ", "p50, ms", "p95, ms", "found", "first, ms", "cache, MB", "write, ms", "indexed, ms")
    ratio = 0.0
    for step, count in enumerate((size // 10, size, size * 10)):
        if count <= size:
            store.add(scope, facts[size // 10 if step else 0 : count])
        cache.drop(scope.elder.pk)
        began = time.perf_counter()
        cache.index_of(scope.elder.pk, Layer.MEMORY)
        first, asked = time.perf_counter() - began, random.Random(step).choices(facts[: min(count, size)], k=queries)
        times, found = asyncio.run(recall_times(scope, asked))
        writes = write_times(scope, facts[size + step * WRITES :][:WRITES])
        costs = (*milliseconds([first], 50), cache.held_bytes() >> 20, *(milliseconds(w, 50)[0] for w in writes))
        # Ten copies of each memory crowd out the second and third best.
        table.row(f"{count:,}", *milliseconds(times, 50, 95), f"{found:.0%}" if count <= size else "-", *costs)
        if count == size:
            theirs, found = rival_times(scope, asked)
            table.row(f"{count:,} mem0", *milliseconds(theirs, 50, 95), f"{found:.0%}", *"----")
            ratio = percentile(theirs, 95) / percentile(times, 95)
    print(f"At {size:,} memories, mem0's p95 is {ratio:.1f} times Weilu's.")


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument(
        "--memories", type=int, default=10_000, help="the middle size; the others are 1/10 and 10 times"
    )
    parser.add_argument("--queries", type=int, default=105)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(WEILU_HOME=home, DJANGO_SETTINGS_MODULE="config.settings", DATABASE_URL="", REDIS_URL="")
        with leased(*wanted_services()):
            backend.load_django()
            backend.migrate()
            from providers import registry

            registry.local_embedder().embed(["warm"])
            measure(options.memories, options.queries)
            backend.disconnect()


if __name__ == "__main__":
    main()
