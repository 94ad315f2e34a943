"""Relayed calls on the real stack: Daphne, PostgreSQL, Silero and both kinds of device."""

import asyncio
import os
import re
import socket
import subprocess
import sys
from contextlib import suppress
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest
from django.db import connection

from core import consents
from core.access import Purpose, access_elder
from core.models import Consent, Speaker, Turn
from core.sources import retraction
from devices import pairing
from devices.simulator import audio as packets
from devices.simulator import boot, session
from devices.simulator.speaker import Flaw
from tests.support import speech
from tests.support.call_client import Tablet
from tests.support.factories import ElderFactory, caregiver, remembered, talk
from tests.support.openai_server import OpenAIServer
from tests.support.prompts import without_guidance
from tests.support.realtime_servers import Server, until
from tests.support.realtime_servers.peer import KEY, tone

HABIT = "我每天早上喝一碗豆浆"
CASCADE_REPLY = "散步真好。"


@pytest.fixture(scope="module")
def stack(django_db_setup):
    database = urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{connection.settings_dict['NAME']}").geturl()
    with Server("openai") as vendor, OpenAIServer() as cascade, socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        command = [sys.executable, "-m", "daphne", "--fd", str(listener.fileno()), "-v0", "config.asgi:application"]
        variables = {"DATABASE_URL": database} | vendor.environment | cascade.environment("LLM", "TTS")

        def healthy():
            with suppress(OSError), build_opener(ProxyHandler({})).open(f"{address}/healthz", timeout=60):
                return True

        with subprocess.Popen(command, env=os.environ | variables, pass_fds=[listener.fileno()]) as process:
            try:
                until(healthy, 120)
                yield address, vendor, cascade
            finally:
                process.terminate()


@pytest.fixture
def vendor(stack):
    stack[1].peers.clear()
    return stack[1]


@pytest.fixture
def cascade(stack):
    stack[2].requests.clear()
    stack[2].script(CASCADE_REPLY)
    stack[2].script("", route="speech")
    return stack[2]


@pytest.fixture
def scope(transactional_db):
    elder = ElderFactory()
    remembered(elder, HABIT)
    return access_elder(caregiver(elder), elder.pk, Purpose.MANAGE)


@pytest.fixture
def tablet(stack, cascade, scope):
    tablet = Tablet(stack[0])
    pairing.pair(scope, tablet.code)
    return tablet


def speak(call, peer):
    """Returns once the vendor has it all."""
    audio, before = speech.recording([speech.WALK], pause=2), peer.seconds_heard
    call.play(audio)
    until(lambda: peer.seconds_heard - before > len(audio) / 16_000 - 0.1)


def exchange(call, peer, hers, theirs):
    speak(call, peer)
    peer.hears(hers)
    peer.answers(theirs)
    return call.exchange()


def turns():
    return list(Turn.objects.exclude(conversation__device_id=None).order_by("sequence"))


def prompts(cascade):
    return [request.body["messages"] for request in cascade.requests if request.route == "chat"]


def test_a_relayed_call_is_played_and_kept_with_her_voice(tablet, vendor, cascade):
    with tablet.call() as call:
        peer = vendor.peer()
        speak(call, peer)
        peer.commits(turn := peer.notices())
        peer.answers("（笑）去哪儿散步？")
        call.expect("state", state="speaking")
        peer.transcribes(turn, speech.WALK)
        first = call.exchange()
        last = exchange(call, peer, "再见", "再见。")
    assert (first.heard, first.reply, len(first.audio)) == (speech.WALK, "去哪儿散步？", len(tone(0.3)))
    assert last.ended == "farewell" and peer.pause_ms == 1500 and not prompts(cascade)
    assert [turn.text for turn in turns()] == [speech.WALK, "去哪儿散步？", "再见", "再见。"]
    assert [bool(turn.recording) for turn in turns()] == [True, False, True, False]
    assert turns()[0].conversation.ended_at


