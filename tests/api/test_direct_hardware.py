import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from companion.brief import selector
from companion.replies import prompting
from companion.replies.call import Call
from companion.replies.moment import Moment
from core import consents
from core.access import Purpose, access_elder
from core.models import Consent, Conversation, Elder, Turn
from core.sources import conversations
from core.work import jobs
from devices import identity, pairing
from devices.models import Device
from memory.models import Memory
from opsconfig.releases import persona_for
from tests.support.factories import ElderFactory, companion_scope, remembered
from tests.support.prompts import without_guidance

ROOT = "/api/v1/device/conversations"
SAID = [
    {"sequence": 0, "speaker": "elder", "text": "我老家在宁波。"},
    {"sequence": 1, "speaker": "companion", "text": "您一定爱吃年糕。"},
    {"sequence": 2, "speaker": "elder", "text": "我那张卡的密码是"},
    {"sequence": 5, "speaker": "elder", "text": "四九二零八七"},
    {"sequence": 6, "speaker": "elder", "text": "我最爱听越剧。", "offset_ms": 9000},
]


@pytest.fixture
def managing(mother, daughter):
    return access_elder(daughter, mother.pk, Purpose.MANAGE)


@pytest.fixture
def post(client, mother):
    device, token = identity.admit("test")
    pairing.pair_as_operator(mother, device.code)
    headers = {"Authorization": f"Bearer {token}"}
    return lambda path="", **body: client.post(ROOT + path, body, "application/json", headers=headers)


@pytest.fixture
def opened(post):
    return "/" + post().json()["conversation_id"]


def remembered_now(mother):
    jobs.drain(mother)
    return sorted(Memory.objects.values_list("content", flat=True))


def test_opening_gives_the_prompt_that_our_own_calls_use(mother, post):
    remembered(mother, "我最爱吃桂花糕。", "preference")
    Elder.objects.update(end_of_turn_ms=2400)
    opening = post().json()

    assert "桂花糕" in opening["authorized_context"] and opening["persona"]["end_of_turn_ms"] == 2400
    assert opening["instructions"].startswith(opening["persona"]["rules"].strip())
    assert opening["conversation_id"] not in opening["instructions"]
    assert (
        opening["content_digest"]
        == Conversation.objects.get(pk=opening["conversation_id"]).context_snapshot.content_digest
    )


def test_the_prompt_is_the_cascades_own(mother):
    remembered(mother, "我最爱吃桂花糕。", "preference")
    persona, brief = persona_for(mother), selector.select(companion_scope(mother)).brief
    first_turn = Moment(persona, brief, (), "你好。", doubtful=False, recalled=(), now=brief.generated_at)
    cascade, vendor = prompting.messages(Call(first_turn))[0].content, prompting.instructions(persona, brief)
    assert "桂花糕" in vendor and without_guidance(cascade) == without_guidance(vendor)


@settings(derandomize=True, max_examples=15, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.permutations(SAID + SAID[2:4]), st.integers(1, 4))
def test_any_order_and_repetition_gives_one_transcript(managing, post, arrivals, size):
    conversation_id = post().json()["conversation_id"]
    stored = sum(
        post(f"/{conversation_id}/subtitles", subtitles=arrivals[start : start + size]).json()["stored"]
        for start in range(0, len(arrivals), size)
    )
    lines = conversations.transcript(managing, Conversation.objects.get(pk=conversation_id))
    assert stored == len(SAID)
    assert [line.text for line in lines] == [said["text"].replace("四九二零八七", "••••") for said in SAID]


def test_a_subtitle_after_the_close_is_extracted_and_nothing_twice(mother, post, opened):
    post(f"{opened}/subtitles", subtitles=SAID[:2])
    assert post(f"{opened}/close").status_code == post(f"{opened}/close").status_code == 204
    assert remembered_now(mother) == ["我老家在宁波"]
    post(f"{opened}/subtitles", subtitles=SAID)
    assert remembered_now(mother) == ["我最爱听越剧", "我老家在宁波"]


def test_the_next_opening_closes_what_a_power_cut_left(mother, managing, post, opened):
    post(f"{opened}/subtitles", subtitles=[SAID[0], SAID[4] | {"final": False}])
    post()
    assert remembered_now(mother) == ["我老家在宁波"]
    assert conversations.talks(managing).count() == 1, "a conversation with no words is not listed"


def test_a_withdrawal_reaches_the_device_and_stops_the_keeping(managing, post, opened):
    consents.withdraw(managing, Consent.Kind.CONVERSATIONS)
    assert post(f"{opened}/subtitles", subtitles=SAID).json() == {"stored": 0, "context_withdrawn": True}
    assert post().json()["content_digest"] is None and not Turn.objects.exists()
    consents.withdraw(managing, Consent.Kind.PROVIDERS)
    assert post().json()["error"]["code"] == "no_consent"


def test_a_rebound_device_has_nothing_of_the_former_elder(mother, post, opened):
    remembered(mother, "我最爱吃桂花糕。", "preference")
    Device.objects.update(elder=ElderFactory(organisation=mother.organisation))
    assert post(f"{opened}/subtitles", subtitles=SAID).status_code == 404
    assert "桂花糕" not in post().json()["instructions"]


def test_only_a_paired_device_is_let_in(client, daughter, post):
    client.force_login(daughter)
    _unpaired, token = identity.admit("test")
    for headers in ({}, {"Authorization": f"Bearer {token}"}):
        assert client.post(ROOT, headers=headers).status_code == 401


def test_a_bad_batch_is_refused_whole_with_the_field_named(post, opened):
    refusal = post(f"{opened}/subtitles", subtitles=[SAID[0], SAID[1] | {"speaker": "bot"}])
    assert list(refusal.json()["error"]["fields"]) == ["subtitles.1.speaker"]
    assert post(f"{opened}/subtitles", subtitles=SAID[:1] * 201).status_code == 400
    assert not Turn.objects.exists()


def test_a_refusal_holds_at_the_very_next_opening(mother, post, opened):
    remembered(mother, "我喜欢打麻将。", "preference")
    post(f"{opened}/subtitles", subtitles=[{"sequence": 0, "speaker": "elder", "text": "麻将的事以后别再提了。"}])
    assert "喜欢打麻将" not in post().json()["authorized_context"]
