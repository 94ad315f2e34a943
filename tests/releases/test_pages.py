import pytest
from django.contrib.auth.models import Permission
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from opsconfig import releases
from opsconfig.models import AgentBundle, Change, Checkpoint, DeviceGroup, PersonaVersion
from opsconfig.publishing import diffs, rollout
from tests.releases.conftest import KEY, paired, running
from tests.support.factories import UserFactory

DRAFT = "/admin/opsconfig/agentbundle/add/"
ENDPOINT = {"chat_provider": "endpoint", "chat_url": "https://api.example.com/v1", "chat_model": "m"}
PASTED = "sk-proj-4fT9xQ2mL8vB7nK1zR6w"


def url(name, *args):
    return reverse(f"admin:opsconfig_{name}", args=args)


def filled_in(ops, **changes):
    form = ops.get(DRAFT).context["form"]
    return (
        {field.name: field.value() for field in form if field.value() not in (None, False)} | {"reason": "试"} | changes
    )


@pytest.mark.parametrize(
    ("field", "fields"),
    [
        *(("chat_key_name", ENDPOINT | {"chat_key_name": name}) for name in (PASTED, "SECRET_KEY", "DATABASE_URL")),
        *(("chat_key_name", ENDPOINT | {"chat_key_name": name}) for name in ("WEILU_LLM_API_KEY", "WEILU_KEY_UNSET")),
        *(
            ("chat_url", ENDPOINT | {"chat_url": address})
            for address in (
                "",
                "example.com",
                "http://[",
                "http://a:99999",
                "https://me:pw@a.example",
                "https://a.example?k=1",
            )
        ),
        ("chat_url", ENDPOINT | {"chat_url": f"https://a.example/{KEY}/v1"}),
        ("chat_url", {"chat_url": "https://a.example"}),
        ("chat_model", ENDPOINT | {"chat_model": ""}),
        ("chat_model", ENDPOINT | {"chat_model": "a\x00"}),
        ("chat_model", {"chat_model": "no endpoint to ask"}),
        *(
            ("chat_extra_body", ENDPOINT | {"chat_extra_body": body})
            for body in (
                "[]",
                "{",
                '{"a": NaN}',
                '{"stream": 1}',
                '{"a": {"api_key": "x"}}',
                '{"a":' * 99 + "1" + "}" * 99,
            )
        ),
        ("chat_provider", {"chat_provider": "doubao"}),
        ("speech_out_voice", {"speech_out_provider": "builtin", "speech_out_voice": "nova"}),
        ("realtime_key_name", {"realtime_provider": "doubao"}),
        ("realtime_url", {"realtime_provider": "qwen", "realtime_url": "https://a.example"}),
        ("end_of_turn_ms", {"end_of_turn_ms": 50}),
        ("recall_items", {"recall_items": "many"}),
        *(("persona_en", {"rules": {"en": rules}}) for rules in (" ", "x" * 20_001, f"Use {PASTED}", "\ud800")),
    ],
)
def test_an_invalid_bundle_is_refused_by_field(desk, field, fields):
    with pytest.raises(ValidationError) as refused:
        desk.draft(**fields)
    assert field in refused.value.message_dict and PASTED not in str(refused.value)
    assert not Change.objects.exists()


def test_a_server_can_limit_the_hosts_that_bundles_name(desk, monkeypatch):
    monkeypatch.setenv("WEILU_BUNDLE_HOSTS", "api.example.com, b.example")
    desk.draft(**ENDPOINT, chat_extra_body='{"max_tokens": 200}')
    with pytest.raises(ValidationError, match="WEILU_BUNDLE_HOSTS"):
        desk.draft(**ENDPOINT | {"chat_url": "https://api.example.com.other.example/v1"})


def test_the_form_names_the_field_keeps_the_work_and_forgets_the_key(ops):
    page = ops.post(DRAFT, filled_in(ops, **ENDPOINT, chat_key_name=PASTED, persona_en="Listen well."))
    assert "<code>chat_key_name</code>" in page.text and "Listen well." in page.text and PASTED not in page.text
    assert not AgentBundle.objects.exists()