def test_after_a_drop_the_cascade_has_the_same_prompt_the_history_and_her_untranscribed_words(tablet, vendor, cascade):
    talk(Turn.objects.get().conversation.elder, "我的银行卡密码是583921")
    with tablet.call() as call:
        peer = vendor.peer()
        exchange(call, peer, "今天天气不错", "是啊。")
        speak(call, peer)
        peer.drop()
        second = call.exchange()
    assert "散步" in second.heard and second.reply == CASCADE_REPLY
    assert [turn.text for turn in turns()] == ["今天天气不错", "是啊。", second.heard, CASCADE_REPLY]
    system, *history = (message["content"] for message in prompts(cascade)[-1])
    assert history == ["今天天气不错", "是啊。", second.heard]

    def steady_lines(prompt):
        return [line for line in without_guidance(prompt) if not re.search(r"\d\d:\d\d|识别准|\[alert:", line)]

    assert steady_lines(peer.instructions) == steady_lines(system) and HABIT in system
    assert not re.search(rf"[0-9a-f]{{8}}-[0-9a-f]{{4}}|583921|{KEY}", peer.instructions)


@pytest.mark.parametrize(("hers", "ours"), [("我摔倒了，起不来了", "120"), ("别再提我老伴的事了", "不")])
def test_danger_and_refusals_get_our_reply_and_not_the_vendors(tablet, vendor, hers, ours):
    with tablet.call() as call:
        peer = vendor.peer()
        reply = exchange(call, peer, hers, "讲个笑话吧。").reply
        until(lambda: peer.closed)
    assert ours in reply and "笑话" not in reply and reply != CASCADE_REPLY
    assert [turn.text for turn in turns()] == [hers, reply]


@pytest.mark.parametrize("change", ["withdraw", "seal"])
def test_taking_anything_back_ends_the_vendors_session_and_not_the_call(tablet, vendor, scope, change):
    with tablet.call(has_voice=True) as call:
        peer = vendor.peer()
        if change == "withdraw":
            consents.withdraw(scope, Consent.Kind.PROVIDERS)
        else:
            retraction.seal(scope, [retraction.Passage(Turn.objects.get(), 0, len(HABIT))])
        until(lambda: peer.closed)
        assert call.type("你好").reply
    assert not peer.typed and len(vendor.peers) == 1


def test_without_her_consent_no_vendor_is_dialled(tablet, vendor, scope):
    consents.withdraw(scope, Consent.Kind.PROVIDERS)
    with tablet.call(has_voice=True) as call:
        assert call.type("你好").reply
    assert not vendor.peers


def test_a_typed_secret_never_reaches_the_vendor_nor_is_her_voice_kept_unasked(tablet, vendor, scope):
    consents.withdraw(scope, Consent.Kind.AUDIO)
    with tablet.call() as call:
        peer = vendor.peer()
        exchange(call, peer, speech.WALK, "真好。")
        call.send(type="text", text="我的银行卡密码是583921")
        until(lambda: peer.typed)
        peer.answers("请收好。")
        call.exchange()
    assert "583921" not in peer.typed[0]
    assert [turn.recording for turn in turns() if turn.speaker == Speaker.ELDER] == [None, None]


@pytest.mark.parametrize("mode", ["auto", "manual"])
def test_voice_hardware_is_relayed_too(stack, vendor, scope, mode):
    device = asyncio.run(boot.check_in(f"{stack[0]}/ota/", boot.Identity()))
    pairing.pair(scope, device.code)

    def answer():
        peer = vendor.peer()
        until(lambda: peer.seconds_heard > len(speech.say(speech.WALK)) / 16_000 + 0.8)
        peer.hears(speech.WALK)
        peer.answers("真好。去哪儿散步？", 1.5)

    async def talk_once():
        async with asyncio.timeout(60), session.call(device, mode) as call:
            await asyncio.gather(call.say(packets.encode(speech.say(speech.WALK))), asyncio.to_thread(answer))
            return call, await call.reply()

    call, reply = asyncio.run(talk_once())
    assert (call.captions[-1], reply.text) == (speech.WALK, "真好。去哪儿散步？") and len(reply.packets) >= 25
    assert not {fault.flaw for fault in call.faults} & {Flaw.OVERFLOW, Flaw.PROTOCOL}
    until(lambda: [turn.text for turn in turns()] == [speech.WALK, reply.text])
