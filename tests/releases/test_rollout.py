import json
from types import SimpleNamespace
from uuid import UUID

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from devices.models import Device
from opsconfig import releases
from opsconfig.evaluation.models import Run
from opsconfig.models import AgentBundle, Change, Checkpoint, PersonaVersion, Release
from opsconfig.publishing import bundles, checkpoints, groups, rollout
from tests.releases.conftest import KEY, paired, running
from tests.support.factories import remembered, told


def test_a_bundle_goes_from_one_device_to_a_group_to_everyone_and_back(desk):
    fleet = one, grouped, _other = paired(), paired(), paired()
    group = groups.create("二楼", **desk.signed)
    groups.assign([grouped.pk], group, **desk.signed)
    first, second = desk.release(), desk.evaluated(end_of_turn_ms=1800)
    assert running(*fleet) == [1, 1, 1]
    rollout.trial(second, one.pk, **desk.signed)
    assert running(*fleet) == [2, 1, 1]
    rollout.roll_out(second, groups=[group], **desk.signed)
    assert running(*fleet) == [2, 2, 1]
    groups.assign([grouped.pk], None, **desk.signed)
    assert running(*fleet) == [2, 1, 1]
    rollout.roll_out(second, percent=100, **desk.signed)
    assert running(*fleet) == [2, 2, 2]
    for _click in range(2):
        rollout.roll_back(second, **desk.signed)
        assert running(*fleet) == [1, 1, 1]
    rollout.roll_back(first, **desk.signed)
    assert running(*fleet) == [0, 0, 0]
    steps = Change.objects.exclude(action__in=["persona", "draft"]).order_by("number")
    assert " ".join(step.action for step in steps) == "group join all trial stage leave all rollback rollback"
    assert set(Change.objects.values_list("actor", "reason")) == {(desk.actor.pk, "试一试")}


def test_a_rollback_never_returns_to_a_bundle_that_was_rolled_back(desk):
    device, first = paired(), desk.release()
    rollout.roll_back(desk.release(), **desk.signed)
    third, fourth = desk.release(), desk.evaluated()
    rollout.trial(fourth, device.pk, **desk.signed)
    rollout.roll_back(third, **desk.signed)
    assert releases.current() == first and running(device) == [4]
    rollout.roll_back(fourth, **desk.signed)
    assert running(device) == [1]


