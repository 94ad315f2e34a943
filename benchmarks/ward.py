"""How long the ward screen takes, from request to finished page, as the ward grows.

python -m benchmarks.ward
"""

import time
from datetime import timedelta
from typing import TYPE_CHECKING
from uuid import uuid4

from benchmarks.rig.database import fresh_database
from benchmarks.rig.figures import Table, milliseconds, percentile

if TYPE_CHECKING:
    from core.models import Ward

RESIDENTS = (30, 300)
CALLS_EACH = 100
SAMPLES = 60


def admit(ward: "Ward", number: int) -> None:
    """One in twenty has an open alert, one in ten no consent, and one in three has fallen silent."""
    from companion.safety.models import Alert
    from core import clock
    from core.models import Consent, Conversation, Elder, Family, SourceKind
    from core.notifications.models import Notice
    from devices.models import Device

    home, now = ward.organisation, clock.now()
    family = Family.objects.create(organisation=home)
    elder = Elder.objects.create(organisation=home, family=family, ward=ward, name=f"长辈{number}")
    if number % 10:
        Consent.objects.bulk_create(Consent(elder=elder, kind=kind, basis="own") for kind in Consent.Kind.values)
    days = (now - timedelta(days=(0 if number % 3 else 5) + ago) for ago in range(CALLS_EACH))
    Conversation.objects.bulk_create(
        Conversation(elder=elder, kind=SourceKind.CALL, created_at=day, last_turn_at=day, ended_at=day) for day in days
    )
    Device.objects.create(elder=elder, token_digest=uuid4().hex, last_seen_at=now - timedelta(hours=number % 30))
    if number % 20 == 0:
        notice = Notice.objects.create(elder=elder, event="alert")
        Alert.objects.create(elder=elder, notice=notice, kind=Alert.Kind.FALL, episode=uuid4(), last_at=now)


def measure() -> None:
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext
    from django.urls import reverse

    from core.models import Organisation, User
    from core.people import accounts, wards

    table, first = Table("residents", "p50, ms", "p95, ms", "to first", "queries"), 0.0
    for residents in RESIDENTS:
        nurse = User.objects.create_user(f"{residents}@example.org")
        accounts.create_organisation(nurse, name="Benchmark", kind=Organisation.Kind.CARE_HOME)
        ward = wards.create(nurse.memberships.get(), "Benchmark")
        for number in range(residents):
            admit(ward, number)
        wards.grant_accesses(ward)
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")
        browser, screen = Client(HTTP_HOST="localhost"), reverse("ward", args=[ward.organisation_id, ward.pk])
        browser.force_login(nurse)
        with CaptureQueriesContext(connection) as queries:
            if browser.get(screen).text.count('class="resident') != residents:
                raise SystemExit("The screen does not show every resident.")
            count = len(queries)
        times = []
        for _ in range(SAMPLES):
            began = time.perf_counter()
            browser.get(screen)
            times.append(time.perf_counter() - began)
        first = first or percentile(times, 95)
        table.row(residents, *milliseconds(times, 50, 95), f"{percentile(times, 95) / first:.1f}x", count)


if __name__ == "__main__":
    with fresh_database():
        measure()