def test_a_draft_starts_from_what_runs_and_shows_what_it_changes(ops, desk, mother):
    first = desk.release(rules={"en": "Listen.\nAsk <b>one</b> question."}, brief_facts=5)
    changed = filled_in(ops, persona_en="Listen.\r\nAsk <b>no</b> question.", end_of_turn_ms=1800)
    page = ops.post(DRAFT, changed, follow=True).text
    assert "<del>1500</del> → <ins>1800</ins>" in page and "&lt;b&gt;<del>one</del><ins>no</ins>" in page
    second = AgentBundle.objects.get(number=2)
    assert (second.brief_facts, second.persona_hans, second.based_on) == (5, first.persona_hans, first)
    assert releases.persona_for(mother).bundle == 1


def test_chinese_is_compared_by_character():
    assert diffs.lines("少问，多听她说。", "少问，先听她说。") == [
        [("same", "少问，"), ("del", "多"), ("ins", "先"), ("same", "听她说。")]
    ]


def test_saving_a_persona_publishes_nothing(ops, mother):
    add = url("personaversion_add") + "?language=zh-Hant"
    assert ops.get(add).context["form"]["rules"].value() == releases.shipped("zh-Hant").rules
    assert "reason" in ops.post(add, {"rules": "多聽。"}).context["form"].errors
    assert "<ins>多聽。</ins>" in ops.post(add, {"rules": "多聽。", "reason": "問得太多"}, follow=True).text
    mother.script = "zh-Hant"
    assert releases.persona_for(mother) == releases.shipped("zh-Hant")
    form = ops.get(DRAFT, {"persona": PersonaVersion.objects.get().pk}).context["form"]
    assert form["persona_hant"].value() == "多聽。"


def test_groups_stages_and_checkpoints_through_their_pages(ops, desk):
    inside, outside, bundle, why = paired(), paired(), desk.draft(), {"reason": "二楼先试"}
    ops.post(url("devicegroup_assign"), {"device": inside.pk, "name": "二楼", **why})
    assert "name" in ops.post(url("devicegroup_add"), {"name": "二楼", **why}).context["form"].errors
    stage = {"extent": "some", "groups": DeviceGroup.objects.get().pk, **why}
    assert "not been evaluated" in ops.post(url("release_roll_out", bundle.pk), stage).text
    desk.evaluated(bundle)
    assert "percent" in ops.post(url("release_roll_out", bundle.pk), {"extent": "some", **why}).context["form"].errors
    page = ops.post(url("release_roll_out", bundle.pk), stage, follow=True)
    assert running(inside, outside) == [1, 0] and page.context["candidate_devices"] == 1

    before = Checkpoint.objects.get(automatic=True)
    file = SimpleUploadedFile("checkpoint.json", ops.get(url("checkpoint_file", before.pk)).content)
    assert "Nothing differs" in ops.post(url("checkpoint_load"), {"file": file, **why}, follow=True).text
    ops.post(url("checkpoint_restore", before.pk), why)
    assert running(inside, outside) == [0, 0]


def test_looking_is_not_changing_and_no_row_is_edited(client, ops, desk):
    device, bundle = paired(), desk.evaluated()
    release = rollout.trial(bundle, device.pk, **desk.signed)
    checkpoint, watcher = Checkpoint.objects.get(), UserFactory(is_staff=True)
    watcher.user_permissions.set(
        Permission.objects.filter(content_type__app_label="opsconfig", codename__startswith="view")
    )
    client.force_login(watcher)
    steps = [url(f"release_{step}", bundle.pk) for step in ("roll_out", "roll_back")]
    steps += [
        url("release_trial"),
        url("devicegroup_assign"),
        url("checkpoint_restore", checkpoint.pk),
        url("checkpoint_load"),
    ]
    steps += [url(f"{model}_add") for model in ("agentbundle", "personaversion", "devicegroup", "checkpoint")]
    overview = client.get(url("release_changelist")).text
    for step in steps:
        assert client.post(step, {"reason": "x"}).status_code == 403 and step not in overview
        assert ops.get(step, {"device": "x", "bundle": "x", "from": "x"}).status_code == 200
        assert "reason" in ops.post(step, {"device": "x", "bundle": "x"}).context["form"].errors
    for row in bundle, bundle.persona_en, release, checkpoint, Change.objects.first():
        assert client.get(url(f"{row._meta.model_name}_change", row.pk)).status_code == 200
        for action in "change", "delete":
            assert ops.post(url(f"{row._meta.model_name}_{action}", row.pk), {"post": "yes"}).status_code == 403