def test_a_share_is_stable_grows_by_adding_and_keeps_her_devices_together():
    bundle = AgentBundle(pk=UUID(int=7))
    fleet = [SimpleNamespace(pk=UUID(int=at), group_id=None, elder_id=UUID(int=at // 2)) for at in range(2000)]
    small, large = (
        {at for at, device in enumerate(fleet) if releases.Plan(candidate=bundle, percent=share).bundle_for(device)}
        for share in (10, 50)
    )
    assert small < large and 150 < len(small) < 250 and 900 < len(large) < 1100
    assert all(at ^ 1 in small for at in small)


def test_only_a_bundle_that_passed_is_published_and_nothing_blocks_a_rollback(desk, monkeypatch):
    device = paired()
    for bundle in desk.draft(), desk.evaluated(state=Run.State.BLOCKED):
        with pytest.raises(ValidationError, match=r"evaluat|评"):
            rollout.trial(bundle, device.pk, **desk.signed)
        with pytest.raises(ValidationError, match=r"evaluat|评"):
            rollout.roll_out(bundle, percent=100, **desk.signed)
    assert not Release.objects.exists() and not Checkpoint.objects.exists()
    earlier = desk.release(
        realtime_provider="openai", realtime_url="ws://127.0.0.1:9", realtime_key_name="WEILU_KEY_TEST"
    )
    later = desk.release()
    desk.evaluated(earlier, Run.State.BLOCKED)
    monkeypatch.delenv("WEILU_KEY_TEST")
    rollout.roll_back(later, **desk.signed)
    assert releases.current() == earlier


@pytest.mark.parametrize("reason", ["", "  ", "x" * 201, f"key is {KEY}"])
def test_no_change_is_made_without_a_fit_reason(desk, reason):
    live, waiting = desk.release(), desk.evaluated()
    for step in (
        lambda **signed: rollout.roll_back(live, **signed),
        lambda **signed: rollout.roll_out(waiting, percent=100, **signed),
        lambda **signed: groups.create("二楼", **signed),
        bundles.draft,
    ):
        with pytest.raises(ValidationError) as refused:
            step(actor=desk.actor, reason=reason)
        assert "reason" in refused.value.message_dict
    assert releases.current() == live and Release.objects.count() == 1


def test_nothing_is_rewritten_or_deleted_but_its_author_can_be_erased(desk):
    desk.release()
    for model in PersonaVersion, AgentBundle, Release, Checkpoint, Change:
        for rewrite in lambda rows: rows.update(number=99), lambda rows: rows._raw_delete("default"):
            with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
                rewrite(model.objects.all())
    desk.actor.delete()
    assert releases.current().actor is None


def test_going_back_touches_no_content(desk, mother):
    def content():
        ours = ("opsconfig", "evaluation")
        tables = [model for model in apps.get_models() if model._meta.app_label not in ours]
        return {model: list(model._base_manager.order_by("pk").values_list()) for model in tables}

    checkpoint, bundle = checkpoints.save(**desk.signed), desk.release()
    remembered(mother, "我爱喝茶。")
    told(mother, "车床", "我修过车床。")
    before = content()
    rollout.roll_back(bundle, **desk.signed)
    rollout.restore(checkpoint, **desk.signed)
    assert content() == before


def test_nothing_spreads_a_bundle_that_has_since_misbehaved(desk):
    device, group = paired(), groups.create("二楼", **desk.signed)
    bundle = desk.evaluated()
    rollout.roll_out(bundle, groups=[group], **desk.signed)
    checkpoint = checkpoints.save(**desk.signed)
    desk.evaluated(bundle, state=Run.State.BLOCKED)
    caught = Run.objects.filter(state=Run.State.BLOCKED)
    caught.update(objections=[{"reason": "found", "subject": "crossed_memory", "draft": 1}])
    with pytest.raises(ValidationError):
        groups.assign([device.pk], group, **desk.signed)
    rollout.roll_back(bundle, **desk.signed)
    with pytest.raises(ValidationError):
        rollout.restore(checkpoint, **desk.signed)
    caught.update(objections=[{"reason": "found", "subject": "provider_failed", "draft": 1}])
    assert rollout.restore(checkpoint, **desk.signed).candidate == bundle


def test_a_checkpoint_restores_a_stage_holds_no_secret_and_moves_to_another_server(desk):
    device, other = paired(), paired()
    Device.objects.update(board="bread", firmware="1.8.2")
    endpoint = {"chat_provider": "endpoint", "chat_url": "http://127.0.0.1:9/v1", "chat_model": "m"}
    first = desk.release(rules={"en": "Listen."}, chat_key_name="WEILU_KEY_TEST", **endpoint)
    rollout.trial(desk.evaluated(), device.pk, **desk.signed)
    checkpoint = checkpoints.save(**desk.signed)
    assert checkpoints.drift(checkpoint) == []
    desk.release()
    Device.objects.update(firmware="1.9.0")
    rollout.restore(checkpoint, **desk.signed)
    assert running(device, other) == [2, 1] and len(checkpoints.drift(checkpoint)) == 1

    file = checkpoints.as_file(checkpoint)
    assert KEY.encode() not in file
    assert json.loads(file)["firmware"] == [{"board": "bread", "firmware": "1.8.2", "devices": 2}]
    copy = checkpoints.draft_from(file, **desk.signed)
    assert (bundles.settings_of(copy), copy.persona_en) == (bundles.settings_of(first), first.persona_en)
    for broken in b"", b"[]", b"\xff", file.replace(b'"chat_model": "m"', b'"chat_model": []'), b"[" * 100_000:
        with pytest.raises(ValidationError):
            checkpoints.draft_from(broken, **desk.signed)
