"""Viking's cost to a reply when it hangs, and a backlog draining at the rate limit. Viking is a loopback server.

python -m benchmarks.viking hanging [--replies 20]
python -m benchmarks.viking backlog [--records 10000] [--elders 10] [--workers 2] [--rate 10]

The full backlog takes about 19 minutes, nearly all of it waiting for the rate limit.
"""

import argparse
import asyncio
import multiprocessing
import os
import statistics
import threading
import time
from contextlib import nullcontext
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING
from unittest import mock

import psutil

from benchmarks.rig.database import fresh_database
from tests.support.viking_server import VikingServer

if TYPE_CHECKING:
    from core.models import Elder

INDEX_SECONDS = 15


def elder_with(count: int) -> "Elder":
    from memory.models import Memory
    from tests.support.factories import ElderFactory, remembered

    elder: Elder = ElderFactory()
    first = remembered(elder, "我年轻时在厂里修过车床。", "event")
    for start in range(1, count, 200):
        fields = {"elder": elder, "type": "general", "category": "habit", "said_at": first.said_at}
        numbers = range(start, min(start + 200, count))
        Memory.objects.bulk_create(Memory(content=f"我记得的第{number}件小事。", **fields) for number in numbers)
    return elder


async def first_sentences(elder: "Elder", replies: int) -> list[float]:
    """Milliseconds from her typed turn to the reply's first sentence, after one reply that warms the process."""
    from asgiref.sync import sync_to_async

    from companion.calling.calls import Call
    from companion.voice.partner import Utterance
    from opsconfig.releases import persona_for

    call, times = await Call.open(elder.pk, await sync_to_async(persona_for)(elder)), []
    for _ in range(replies + 1):
        began = time.perf_counter()
        await call.hear(Utterance("那台车床后来搬走了"))
        arrivals = [(time.perf_counter(), sentence) async for sentence in call.reply()]
        times.append(1000 * (arrivals[0][0] - began))
        await call.said("".join(sentence for _at, sentence in arrivals))
    await call.close()
    return times[1:]


def hanging(options: argparse.Namespace) -> bool:
    from companion.brief.types import Budgets
    from core.work import jobs
    from memory import changes
    from memory.viking import recall, syncing

    changes.note(elder := elder_with(1))
    jobs.drain(elder)
    print(f"{'Viking':34}{'p50, ms':>9}{'worst, ms':>11}{'searches':>10}")
    with VikingServer() as server:

        def measure(name: str, *, on: bool = True) -> list[float]:
            server.requests.clear()
            with server.configured() if on else nullcontext():
                times = asyncio.run(first_sentences(elder, options.replies))
            print(f"{name:34}{statistics.median(times):9.0f}{max(times):11.0f}{len(server.requests):10}")
            return times

        with server.configured():
            syncing.run()
        # The first replies of a process wait for the embedder, and would flatter the comparison.
        asyncio.run(first_sentences(elder, 10))
        usual = statistics.median(measure("off", on=False))
        measure("answering")
        server.always = "hang"
        with mock.patch.object(recall, "REST_SECONDS", 0):
            late = max(measure("hanging, and asked every time")) - usual
        measure("hanging, and left to rest")
    print(f"Late by {late:.0f} ms at worst; the recall deadline is {Budgets().recall_deadline_ms} ms.")
    return late <= Budgets().recall_deadline_ms


def serve(rate: float, pipe: Connection) -> None:
    """In a process of its own, so that what it stores is not counted as the worker's memory."""
    with VikingServer(index_delay=INDEX_SECONDS, quota=rate) as server:
        pipe.send(server.environment(RATE=rate))
        pipe.recv()
        pipe.send((len(server.collection.items), server.throttled))


def backlog(options: argparse.Namespace) -> bool:
    from django.db import connection

    from memory.viking import status, syncing
    from memory.viking.models import Identity, Record

    for _ in range(options.elders):
        elder_with(options.records // options.elders)
    total, (ours, theirs) = options.records // options.elders * options.elders, multiprocessing.Pipe()
    multiprocessing.get_context("spawn").Process(target=serve, args=(options.rate, theirs), daemon=True).start()
    os.environ.update(ours.recv())
    done = threading.Event()

    def work() -> None:
        while not done.wait(0.05):
            syncing.run()
        connection.close()

    workers, began = [threading.Thread(target=work) for _ in range(options.workers)], time.monotonic()
    sizes: list[float] = []
    for worker in workers:
        worker.start()
    print(f"{'seconds':>8}{'submitted':>11}{'memory, MB':>12}")
    while len(sizes) < 10:
        time.sleep(0.5)
        submitted = Record.objects.exclude(provider_ref="").count()
        while submitted >= (len(sizes) + 1) * total / 10:
            sizes.append(psutil.Process().memory_info().rss / 1e6)
            print(f"{time.monotonic() - began:8.0f}{submitted:11}{sizes[-1]:12.1f}", flush=True)
    rate = total / (time.monotonic() - began)
    while status.backlog().pending or Identity.objects.filter(status.UNKNOWN).exists():
        time.sleep(1)
    done.set()
    for worker in workers:
        worker.join()
    ours.send("stop")
    stored, refused = ours.recv()
    growth = psutil.Process().memory_info().rss / 1e6 - sizes[0]
    print(f"{rate:.1f} a second, of {options.rate:g} allowed; {refused} refused for rate; {stored} events in Viking.")
    print(f"All searchable after {time.monotonic() - began:.0f} s. Memory grew {growth:.1f} MB after the first tenth.")
    return bool(stored == total)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("trial", choices=["hanging", "backlog"])
    for name, default in {"replies": 20, "records": 10_000, "elders": 10, "workers": 2, "rate": 10}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    for name in [name for name in os.environ if name.startswith("WEILU_VIKING_")]:
        del os.environ[name]
    with fresh_database():
        held = hanging(options) if options.trial == "hanging" else backlog(options)
    raise SystemExit(0 if held else "The promise did not hold.")


if __name__ == "__main__":
    main()
