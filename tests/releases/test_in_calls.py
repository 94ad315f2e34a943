"""Every field of a bundle is seen to reach a call."""

import asyncio
import re
from contextlib import asynccontextmanager
from datetime import timedelta

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from channels.testing import WebsocketCommunicator
from django.urls import reverse

from companion.guide.models import FamilyQuestion
from companion.models import ContextSnapshot, ExtractionRun
from core import clock
from core.work import jobs
from devices import calls
from devices.browser.binding import binding
from devices.browser.consumer import talk_socket
from opsconfig.publishing import rollout
from tests.companion.conftest import Line
from tests.releases.conftest import KEY, paired
from tests.support import speech
from tests.support.factories import ElderFactory, remembered, told
from tests.support.openai_server import OpenAIServer
from tests.support.realtime_servers import OpenAI, Server, peer

pytestmark = pytest.mark.django_db(transaction=True)

NOTHING = {"memories": [], "stories": []}


def at(server, job, **fields):
    chosen = {"provider": "endpoint", "url": server.url, "model": f"{job}-2", "key_name": "WEILU_KEY_TEST"} | fields
    return {f"{job}_{part}": value for part, value in chosen.items()}


@pytest.fixture
def own():
    with OpenAIServer(lambda request: "嗯，我听着。" if request.body.get("stream") else NOTHING) as server:
        yield server


@pytest.fixture
def usual():
    with OpenAIServer("好的。") as server, server.configured("LLM", "TTS"):
        yield server


@asynccontextmanager
async def calling(device):
    headers = {"cookie": f"weilu_device={device.token}", "host": "testserver", "origin": "http://testserver"}
    socket = WebsocketCommunicator(talk_socket, "/ws/talk/", [(k.encode(), v.encode()) for k, v in headers.items()])

    async def until(kind):
        while True:
            if f'"{kind}"' in ((await socket.receive_output(60)).get("text") or ""):
                return

    async def say(text):
        await socket.send_json_to({"type": "text", "text": text})
        await until("sentence")

    await socket.connect(60)
    await until("ready")
    yield say
    await socket.disconnect(timeout=60)


def test_a_live_call_and_its_extraction_keep_the_release_that_it_began_with(mother, desk, own, usual):
    device = paired(mother)
    chat = at(own, "chat", extra_body='{"temperature": 0.2}')
    bundle = desk.release(rules={"zh-Hans": "多听少问。"}, **chat, **at(own, "speech_out", voice="nova"))

    async def talk():
        async with calling(device) as say:
            await sync_to_async(rollout.roll_back)(bundle, **desk.signed)
            await say("我今天去公园走了一圈")

    async_to_sync(talk)()
    jobs.drain(mother)
    reply, extraction = [request for request in own.requests if request.route == "chat"][:2]
    assert reply.prompt.startswith("多听少问。") and not extraction.body.get("stream")
    assert {(each.body["model"], each.body["temperature"]) for each in (reply, extraction)} == {("chat-2", 0.2)}
    spoken = next(request.body for request in own.requests if request.route == "speech")
    assert (spoken["model"], spoken["voice"]) == ("speech_out-2", "nova")
    assert {request.headers["authorization"] for request in own.requests} == {f"Bearer {KEY}"}
    assert list(ContextSnapshot.objects.values_list("bundle", "release")) == [(1, 1)]

    usual.requests.clear()
    Line(mother).say("我今天去公园走了一圈")
    assert [request.body["model"] for request in usual.requests] == ["test-llm"]


def test_a_call_read_much_later_is_not_sent_to_its_old_vendor(mother, desk, own):
    desk.release(**at(own, "chat"))
    line = Line(mother)
    line.say("我老家在宁波")
    line.hang_up(extract=False)
    with clock.at(clock.now() + timedelta(days=8)):
        jobs.drain(mother)
    assert len(own.requests) == 1 and ExtractionRun.objects.exists()


def test_speech_in_follows_the_bundle_and_nothing_leaves_without_her_consent(mother, desk, own):
    desk.release(**at(own, "chat"), **at(own, "speech_in"))
    Line(ElderFactory(consents=["conversations"])).say("我今天去公园走了一圈")
    assert not own.requests
    own.script("我喜欢散步", route="transcriptions")
    recogniser = async_to_sync(Line(mother).call.recogniser)()
    assert recogniser.transcribe(speech.say("我喜欢散步")).text == "我喜欢散步"
    assert own.requests[0].body["model"] == "speech_in-2"


