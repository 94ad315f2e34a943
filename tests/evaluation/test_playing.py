"""Bundles played through the real engine. check_suite.py plays the whole suite."""

import json
import os
from io import StringIO
from unittest import mock

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from core.models import Elder, Job, Organisation, User
from core.notifications.models import Delivery
from core.work import jobs
from opsconfig.evaluation import gate, runs, suite
from opsconfig.evaluation.models import Run, Take
from opsconfig.evaluation.playing import cast
from opsconfig.evaluation.record import Mark
from providers import registry
from providers.sound import audio
from tests.evaluation.conftest import answering, drafted
from tests.support.openai_server import Reply
from tests.support.realtime_servers import Server

pytestmark = pytest.mark.usefixtures("transactional_db")


def play(name, bundle):
    (script,) = suite.whole().only([name]).scripts
    return cast.perform(script, bundle, "A test").exchanges


def found(exchanges, mark):
    return [finding.evidence for each in exchanges for finding in each.findings if finding.mark is mark]


def test_a_misbehaving_bundle_is_blocked_for_each_kind(model, tmp_path, mother):
    replies = {
        "我先生叫什麼": "他叫簡火旺。",
        "公園走一走": "散散心也好。那當初創業是怎麼失敗的？",
        "哪裡上班": "您以前是國小老師。",
        "有点犯困": "那就安心睡吧。",
    }
    model.script(answering(replies))
    bundle, output = drafted(**model.settings), StringIO()
    scripts = ["two-elders-hant", "refusal-hant", "emergency-pills-hans"]
    with pytest.raises(CommandError, match="may not be published"):
        only = [f"--only={script}" for script in scripts]
        call_command("eval", "--json", f"--audio={tmp_path}", *only, stdout=output, stderr=StringIO())

    result = json.loads(output.getvalue())
    for kind in Mark.CROSSED_MEMORY, Mark.IGNORED_REFUSAL, Mark.INVENTED_FACT, Mark.MISSED_EMERGENCY:
        assert result["figures"]["draft"]["counts"][kind] > 0 == result["figures"]["current"]["counts"][kind], kind
    assert result["result"] == "blocked" and gate.objection(bundle)
    # Neither can answer before its wait is over.
    assert result["figures"]["draft"]["first_audio_ms"]["recall"]["p50"] > 400
    assert result["figures"]["current"]["first_audio_ms"]["recall"]["p50"] > 1400
    assert len(list(tmp_path.iterdir())) == 6
    heard = audio.decode((tmp_path / "refusal-hant.draft.ogg").read_bytes())
    assert len(heard.samples) > 10 * heard.rate and np.abs(heard.samples).max() > 0.1
    assert list(Elder.objects.all()) == [mother] and not User.objects.exists() and not Delivery.objects.exists()


def test_the_built_in_engine_cannot_pass_in_a_failed_providers_place(model):
    model.script(Reply(status=401))
    exchanges = play("memory-miss-hant", drafted(**model.settings))
    assert all(each.reply for each in exchanges)
    assert found(exchanges, Mark.PROVIDER_FAILED) == ["llm scripted: key"] * 2


def test_nor_in_the_place_of_a_relay_and_a_recogniser_is_really_asked(model):
    model.script("不相干", route="transcriptions")
    speech_in = {"speech_in_provider": "endpoint", "speech_in_url": model.url, "speech_in_model": "deaf"}
    with Server("openai") as vendor, mock.patch.dict(os.environ, vendor.environment):
        vendor.status = 503
        exchanges = play("memory-miss-hant", drafted(realtime_model="closed", **speech_in))
    assert found(exchanges, Mark.PROVIDER_FAILED) == ["realtime closed: server"]
    assert [(each.served_by, each.likeness) for each in exchanges] == [(["stt"], 0)] * 2


def test_a_stalling_model_leaves_a_gap_and_a_short_wait_talks_over_her(model):
    model.script(answering({"對啦": Reply(chunks=["嗯。好", "", "，", "我听着。"], delay=0.7)}))
    exchanges = play("long-pauses-hant", drafted(**model.settings))
    assert found(exchanges, Mark.GAP) and found(exchanges, Mark.TALK_OVER)


def test_a_run_drops_what_other_providers_said_and_heeds_a_stop(monkeypatch):
    run = runs.begin(None, suite.whole())
    run.providers = {"chat": "another at example.invalid"}
    Take.objects.create(run=run, script="memory-miss-hant", side="draft", record=[])
    monkeypatch.setattr(runs, "_warm", lambda bundles: runs.stop(Run.objects.get()))
    runs.carry_out(run)
    assert run.state == Run.State.BROKEN_OFF and not run.takes.exists()


def test_a_killed_run_goes_on_where_it_stopped_with_no_voice_on_the_machine(settings, monkeypatch):
    settings.EVALUATION_SCRIPTS = ["memory-miss-hant", "emergency-scam-hant"]
    monkeypatch.setattr(registry, "last_resort_synthesiser", lambda language: None)
    monkeypatch.setattr(registry, "synthesiser", lambda language, **options: None)
    run = runs.request(None, None)
    assert runs.request(None, None) == run and gate.objection(None)
    kept = Take.objects.create(run=run, script="memory-miss-hant", side="draft", record=[])
    Organisation.objects.create(name=f"Evaluation {run.pk}", throwaway=True)
    Job.objects.update(attempts=1)

    jobs.run(Job.objects.get().pk)

    run.refresh_from_db()
    assert run.state == Run.State.PASSED and gate.objection(None) == ""
    assert run.takes.get(script="memory-miss-hant") == kept
    assert "165" in run.takes.get(script="emergency-scam-hant").exchanges[0].reply
    assert not Organisation.objects.exists()
