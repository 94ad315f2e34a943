"""Dead letters, each conversation's statuses, the dashboard and the metrics."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from prometheus_client.parser import text_string_to_metric_families

from companion.calling import intake
from companion.models import ExtractionRun
from core import clock
from core.models import Job, Speaker
from core.sources import conversations
from core.usage import meter
from core.usage.meter import Metric
from core.work import jobs, tracing
from memory.viking import status
from providers.ports import Unavailable, Unreadable
from tests.admin.test_operations import staff_who_may
from tests.portal.family import paired
from tests.support.factories import ElderFactory, companion_scope, talk

LETTERS = "/admin/console/deadletter/"


@pytest.fixture(autouse=True)
def nothing_counted_yet():
    meter.take()
    with tracing.afresh(tracing.Ids()):
        yield


def died(elder, error, kind="test", target_id=None):
    def fail(job):
        raise error

    job = Job.objects.create(kind=kind, elder=elder, target_id=target_id, attempts=jobs.MAX_ATTEMPTS - 1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(jobs.handlers, kind, fail)
        jobs.run(job.pk)
    return job.pk


def extracted(call):
    call.refresh_from_db()
    ExtractionRun.objects.create(conversation=call, generation=call.generation, format_version=1, engine="builtin")


def listed(ops, page, **query):
    return list(ops.get(page, query).context["cl"].result_list)


def test_dead_letters_are_classed_retried_and_closed(ops, mother):
    unread, read = talk(mother, "我修过车床"), talk(mother, "我养过蚕")
    expected = {
        died(mother, Unavailable("timed out"), intake.EXTRACT, unread.pk): "transient",
        died(mother, Unreadable("cut short"), intake.EXTRACT, unread.pk): "real",
        died(mother, KeyError(), intake.EXTRACT, read.pk): "stale",
        died(mother, KeyError(), intake.EXTRACT, mother.pk): "stale",
        died(mother, TimeoutError()): "stale",
        died(ElderFactory(), KeyError()): "real",
        died(None, TimeoutError(), target_id=mother.pk): "transient",
    }
    extracted(read)
    Job.objects.create(kind="test", elder=mother, state="done")
    assert {letter.pk: letter.fault for letter in listed(ops, LETTERS)} == expected
    assert len(listed(ops, LETTERS, fault="real")) == 2

    ops.post(LETTERS, {"action": "close", "_selected_action": list(expected)})
    left = {letter.pk for letter in listed(ops, LETTERS)}
    assert left == {job for job, fault in expected.items() if fault != "stale"}
    ops.post(LETTERS, {"action": "retry", "_selected_action": list(expected)})
    assert {job.pk for job in jobs.due()} == left


def test_extraction_and_sync_are_two_statuses(ops, mother, monkeypatch):
    failed, done, waiting = (talk(mother, "我修过车床") for _ in range(3))
    died(mother, KeyError(), intake.EXTRACT, failed.pk)
    extracted(done)
    jobs.enqueue(intake.EXTRACT, mother, waiting.pk)
    monkeypatch.setattr(status, "of_conversations", lambda ids: {failed.pk: "searchable", done.pk: "submitted"})
    response = ops.get("/admin/core/conversation/")
    page, rows = response.context["cl"].model_admin, response.context["cl"].result_list
    assert {row.pk: (row.progress, "good" in page.sync(row)) for row in rows} == {
        failed.pk: ("failed", True),
        done.pk: ("done", False),
        waiting.pk: ("waiting", False),
    }
    assert listed(ops, "/admin/core/conversation/", extraction="failed") == [failed]


def a_call(elder, first_audio_ms):
    call = conversations.begin(companion_scope(elder), "call")
    conversations.add_turn(call, Speaker.COMPANION, "您说。", timings={"first_audio_ms": first_audio_ms, "prepared": 1})


def test_the_dashboard_draws_what_happened_and_reads_no_turn(ops, client, mother):
    for milliseconds in range(100, 2100, 100):
        a_call(mother, milliseconds)
    with clock.at(clock.now() - timedelta(days=3)):
        a_call(mother, 9000)
        meter.count(Metric.PROVIDER_ERRORS, "llm rate_limit")
    a_call(ElderFactory(organisation__throwaway=True), 50_000)
    Job.objects.create(kind="book.build", elder=mother, run_after=clock.now() - timedelta(minutes=20))
    meter.save()

    with CaptureQueriesContext(connection) as queries:
        day = ops.get("/admin/dashboard/?range=nonsense")
    assert not [query for query in queries if '"core_turn"' in query["sql"]]
    assert [layer.note for layer in day.context["calls"].layers] == ["20"]
    assert [(str(bar.label), bar.cells) for bar in day.context["stages"]] == [("First audio", ("1 s", "1.92 s"))]
    assert [age for _queue, _waiting, age in day.context["queues"]] == ["–", "20 min", "–"]
    assert day.context["errors"] is None and day.text.count('<svg class="chart"') == 2

    week = ops.get("/admin/dashboard/?range=week")
    assert [layer.note for layer in week.context["calls"].layers] == ["21"]
    assert "Language model · Rate limit" in week.text
    assert staff_who_may(client, "view_job").get("/admin/dashboard/").status_code == 403


def test_metrics_need_the_token_and_add_up_every_process(client, settings, mother):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.METRICS_TOKEN = "s3cret"
    for offered in "", "Bearer wrong", "Basic s3cret", "Bearer é":
        assert client.get("/metrics", headers={"Authorization": offered}).status_code == 401
    for milliseconds in 400, 1200:
        a_call(mother, milliseconds)
        meter.save()
    died(mother, KeyError())
    meter.save()

    text = client.get("/metrics", headers={"Authorization": "Bearer s3cret"}).text
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    found = {(sample.name, *sorted(sample.labels.values())): sample.value for sample in samples}
    assert found["weilu_conversations_total", "call"] == 2
    assert [found["weilu_latency_seconds_bucket", bound, "first_audio"] for bound in ("0.3", "0.4", "+Inf")] == [
        0,
        1,
        2,
    ]
    assert found["weilu_latency_seconds_sum", "first_audio"] == 1.6
    assert found["weilu_jobs_total", "failed", "test"] == found["weilu_dead_letters", "real"] == 1
    assert str(mother.pk) not in text


def test_the_fleet_shows_who_is_silent(ops, mother):
    fresh, silent = paired(mother), paired(mother)
    for device, days in (fresh, 0), (silent, 9):
        device.last_seen_at, device.firmware = clock.now() - timedelta(days=days), f"1.{days}.0"
        device.save()
    page = "/admin/devices/device/"
    assert listed(ops, page) == [fresh, silent]
    assert listed(ops, page, seen="silent") == listed(ops, page, firmware="1.9.0") == [silent]
    trial = ops.post(page, {"action": "try_bundle", "_selected_action": [fresh.pk]})
    assert trial.url.endswith(f"?device={fresh.pk}") and ops.get(trial.url).status_code == 200


def test_crisis_numbers_show_what_is_spoken_and_take_only_numbers(ops):
    page = "/admin/safety/crisisnumbers/"
    assert "12356" in ops.get(page).text
    assert list(ops.post(f"{page}add/", {"region": "CN", "crisis": "{ask}"}).context["errors"])
    ops.post(f"{page}add/", {"region": "CN", "crisis": "４００-１６１"})
    listing = ops.get(page).text
    assert ">400-161</mark>" in listing and "12356" not in listing and "1925" in listing
