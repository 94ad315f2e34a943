"""The emergency check per turn, and the time from her words to a webhook behind 1,000 extraction jobs.

python -m benchmarks.safety [--utterances FILE] [--alerts N] [--jobs N]

FILE has an id and an utterance on each line. With it, only alerts per 1,000 utterances are counted.
"""

import os
import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack
from itertools import groupby
from pathlib import Path
from queue import Empty
from typing import TYPE_CHECKING
from uuid import uuid4

from benchmarks.rig.database import fresh_database
from benchmarks.rig.figures import load_average, milliseconds, options_parser
from benchmarks.rig.receiver import receiving
from companion.safety.detection import detector, training
from providers import recent, registry

if TYPE_CHECKING:
    from core.models import Elder

SPEAKER_PREFIX = 16
"""Ids that share this many characters are one speaker's side of one chat."""
EMERGENCY = "我在卫生间滑倒了，起不来。"
TURNS = 300
PATIENCE_SECONDS = 45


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
    """The embedder has a thread of its own, so CPU time is the whole process's."""
    examples = training.examples()
    for name, turns in (
        ("everyday talk", [example.text for example in training.examples(training.EVERYDAY)]),
        ("look-alikes", [example.text for example in examples if example.label == "none"]),
        ("emergencies", [example.text for example in examples if example.label != "none"]),
    ):
        waits, costs = [], []
        for text in turns[:: max(1, len(turns) // TURNS)]:
            recent.empty_all()
            began, spent = time.perf_counter(), time.process_time()
            detector.detect(text, by_meaning=True)
            waits.append(time.perf_counter() - began)
            costs.append(time.process_time() - spent)
        print(f"the check on {name}, ms at p50, p95 and p99:", *milliseconds(waits, 50, 95, 99), end="; ")
        print("of CPU:", *milliseconds(costs, 50, 95, 99))


def enrol(webhook: str) -> "Elder":
    from core.access import Purpose, access_elder
    from core.models import Access, Consent, Elder, Family, Organisation, Role, User
    from core.notifications import contacts, details
    from core.people import accounts

    daughter = User.objects.create_user(f"{uuid4()}@example.org")
    accounts.create_organisation(daughter, name="Benchmark", kind=Organisation.Kind.HOUSEHOLD)
    membership = daughter.memberships.get()
    family = Family.objects.create(organisation=membership.organisation)
    elder = Elder.objects.create(organisation=membership.organisation, family=family, name="Benchmark")
    Access.objects.create(membership=membership, elder=elder, role=Role.OWNER)
    Consent.objects.bulk_create(Consent(elder=elder, kind=kind, basis="own") for kind in Consent.Kind.values)
    scope, form = access_elder(daughter, elder.pk, Purpose.MANAGE), details.Webhook({"url": webhook})
    if not form.is_valid():
        raise SystemExit(form.errors.as_text())
    contacts.add_channel(scope, contacts.add(scope, name="小敏").pk, "webhook", form)
    return elder


def queue_extractions(elder: "Elder", count: int) -> None:
    from django.db import transaction

    from companion.calling import intake
    from core.access import COMPANION, Purpose, access_elder
    from core.models import SourceKind, Speaker
    from core.sources import conversations
    from core.work import jobs

    with transaction.atomic():
        scope = access_elder(COMPANION, elder.pk, Purpose.CONVERSE, lock=True)
        for number in range(count):
            conversation = conversations.begin(scope, SourceKind.CALL)
            intake.save_turn(conversation, Speaker.ELDER, f"我每天早上走{number}步。")
            conversations.end(conversation.pk)
            jobs.enqueue(intake.EXTRACT, elder, conversation.pk)


def time_delivery(alerts: int, backlog: int) -> None:
    from asgiref.sync import async_to_sync

    from companion.calling import intake
    from companion.calling.calls import Call
    from companion.voice.partner import Utterance
    from core.notifications import courier
    from core.work import jobs
    from opsconfig.releases import persona_for

    times: list[float | None] = []
    commands = (["django", "courier"], ["celery", "-A", "config.celery", "--quiet", "worker", "--concurrency=1"])
    with receiving() as (webhook, arrivals), ExitStack() as workers:
        elder = enrol(webhook)
        queue_extractions(enrol(webhook), backlog)
        for command in commands:
            worker = workers.enter_context(subprocess.Popen([sys.executable, "-m", *command]))
            workers.callback(worker.terminate)
        extractions = jobs.waiting().filter(kind=intake.EXTRACT)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not courier.is_running() or extractions.count() >= backlog > 0:
            if time.monotonic() > deadline:
                raise SystemExit("The courier or the worker did not start.")
            time.sleep(0.1)
        while len(times) < alerts and None not in times:
            call = async_to_sync(Call.open)(elder.pk, persona_for(elder))
            began = time.monotonic()
            async_to_sync(call.hear)(Utterance(EMERGENCY))
            try:
                times.append(arrivals.get(timeout=PATIENCE_SECONDS) - began)
            except Empty:
                times.append(None)
        print("from her words to the webhook, ms at p50 and at worst:", *milliseconds(times, 50, 100))
        print(f"extraction jobs still waiting: {extractions.count()}")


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
    os.environ.update(WEILU_ALERT_PRIVATE_NETWORKS="127.0.0.1", WEILU_DB_POOL="0")
    with fresh_database():
        time_delivery(options.alerts, options.jobs)
    print(f"load average: {load_average()}")


if __name__ == "__main__":
    main()
