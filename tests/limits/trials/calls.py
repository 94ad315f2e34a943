"""What a device or a vendor may send in a call."""

import asyncio
import json
from contextlib import contextmanager
from types import SimpleNamespace
from unittest import mock
from uuid import uuid4

import numpy as np
from django.db import OperationalError

from companion.calling.calls import Call
from companion.outages.call import SteadyCall
from companion.voice.line import Ending, Notice
from companion.voice.partner import Utterance
from companion.voice.relay.answer import Answer, Setting
from devices import allowance, calls
from devices.browser.edge import BrowserEdge
from devices.xiaozhi.edge import XiaozhiEdge
from opsconfig.releases import persona_for
from providers.ports import SAMPLE_RATE, Unreadable
from providers.realtime import frames
from providers.realtime.port import REPLY_RATE
from providers.sound import audio
from tests.limits.home import words
from tests.limits.table import GB, trial
from tests.realtime import scripted
from tests.support.realtime_servers import Server
from tests.support.realtime_servers.doubao import frame
from tests.voice.fakes import ScriptedCall, silence

TYPED = "companion.voice.partner.MAX_TYPED_CHARACTERS"


async def typing(texts, notice):
    call = ScriptedCall()
    for text in texts:
        call.engine.typed(text)
    await call.hang_up(Ending.STOPPED)
    assert call.line.notices in ([], [notice]) and len(call.partner.utterances) == len(texts) - len(call.line.notices)
    return not call.line.notices


trial(TYPED)(lambda _, length: typing([words(length)], Notice.TOO_LONG))
trial("companion.voice.ear.MOST_TYPED_WAITING")(lambda _, count: typing(["你好"] * count, Notice.BUSY))


@trial("companion.voice.ear.MOST_SAMPLES_HELD", a_unit=SAMPLE_RATE)
async def unheard_audio(home, seconds):
    call = ScriptedCall()
    call.play(silence(seconds))
    return await call.hang_up(Ending.STOPPED) is not Ending.OVERLOADED


def complaints(new_edge, sent):
    told = []
    edge = new_edge(told.append)
    for each in sent:
        edge.receive(each)
    return "".join(filter(None, told))


def xiaozhi(send):
    return XiaozhiEdge(send, version=1, language="en")


def command(size):
    return json.dumps({"type": "stop", "note": "好"}, ensure_ascii=False).encode().ljust(size).decode()


for wire, new_edge in ("browser", BrowserEdge), ("xiaozhi", xiaozhi):
    trial(f"devices.{wire}.wire.MAX_MESSAGE_BYTES")(
        lambda _, size, new_edge=new_edge: "oversized" not in complaints(new_edge, [command(size)])
    )


@contextmanager
def stopped_clock():
    with mock.patch.object(allowance, "time", SimpleNamespace(now=0)) as clock:
        clock.monotonic = lambda: clock.now
        yield clock


@trial("devices.allowance.BURST_SECONDS")
def burst(home, seconds):
    with stopped_clock():
        return "flooding" not in complaints(BrowserEdge, [bytes(2 * SAMPLE_RATE)] * seconds)


@trial("devices.allowance.SECONDS_A_SECOND")
def pace(home, seconds):
    def five_minutes(clock):
        for clock.now in range(300):
            yield from [bytes(2 * SAMPLE_RATE)] * seconds

    with stopped_clock() as clock:
        return "flooding" not in complaints(BrowserEdge, five_minutes(clock))


@trial("devices.browser.edge.MOST_UNCONFIRMED_BYTES")
def unplayed_speech(home, size):
    edge, engine = BrowserEdge(lambda sent: None), mock.Mock()
    edge.begin(engine)
    edge._send_audio(bytes(size))
    return engine.hang_up.call_args != mock.call(Ending.OVERLOADED)


@trial("devices.calls.MOST_CALLS_A_DEVICE")
async def calls_of_one_device(home, count):
    device_id = uuid4()
    with mock.patch.object(calls, "_run", lambda *arguments: asyncio.sleep(0.01, Ending.STOPPED)):
        endings = await asyncio.gather(*(calls.conduct(device_id, home.mother, mock.Mock()) for _ in range(count)))
    return Ending.OVERLOADED not in endings


@trial("providers.realtime.wire.MAX_MESSAGE_BYTES")
def vendors_message(home, size):
    try:
        return len(frames.unpack(frame(352, bytes(size), audio=True, zipped=True)).payload) == size
    except Unreadable:
        return False


@trial("providers.sound.audio.MOST_STREAMED_BYTES")
async def synthesised_sentence(home, size):
    async def sent():
        yield audio.to_wav(np.zeros(size // 2, "f"), SAMPLE_RATE)[:size]

    try:
        return bool([speech async for speech in audio.decode_stream(sent())])
    except Unreadable:
        return False


def answer():
    partner = scripted.Partner()
    return Answer(Setting(partner, partner, scripted.Line(), asyncio.Event().wait, lambda: None), mock.Mock(), bool)


@trial("companion.voice.relay.answer.MOST_CHARACTERS")
async def vendors_words(home, length):
    await (theirs := answer()).write(words(length))
    return not theirs.spoiled


@trial("companion.voice.relay.answer.MOST_SAMPLES", a_unit=REPLY_RATE)
async def vendors_speech(home, seconds):
    (theirs := answer()).voice(np.zeros(seconds * REPLY_RATE, "f"))
    return not theirs.spoiled


@trial("companion.voice.relay.relay.MOST_SECONDS_HELD", memory=GB)
async def relayed_audio(home, seconds):
    with Server("openai") as vendor, mock.patch.dict("os.environ", vendor.environment):
        call = scripted.ScriptedCall(vendor)
        call.relay.audio(scripted.sound(scripted.FIRST, seconds))
        call.relay.hang_up(Ending.STOPPED)
        return await call.ending is not Ending.OVERLOADED


@trial("companion.outages.call.MOST_HELD", memory=2 * GB)
def cries_in_an_outage(home, count):
    call = SteadyCall(home.mother.pk, persona_for(home.mother), None, lambda: True)

    async def cries():
        with mock.patch.object(Call, "hear", side_effect=OperationalError):
            for _ in range(count):
                await call.hear(Utterance("救命，我摔倒了起不来"))
                assert (await call.draft(None)).urgent
        return len(call._outage.held) == count

    return cries()