def test_her_pages_are_read_aloud_in_the_bundles_voice(mother, desk, client, usual):
    desk.release(speech_out_voice="nova")
    client.cookies["weilu_device"] = paired(mother).token
    assert client.post(reverse("my_speech"), {"text": "您好", "binding": binding(mother)}).status_code == 200
    assert [request.body["voice"] for request in usual.requests] == ["nova"]


def test_a_bundle_can_change_the_environments_model_or_do_without_it(mother, desk, usual):
    for fields, asked in ({"chat_model": "larger"}, ["larger"]), ({"chat_provider": "builtin"}, []):
        desk.release(**fields)
        usual.requests.clear()
        assert Line(mother).say("我今天去公园走了一圈")
        assert [request.body["model"] for request in usual.requests] == asked


def test_the_environments_key_never_goes_to_a_bundles_address(mother, desk, own, usual):
    desk.release(**at(own, "chat", key_name=""))
    Line(mother).say("我今天去公园走了一圈")
    assert own.requests[0].headers["authorization"] == "Bearer none"


def test_a_key_that_has_gone_costs_her_no_reply(mother, desk, own, monkeypatch):
    desk.release(**at(own, "chat"))
    monkeypatch.delenv("WEILU_KEY_TEST")
    assert Line(mother).say("我今天去公园走了一圈") and not own.requests


def test_the_relay_and_direct_hardware_get_the_trials_vendor_voice_and_pause(mother, desk, client, monkeypatch):
    monkeypatch.setenv("WEILU_KEY_TEST", peer.KEY)
    device, setups, engine_for = paired(mother), [], calls.engine_for
    monkeypatch.setattr(calls, "engine_for", lambda *given: setups.append(given[-1]) or engine_for(*given))
    voices, take = [], OpenAI.take

    def noting_the_voice(session, message):
        voices.extend(re.findall(r'"voice": ?"(\w+)"', message))
        take(session, message)

    monkeypatch.setattr(OpenAI, "take", noting_the_voice)
    with Server("openai") as vendor:
        relay = at(vendor, "realtime", provider="openai", voice="cedar")
        bundle = desk.evaluated(rules={"zh-Hans": "多听少问。"}, end_of_turn_ms=1800, prepare_replies=False, **relay)
        rollout.trial(bundle, device.pk, **desk.signed)

        async def talk():
            async with calling(device):
                return await asyncio.to_thread(vendor.peer)

        session = async_to_sync(talk)()
    assert session.instructions.startswith("多听少问。") and session.pause_ms == 1800
    assert vendor.requests == ["/realtime?model=realtime-2"] and voices == ["cedar"]
    assert not setups[0].prepare

    opened = client.post("/api/v1/device/conversations", headers={"Authorization": f"Bearer {device.token}"})
    persona = opened.json()["persona"]
    assert (persona["rules"], persona["end_of_turn_ms"], persona["bundle"]) == ("多听少问。", 1800, 1)
    assert persona["vendor"] == {"provider": "openai", "model": "realtime-2", "voice": "cedar"}
    assert peer.KEY not in opened.text and ContextSnapshot.objects.get().bundle == 1


def test_budgets_and_switches_shape_the_brief_and_recall(mother, desk, usual):
    for text in "我修过车床", "厂里那台车床是苏联造的", "我跟师傅学的车床", "我爱喝龙井茶":
        remembered(mother, text, "preference")
    told(mother, "进厂", "我十八岁进了纺织厂。")
    FamilyQuestion.objects.create(elder=mother, asker="小芳", text="小时候过年吃什么？")
    for number in range(3):
        remembered(mother, f"我爱看第{number}出戏" + "，唱得好" * 60, "preference")

    def shape():
        # No lead is offered while a recent conversation is unread.
        mother.conversations.update(created_at=clock.now() - timedelta(days=20))
        line = Line(mother)
        brief = line.call.brief
        line.say("又想起那台车床")
        return len(brief.facts), len(line.call.recalled), bool(brief.lead), bool(brief.request)

    assert shape() == (3, 3, True, True)
    desk.release(brief_facts=1, recall_items=1, story_continuation=False, family_requests=False)
    assert shape() == (1, 1, False, False)
    shown = []
    for characters in 6000, 800:
        desk.release(brief_facts=10, brief_characters=characters)
        shape()
        shown.append(usual.requests[-1].prompt.count("出戏"))
    assert shown[0] == 3 > shown[1]
