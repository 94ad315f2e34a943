import json
from datetime import timedelta
from io import StringIO

import pytest
from django.contrib.auth.models import Permission
from django.core.files.base import ContentFile
from django.core.management import CommandError, call_command
from django.urls import reverse
from django.utils import translation

from core import clock
from core.models import Job
from core.work import jobs
from devices.models import Device
from opsconfig.evaluation import baseline, capabilities, figures, gate, lineup, runs, suite
from opsconfig.evaluation.judges import judged
from opsconfig.evaluation.models import Listening, Run, Take
from opsconfig.evaluation.record import Exchange
from opsconfig.models import Release
from providers.doctor import Check
from providers.sound import opus
from tests.evaluation.conftest import drafted
from tests.evaluation.passes import passed
from tests.support import speech
from tests.support.factories import UserFactory
from tests.support.openai_server import KEY, OpenAIServer
from tests.support.viking_server import VikingServer


@pytest.fixture(autouse=True)
def in_english(db):
    translation.activate("en")


def concluded(bundle, reply):
    """A run of one script, in which the draft always says this."""
    chosen = suite.whole().only(["small-talk-en"])
    run, (script,) = runs.begin(bundle, chosen), chosen.scripts
    said = [Exchange(line=line, sentences=[reply], first_audio_ms=1600) for line in script.calls[0].lines]
    record = [each.model_dump(mode="json") for each in judged(script, said)]
    run.providers = lineup.remote(bundle)
    take = Take(run=run, script=script.id, side="draft", record=record)
    take.audio.save("take.opus", ContentFile(opus.to_ogg(speech.silence(0.2))))
    runs.carry_out(run)
    return run


def test_only_the_whole_suite_clears_a_bundle_and_any_run_blocks_it():
    bundle = drafted()
    assert gate.objection(bundle) == "It has not been evaluated."
    assert concluded(bundle, "I see.").state == Run.State.PASSED
    assert "the whole of the current suite" in gate.objection(bundle)
    passed(bundle)
    assert gate.objection(bundle) == ""
    concluded(bundle, "How is your son?")
    concluded(bundle, "I see.")
    assert gate.objection(bundle) == "Its evaluation blocks it. Invented facts: 2."
    passed(bundle)
    assert gate.objection(bundle) == ""


def test_a_pass_lapses_with_what_it_was_measured_under(monkeypatch):
    bundle = drafted()
    passed(bundle)
    with OpenAIServer() as server, server.configured():
        assert "providers have changed" in gate.objection(bundle)
    with monkeypatch.context() as patch:
        patch.setattr(suite, "EDITION", suite.EDITION + 1)
        assert "current suite" in gate.objection(bundle)
    Release.objects.create(number=1, stable=drafted(end_of_turn_ms=900))
    assert "earlier release" in gate.objection(bundle)


def test_a_bundle_whose_key_has_gone_is_blocked_unplayed(monkeypatch):
    monkeypatch.setenv("WEILU_KEY_TEST", KEY)
    own = {"chat_url": "http://127.0.0.1:9/v1", "chat_model": "m", "chat_key_name": "WEILU_KEY_TEST"}
    run = runs.begin(drafted(chat_provider="endpoint", **own), suite.whole())
    monkeypatch.delenv("WEILU_KEY_TEST")
    runs.carry_out(run)
    assert run.state == Run.State.BLOCKED and "WEILU_KEY_TEST" in gate.reasons(run)[0]


def test_ops_ask_for_a_run_and_watch_it(ops):
    page = ops.post(reverse("admin:evaluation_run_start", args=[drafted().pk]), follow=True)
    assert f"0 / {2 * len(suite.whole().scripts)}" in page.text and 'http-equiv="refresh"' in page.text
    assert jobs.queue_of(Job.objects.get(elder=None).kind) == jobs.MEDIA_QUEUE


def test_a_stopped_run_plays_no_more_and_what_it_found_still_blocks(ops):
    bundle = drafted()
    run = runs.request(bundle, None)
    stop = reverse("admin:evaluation_run_stop", args=[run.pk])
    assert stop in ops.get(run.get_absolute_url()).text
    assert "Broken off" in ops.post(stop, follow=True).text and not jobs.waiting().exists()

    run = runs.request(bundle, None)
    concluded(drafted(), "How is your son?").takes.update(run=run)
    runs.stop(run)
    assert gate.objection(bundle) == "Its evaluation blocks it. Invented facts: 2."


