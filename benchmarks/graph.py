"""What the graph costs as her store grows: following one new memory, rebuilding the profile, and two kinds of read.

python -m benchmarks.graph [MEMORIES ...]
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from benchmarks.rig.figures import Table, percentile
from config.cli import backend
from config.embedded.lease import leased, wanted_services

if TYPE_CHECKING:
    from core.access import Scope

SIZES = (100, 1000, 10_000)
SAMPLES = 20
FACTS = (
    ("family", "other", "我女儿小芳第{}回带我去杭州"),
    ("family", "other", "我邻居老陈第{}回来修水管"),
    ("preference", "self", "我爱听越剧，听了{}出"),
    ("event", "self", "我第{}回到宁波是坐船去的"),
)


def remember(scope: "Scope", numbers: range) -> None:
    from django.db import transaction

    from core.sources import conversations
    from memory.models import Memory

    with transaction.atomic():
        call = conversations.begin(scope, "call")
        for number in numbers:
            category, about, fact = FACTS[number % len(FACTS)]
            turn = conversations.add_turn(call, "elder", fact.format(number))
            Memory.objects.create(
                elder=scope.elder,
                content=turn.text,
                type="general",
                category=category,
                about=about,
                said_at=turn.said_at,
            ).spans.add(conversations.cite(scope, turn, 0, len(turn.text)))
        conversations.end(call.pk)


def measure(sizes: list[int]) -> None:
    from django.db import connection

    from benchmarks.history import elder_with
    from core.access import COMPANION, Purpose, access_elder
    from core.models import Job
    from memory.graph import aliases, growing, reading
    from memory.graph.profile import building

    scope = access_elder(COMPANION, elder_with(0).pk, Purpose.EXTRACT)
    job, stored = Job(elder=scope.elder), 0
    steps: dict[str, Callable[[], object]] = {
        "follow, ms": lambda: growing.catch_up(job),
        "profile, ms": lambda: building.rebuild(job),
        "aliases, ms": lambda: aliases.expand("小芳来电话了", aliases.groups(scope)),
        "whole graph, ms": lambda: reading.nodes(scope),
    }
    table = Table("memories", *steps)
    for size in sizes:
        remember(scope, range(stored, size))
        growing.catch_up(job)
        connection.cursor().execute("ANALYZE")
        times: dict[str, list[float]] = {name: [] for name in steps}
        for number in range(size, size + SAMPLES):
            remember(scope, range(number, number + 1))
            for name, step in steps.items():
                began = time.perf_counter()
                step()
                times[name].append(1000 * (time.perf_counter() - began))
        stored = size + SAMPLES
        table.row(size, *(f"{percentile(taken, 50):.1f}" for taken in times.values()))


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(WEILU_HOME=home, DJANGO_SETTINGS_MODULE="config.settings", DATABASE_URL="", REDIS_URL="")
        with leased(*wanted_services()):
            backend.load_django()
            backend.migrate()
            measure(sorted(map(int, sys.argv[1:] or SIZES)))
            backend.disconnect()


if __name__ == "__main__":
    main()
