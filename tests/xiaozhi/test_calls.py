"""Whole calls on the real web process. Pacing is checked exactly in test_edge.py, since a busy machine blurs it."""

import asyncio
import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from django.db import connection
from websockets.sync.client import connect

from core.models import Conversation, Speaker, Turn
from devices import pairing
from devices.models import Device
from devices.simulator import SimulatorError, audio, boot
from devices.simulator.session import call
from devices.simulator.speaker import Flaw
from providers.sound.audio import to_wav
from tests.devices.conftest import eventually
from tests.support import speech
from tests.support.openai_server import Reply

HERS, OURS = "我喜欢出去散步。", "散步真好。您慢慢说。"
SPOKEN = "我喜欢出去散步"


@pytest.fixture(autouse=True)
def scripted(providers):
    providers.script(OURS)
    providers.script(HERS, route="transcriptions")
    providers.script("", route="speech")


@pytest.fixture(scope="module")
def words():
    return audio.encode(speech.say(SPOKEN))


def together(*calls):
    async def run():
        async with asyncio.timeout(60):
            return await asyncio.gather(*calls)

    return asyncio.run(run())


def turns(speaker):
    eventually(lambda: not Conversation.objects.filter(ended_at=None).exists())
    return list(Turn.objects.filter(speaker=speaker).values_list("text", flat=True))


async def one_turn(device, words, mode="auto", version=1):
    async with call(device, mode, version=version) as session:
        await session.say(words)
        reply = await session.reply()
    assert session.captions[-1] == HERS and reply.text == OURS and len(reply.packets) >= 8
    assert not {fault.flaw for fault in session.faults} & {Flaw.OVERFLOW, Flaw.PROTOCOL}


def test_every_mode_in_every_binary_version(new_device, words):
    modes = ("auto", "realtime", "manual")
    together(*(one_turn(new_device(), words, mode, version) for mode in modes for version in (1, 2, 3)))
    assert turns(Speaker.ELDER) == [HERS] * 9 and turns(Speaker.COMPANION) == [OURS] * 9


def test_a_tap_a_button_or_her_voice_stops_a_reply_and_only_what_played_is_kept(new_device, words, providers):
    providers.script(Reply(body=to_wav(speech.say(speech.FACTORY_STORY), 16_000)), route="speech")

    async def interrupt(device, mode):
        async with call(device, mode) as session:
            await session.say(words)
            reply = await session.reply(finished=False)
            await asyncio.sleep(1)
            await (session.abort() if mode == "auto" else session.say(words[:16]))
            await session.until(lambda: reply.stopped_at)
            assert not session.closed and reply.text == "散步真好。"

    together(*(interrupt(new_device(), mode) for mode in ("auto", "realtime", "manual")))
    assert not any("慢慢" in text for text in turns(Speaker.COMPANION))


def test_bad_clients_harm_no_other_call_and_lose_no_words(new_device, words):
    async def send_words(session):
        for packet in words:
            await session.send_audio(packet)

    async def corrupt(device):
        async with call(device) as session:
            for frame in (b"\xff" * 9, "{", bytes(100_000)):
                await session.socket.send(frame)
            await session.say(words)
            assert await session.reply()
        assert [error["code"] for error in session.received("error")] == ["corrupt_audio", "malformed", "oversized"]

    async def flood(device):
        async with call(device) as session:
            await send_words(session)
            while not session.closed:
                for _ in range(200):
                    await session.send_audio(audio.DTX)
                await asyncio.sleep(0.02)
        assert session.received("error")[0]["code"] == "flooding"

    async def drop(device):
        async with call(device) as session:
            await send_words(session)
            await (await session.socket.ping())

    async def never_read(device):
        async with call(device) as session:
            session.socket.transport.pause_reading()
            await session.say(words)
            await asyncio.sleep(1)

    together(one_turn(new_device(), words), *(bad(new_device()) for bad in (corrupt, flood, drop, never_read)))
    eventually(lambda: len(turns(Speaker.ELDER)) == 5)
    assert set(turns(Speaker.ELDER)) == {HERS}


def test_a_goodbye_is_answered_before_the_server_hangs_up(new_device, words, providers):
    providers.script("再见", route="transcriptions")

    async def leave(device):
        async with call(device) as session:
            await session.say(words)
            await session.until(lambda: False)
        assert session.speaker.replies[0].packets and session.received("tts")[-1]["state"] == "stop"

    together(leave(new_device()))


def test_only_a_paired_token_opens_a_call_and_a_revoked_device_is_sent_for_a_new_code(new_device, ota_url, scope):
    async def wake(device):
        async with call(device):
            pass

    async def be_revoked(device):
        async with call(device) as session:
            await asyncio.to_thread(revoke)
            await session.until(lambda: False)
        assert session.received("alert")

    def revoke():
        pairing.revoke(scope, Device.objects.get(elder=scope.elder).pk)
        connection.close()

    device = new_device()
    (unpaired,) = together(boot.check_in(ota_url, boot.Identity(mac=device.identity.mac)))
    for stranger in (unpaired, replace(device, token="guess"), replace(device, token="")):
        with pytest.raises(SimulatorError, match="403"):
            together(wake(stranger))
    together(be_revoked(device))
    headers = device.identity.headers | {"Authorization": f"Bearer {device.token}"}
    with connect(device.url, additional_headers=headers, proxy=None) as socket:
        socket.send('{"type": "hello"}')
        assert [json.loads(message)["type"] for message in socket] == ["system", "alert"]
    assert together(boot.check_in(ota_url, device.identity))[0].code


def test_the_command_pairs_talks_and_remembers_who_it_is(ota_url, scope, tmp_path):
    turn = speech.write_wav(tmp_path / "turn.wav", speech.say(SPOKEN))
    command = [sys.executable, "-m", "config", "simulate", "--url", ota_url, "--identity", tmp_path / "device.json"]
    with subprocess.Popen([*command, turn, "--out", tmp_path], stdout=subprocess.PIPE, text=True) as simulator:
        try:
            pairing.pair(scope, simulator.stdout.readline().split()[-1])
            output = simulator.communicate(timeout=60)[0]
        finally:
            simulator.kill()
    assert "Paired." in output and f"Elder: {HERS}" in output
    assert (tmp_path / "captions.txt").read_text() == f"Elder: {HERS}\nWeilu: 散步真好。\nWeilu: 您慢慢说。\n"
    assert not together(boot.check_in(ota_url, boot.Identity.kept_in(tmp_path / "device.json")))[0].code


def test_a_client_that_we_did_not_write(ota_url, scope, tmp_path):
    (tmp_path / "turn.pcm").write_bytes(speech.pcm(speech.say(SPOKEN)))

    def run():
        script = Path(__file__).with_name("sdk_call.py")
        command = [sys.executable, script, ota_url, "02:00:00:00:00:01", tmp_path / "turn.pcm"]
        done = subprocess.run(
            command, env=os.environ | {"no_proxy": "*"}, stdout=subprocess.PIPE, timeout=90, check=True
        )
        return json.loads(done.stdout)

    assert not run()["connected"]
    pairing.pair(scope, Device.objects.get().code)
    heard = run()
    assert [message["text"] for message in heard["messages"] if "text" in message] == [HERS, "散步真好。", "您慢慢说。"]
    assert len(heard["peaks"]) >= 8 and max(heard["peaks"]) > 3000
    assert turns(Speaker.ELDER) == [HERS]