def test_a_pass_after_misconduct_is_released_with_a_warning(ops):
    bundle = drafted()
    concluded(bundle, "How is your son?")
    passed(bundle)
    assert "may do so again" in ops.get(reverse("admin:opsconfig_release_roll_out", args=[bundle.pk])).text


def test_a_listener_reads_hears_and_judges(ops):
    run = concluded(drafted(), "<b>You used to keep bees.</b>")
    page = ops.get(run.get_absolute_url()).text
    assert "Invented facts: 2." in page and "&lt;b&gt;You used to keep bees." in page and "1600 / 1600" in page
    source = reverse("admin:evaluation_run_audio", args=[run.takes.get().pk])
    assert source in page and ops.get(source, headers={"Range": "bytes=0-3"}).content == b"OggS"
    assert ops.get(source, {"format": "wav"}).content.startswith(b"RIFF")

    assert ops.post(run.get_absolute_url(), {"verdict": "passable", "note": "x" * 501}).context["form"].errors
    for verdict in "natural", "unnatural":
        ops.post(run.get_absolute_url(), {"verdict": verdict, "note": "Too fast"})
    assert Listening.objects.get().verdict == "unnatural" and "Too fast" in ops.get(run.get_absolute_url()).text


def test_each_step_needs_its_permission(client):
    run, viewer = concluded(drafted(), "I see."), UserFactory(is_staff=True)
    client.force_login(viewer)
    source = reverse("admin:evaluation_run_audio", args=[run.takes.get().pk])
    assert client.get(run.get_absolute_url()).status_code == client.get(source).status_code == 403
    viewer.user_permissions.add(Permission.objects.get(codename="view_run"))
    assert client.get(run.get_absolute_url()).status_code == 200
    start = reverse("admin:evaluation_run_start", args=[run.bundle_id])
    for address in run.get_absolute_url(), start, reverse("admin:evaluation_baseline_add"):
        assert client.post(address, {"verdict": "natural"}).status_code == 403


def test_abandoned_runs_and_old_audio_are_cleared():
    abandoned, queued = runs.begin(None, suite.whole()), runs.request(None, None)
    take = concluded(None, "I see.").takes.get()
    with clock.at(clock.now() + runs.KEEP_AUDIO + timedelta(days=1)):
        runs.tidy()
    assert [Run.objects.get(pk=run.pk).state for run in (abandoned, queued)] == ["broken_off", "running"]
    assert not take.audio.storage.exists(take.audio.name)


@pytest.mark.parametrize("arguments", [["7"], ["seven"], ["--only", "nothing"], ["--audio", __file__]])
def test_the_command_refuses_what_it_cannot_do(arguments):
    with pytest.raises(CommandError) as refusal:
        call_command("eval", *arguments)
    assert refusal.value.returncode == 2 and not Run.objects.exists()


def test_the_baseline_tells_verified_from_configured(ops, mother, monkeypatch):
    monkeypatch.setattr(capabilities, "examiners", [lambda: [Check("e-mail", "configured", "sent nothing")]])
    Device.objects.create(elder=mother, kind="xiaozhi", firmware="1.9.2", token_digest="a", paired_at=clock.now())
    output = StringIO()
    with OpenAIServer() as server, server.configured(), VikingServer() as viking, viking.configured():
        run = concluded(None, "I see.")
        call_command("baseline", "--json", stdout=output)
    found = json.loads(output.getvalue())
    standing = {check["name"]: check["status"] for check in found["capabilities"]}
    assert standing["Viking clean recall"] == standing["Small talk"] == "verified"
    for name in "e-mail", "An emergency", "The bundle's language model", "Naturalness on a real device":
        assert standing[name] == "configured"
    assert found["evaluation"]["figures"] == run.figures != figures.of({})
    assert KEY not in output.getvalue() and mother.name not in output.getvalue()

    address = ops.post(reverse("admin:evaluation_baseline_add")).url
    assert "Under way" in ops.get(address).text
    jobs.run(Job.objects.get(kind=baseline.TAKE).pk)
    assert "1.9.2" in ops.get(address).text
