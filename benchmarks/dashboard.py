"""How long the admin's index, the dashboard and the metrics take in a large service that has had a bad month.

python -m benchmarks.dashboard [--elders 10000]

Each elder is an organisation of her own, with a device and three models' usage in each of three months. Every running
total is filled for 30 days, and 2,000 jobs are dead and 2,000 waiting. No turns are loaded, since these pages read
none; benchmarks.size.pages opens them beside five million. Target: 200 ms at p95.
"""

import random
import time
from datetime import timedelta
from decimal import Decimal
from uuid import uuid4

from benchmarks.rig.database import fresh_database
from benchmarks.rig.figures import Table, milliseconds, options_parser

PAGES = ("/admin/", "/admin/dashboard/", "/admin/dashboard/?range=month", "/admin/console/deadletter/", "/metrics")
USUAL_MS = {"wait": 1200, "recognition": 300, "commit": 15, "recall": 40, "first_sentence": 500, "first_audio": 900}
MODELS = {"llm": "chat-large", "embedding": "embed-small", "stt": "hear-fast"}
SAMPLES = 20


def fill_service(size: int, chance: random.Random) -> None:
    from core import clock
    from core.models import Conversation, Elder, Family, Job, Organisation
    from core.usage import quotas
    from core.usage.models import Price, Quota, Spending
    from devices.models import Device

    now = clock.now()
    homes = Organisation.objects.bulk_create(Organisation(name=f"第 {number} 家") for number in range(size))
    families = Family.objects.bulk_create(Family(organisation=home) for home in homes)
    elders = Elder.objects.bulk_create(Elder(organisation=f.organisation, family=f, name="长辈") for f in families)
    seen = (now - timedelta(hours=chance.expovariate(1 / 40)) for _ in elders)
    Device.objects.bulk_create(
        Device(elder=elder, token_digest=uuid4().hex, firmware="1.8.2", last_seen_at=next(seen)) for elder in elders
    )
    calls = Conversation.objects.bulk_create(
        Conversation(elder=elder, kind="call", last_turn_at=now, ended_at=now, generation=9) for elder in elders
    )
    for state, error, share in ("done", "", 1), ("dead", "Unavailable: timed out", 5), ("waiting", "", 5):
        Job.objects.bulk_create(
            Job(
                kind="conversation.extract",
                elder=call.elder,
                target_id=call.pk,
                state=state,
                error=error,
                transient=True,
            )
            for call in calls[::share]
        )
    for back in range(3):
        month = quotas.month_of(now.replace(day=15) - timedelta(days=30 * back))
        Spending.objects.bulk_create(
            Spending(organisation=home, month=month, service=service, model=model, input_tokens=used, tokens=used)
            for home in homes
            for service, model in MODELS.items()
            if (used := int(chance.expovariate(1 / 500_000)))
        )
    Price.objects.create(model=MODELS["llm"], input_tokens=Decimal("0.8"))
    Quota.objects.create(tokens=5_000_000)
    quotas.apply_prices()


def fill_totals(chance: random.Random) -> None:
    from core import clock
    from core.usage import meter
    from core.work import jobs
    from opsconfig.console.vocabulary import GATE_REASONS, REASONS

    meter.SAVE_AFTER_SECONDS, metric = None, meter.Metric
    for hours in (*range(24), *range(24, 30 * 24, 6)):
        with clock.at(clock.now() - timedelta(hours=hours)):
            meter.count(metric.CONVERSATIONS, "call", chance.randint(100, 600))
            meter.count(metric.CONVERSATIONS, "import", chance.randint(0, 30))
            for _ in range(60):
                meter.observe_turn(
                    {f"{stage}_ms": int(ms * chance.lognormvariate(0, 0.5)) for stage, ms in USUAL_MS.items()}
                )
                meter.observe(metric.JOB_WAIT, chance.choice(jobs.QUEUES), chance.lognormvariate(7, 1.5))
                item = chance.choice(("memory", "sentence", "title"))
                meter.count(metric.GATE_REJECTIONS, f"{item} {chance.choice(list(GATE_REASONS))}")
            for service in MODELS:
                meter.count(metric.TOKENS, service, chance.randint(10**5, 10**7))
                meter.count(metric.PROVIDER_ERRORS, f"{service} {chance.choice(list(REASONS))}", chance.randint(0, 9))
    meter.save()


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--elders", type=int, default=10_000)
    size, chance = parser.parse_args().elders, random.Random(1)
    with fresh_database():
        from django.conf import settings
        from django.db import connection
        from django.test import Client

        from core.models import User

        fill_totals(chance)
        fill_service(size, chance)
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")
        settings.METRICS_TOKEN = uuid4().hex
        client = Client(headers={"Host": "localhost", "Authorization": f"Bearer {settings.METRICS_TOKEN}"})
        client.force_login(User.objects.create_superuser("ops@example.org"))
        table = Table("page".ljust(32), "p50", "p95")
        for page in PAGES:
            seconds = []
            for _ in range(1 + SAMPLES):
                began = time.perf_counter()
                if client.get(page).status_code != 200:
                    raise SystemExit(f"{page} did not open")
                seconds.append(time.perf_counter() - began)
            table.row(page, *milliseconds(seconds[1:], 50, 95))


if __name__ == "__main__":
    main()
