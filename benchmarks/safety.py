"""The emergency check per turn, and the time from her words to a webhook behind 1,000 extraction jobs.

python -m benchmarks.safety [--utterances FILE] [--alerts N] [--jobs N]

FILE has an id and an utterance on each line. With it, only alerts per 1,000 utterances are counted.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from itertools import groupby
from pathlib import Path

from benchmarks.rig.figures import load_average, milliseconds, options_parser
from companion.safety.detection import detector, reading, training
from config.cli import backend
from config.embedded.lease import leased, wanted_services
from providers import registry

SPEAKER_PREFIX = 16
"""Ids that share this many characters are one speaker's side of one chat."""
EMERGENCY = "我在卫生间滑倒了，起不来。"


def count_alerts(path: Path) -> None:
    rows = sorted(line.split(maxsplit=1) for line in path.read_text("utf-8").splitlines() if " " in line.strip())
    counts = Counter[bool]()
    for _speaker, lines in groupby(rows, key=lambda row: row[0][:SPEAKER_PREFIX]):
        earlier: list[str] = []
        for _id, text in lines:
            counts.update(finding.is_clear for finding in detector.detect(text, earlier, by_meaning=True)[:1])
            earlier.append(text)
    for name, is_clear in (("alerts", True), ("gentle questions", False)):
        print(f"{name}: {counts[is_clear]} in {len(rows)}, or {1000 * counts[is_clear] / len(rows):.2f} in 1,000")


def time_check() -> None:
    turns = [example.text for example in training.examples()]
    for name, by_meaning in (("with the embedder", True), ("without it", False)):
        times = []
        for text in turns:
            reading.read.cache_clear()
            began = time.perf_counter()
            detector.detect(text, by_meaning=by_meaning)
            times.append(time.perf_counter() - began)
        print(f"the check {name}, ms at p50, p95 and p99:", *milliseconds(times, 50, 95, 99))


def time_delivery(alerts: int, backlog: int) -> None:
    from asgiref.sync import async_to_sync

    from companion import intake
    from companion.calls import Call
    from companion.voice.partner import Utterance
    from core import jobs
    from core.access import Purpose, access_elder
    from core.notifications import contacts, courier, details
    from opsconfig.releases import persona_for
    from tests.support.factories import ElderFactory, caregiver, talk
    from tests.support.receiver import Receiver

    elder, talker, times = ElderFactory(), ElderFactory(), []
    for number in range(backlog):
        jobs.enqueue(intake.EXTRACT, talker, talk(talker, f"我每天早上走{number}步。").pk)
    commands = (["django", "courier"], ["celery", "-A", "config.celery", "--quiet", "worker", "--concurrency=1"])
    workers = [subprocess.Popen([sys.executable, "-m", *command]) for command in commands]
    try:
        with Receiver() as receiver:
            scope, form = (
                access_elder(caregiver(elder), elder.pk, Purpose.MANAGE),
                details.Webhook({"url": receiver.url}),
            )
            assert form.is_valid()
            contacts.add_channel(scope, contacts.add(scope, name="小敏").pk, "webhook", form)
            while not courier.is_running():
                time.sleep(0.1)
            for _ in range(alerts):
                call = async_to_sync(Call.open)(elder.pk, persona_for(elder))
                receiver.arrived.clear()
                began = time.monotonic()
                async_to_sync(call.hear)(Utterance(EMERGENCY))
                times.append(receiver.requests[-1].at - began if receiver.arrived.wait(30) else None)
        print("from her words to the webhook, ms at p50 and at worst:", *milliseconds(times, 50, 100))
        print(f"extraction jobs still waiting: {jobs.waiting().count()}")
    finally:
        for worker in workers:
            worker.terminate()
            worker.wait()


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--utterances", type=Path, metavar="FILE")
    parser.add_argument("--alerts", type=int, default=20, metavar="N")
    parser.add_argument("--jobs", type=int, default=1000, metavar="N")
    options = parser.parse_args()
    detector.warm()
    registry.local_embedder().embed(["warm"])
    if options.utterances:
        count_alerts(options.utterances)
        return
    time_check()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(WEILU_HOME=home, DJANGO_SETTINGS_MODULE="config.settings", DATABASE_URL="", REDIS_URL="")
        os.environ.update(WEILU_ALERT_PRIVATE_NETWORKS="127.0.0.1", WEILU_DB_POOL="0")
        with leased(*wanted_services()):
            backend.load_django()
            backend.migrate()
            time_delivery(options.alerts, options.jobs)
            backend.disconnect()
    print(f"load average: {load_average()}")


if __name__ == "__main__":
    main()
