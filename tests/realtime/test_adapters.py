import asyncio
import logging
import traceback

import numpy as np
import pytest

from providers import doctor, registry
from providers.ports import SAMPLE_RATE, Unavailable
from providers.realtime import port, settings
from providers.realtime.port import Committed, Dropped, ReplyAudio, ReplyDone, ReplyText, SpeechStarted, Transcript
from providers.realtime.wire import MAX_MESSAGE_BYTES
from tests.realtime.conftest import only
from tests.support.realtime_servers import until
from tests.support.realtime_servers.peer import KEY, tone

INSTRUCTIONS = '耐心地听。\n"我的秘密"'


def opening(pause_ms=1800):
    return registry.realtime().open(port.Opening(INSTRUCTIONS, "zh-Hans", pause_ms, 0.75))


@pytest.fixture
async def session(vendor):
    session = await opening()
    yield session
    await session.close()


async def events_until(session, kind):
    events = []
    async with asyncio.timeout(30):
        async for event in session.events():
            events.append(event)
            if isinstance(event, kind):
                break
    assert isinstance(events[-1], kind), events[-1]
    return events


async def soon(condition):
    await asyncio.to_thread(until, condition)


async def test_a_session_carries_the_instructions_and_pause_and_leaves_in_order(vendor, session):
    peer = vendor.peer()
    assert (peer.instructions, peer.pause_ms) == (INSTRUCTIONS, 1800)
    assert peer.speed == (None if vendor.provider == "qwen" else 0.75)
    await session.close()
    await soon(lambda: peer.closed)
    assert peer.left == vendor.provider.startswith("doubao")


async def test_the_pause_is_brought_into_the_vendors_range(vendor):
    for asked in (1, 99_000):
        await (await opening(asked)).close()
    expected = {"openai": [200, 10_000], "qwen": [200, 6000]}.get(vendor.provider, [500, 50_000])
    assert [peer.pause_ms for peer in vendor.peers] == expected


async def test_her_audio_arrives_at_the_vendors_rate_whatever_its_chunks(vendor, session):
    peer = vendor.peer()
    wave = (0.5 * np.sin(np.arange(SAMPLE_RATE + 800) * 2 * np.pi * 300 / SAMPLE_RATE)).astype(np.float32)
    for chunk in np.split(wave, [0, 1, 333, 5000, 5001]):
        session.audio(chunk)
    await soon(lambda: peer.seconds_heard >= 1)
    heard = np.frombuffer(bytes(peer.pcm), "<i2")[: peer.rate] / 32768
    assert np.abs(heard - 0.5 * np.sin(np.arange(peer.rate) * 2 * np.pi * 300 / peer.rate))[50:].max() < 0.01


async def test_an_exchange_becomes_typed_events(vendor, session):
    peer = vendor.peer()
    peer.hears("我在工厂修机器")
    reply = peer.answers("修的是什么机器？")
    started, committed, transcript, *rest = await events_until(session, ReplyDone)
    assert (started, type(committed)) == (SpeechStarted(), Committed)
    assert transcript == Transcript(committed.turn, "我在工厂修机器")
    assert {event.reply for event in rest} == {reply}
    assert "".join(event.text for event in rest if isinstance(event, ReplyText)) == "修的是什么机器？"
    audio = np.concatenate([event.speech.samples for event in rest if isinstance(event, ReplyAudio)])
    assert (audio * 32768).astype("<i2").tobytes() == tone(0.3)


async def test_a_failed_transcript_is_not_replaced_by_a_guess(vendor, session):
    vendor.peer().hears(None)
    assert (await events_until(session, Transcript))[-1].text is None


@only("openai", "qwen", "doubao3")
async def test_a_transcript_that_comes_after_the_reply_and_the_next_turn_names_its_own(vendor, session):
    peer = vendor.peer()
    turn = peer.notices()
    if vendor.provider != "doubao3":
        peer.commits(turn)
    peer.answers("嗯。")
    peer.notices()
    peer.transcribes(turn, "早")
    events = await events_until(session, Transcript)
    assert [event for event in events if isinstance(event, Committed)] == [events[1]] == [Committed(turn)]
    assert events[-1] == Transcript(turn, "早")


async def test_an_interruption_cancels_and_truncates_where_the_vendor_can(vendor, session):
    peer = vendor.peer()
    reply = peer.answers("很长的话", 0.1, done=False)
    await events_until(session, ReplyAudio)
    session.interrupt(reply, 5000)
    session.audio(np.zeros(SAMPLE_RATE // 10, np.float32))
    await soon(lambda: peer.pcm)
    assert peer.cancels == (vendor.provider != "doubao")
    assert peer.truncated == ([(reply, 100)] if vendor.provider in ("doubao", "openai") else [])


@only("openai", "qwen")
async def test_a_cancel_that_comes_too_late_does_no_harm(vendor, session):
    vendor.peer().fails("invalid_request_error")
    vendor.peer().hears("还在")
    assert (await events_until(session, Transcript))[-1].text == "还在"


async def test_typed_text_goes_to_the_vendors_that_take_it(vendor, session):
    taken = session.text("你好")
    assert taken == (vendor.provider in ("doubao", "openai"))
    await soon(lambda: vendor.peer().typed == ["你好"] * taken)


async def test_a_turn_can_be_ended_without_waiting_out_the_pause(vendor, session):
    peer = vendor.peer()
    session.audio(np.full(400, 0.1, np.float32))
    session.end_turn()
    await soon(lambda: "input_audio_buffer.commit" in peer.seen or peer.seconds_heard > 1.9)
    assert any(peer.pcm[:1000]) and not any(peer.pcm[2000:])


@only("doubao3")
async def test_a_gap_in_the_audio_is_announced(vendor, session):
    peer = vendor.peer()
    await soon(lambda: peer.muted)
    session.audio(np.zeros(640, np.float32))
    await soon(lambda: peer.pcm)
    assert peer.seen[1:3] == ["input_audio_mute.commit", "input_audio_unmute.commit"]


@only("doubao")
async def test_doubao_takes_a_single_key_and_its_role_play_model(vendor, monkeypatch):
    monkeypatch.delenv("WEILU_REALTIME_APP_ID")
    monkeypatch.setenv("WEILU_REALTIME_MODEL", "2.2.0.0")
    await (await opening()).close()
    assert vendor.peer().instructions == INSTRUCTIONS


@pytest.mark.parametrize(
    "fault",
    [
        lambda peer: peer.fails(),
        lambda peer: peer.drop(),
        lambda peer: peer.socket.close(1011, KEY),
        lambda peer: peer.send(f"[我的秘密 {KEY}"),
        lambda peer: peer.send(b"\xff" * 9),
        lambda peer: peer.send(bytes(MAX_MESSAGE_BYTES + 1)),
    ],
    ids=["error", "drop", "close", "text", "bytes", "huge"],
)
async def test_any_fault_ends_in_a_drop_that_is_safe_to_log(vendor, session, fault, caplog):
    caplog.set_level(logging.DEBUG, "websockets.client")
    _, events = await asyncio.gather(asyncio.to_thread(fault, vendor.peer()), events_until(session, Dropped))
    assert vendor.provider in events[-1].reason
    assert not any(private in events[-1].reason + caplog.text for private in (KEY, "秘密"))


@only("openai")
async def test_a_vendor_that_falls_behind_is_dropped_before_memory_grows(session):
    session.audio(np.zeros(70 * SAMPLE_RATE, np.float32))
    assert "behind" in (await events_until(session, Dropped))[-1].reason


@only("doubao")
@pytest.mark.parametrize("status", [401, 429, 307])
async def test_a_refusal_is_plain_and_a_redirect_is_not_followed(vendor, status):
    vendor.status = status
    with pytest.raises(Unavailable, match=f"HTTP {status}") as caught:
        await opening()
    assert KEY not in "".join(traceback.format_exception(caught.value)) and caught.value.__context__ is None
    assert len(vendor.requests) == 1


async def test_a_silent_vendor_times_out(vendor, monkeypatch):
    monkeypatch.setenv("WEILU_REALTIME_CONNECT_TIMEOUT", "0.2")
    vendor.mute = True
    with pytest.raises(Unavailable, match="timed out"):
        await opening()
    await soon(lambda: all(peer.closed for peer in vendor.peers))


@only("qwen")
def test_the_doctor_opens_a_session_and_claims_no_more(vendor):
    assert doctor.relay().status == "configured" and vendor.peers
    vendor.status = 401
    assert doctor.relay().status == "failed" and KEY not in str(doctor.relay())


@only("openai")
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PROVIDER", ""),
        ("PROVIDER", "other"),
        ("API_KEY", ""),
        ("API_KEY", "sk-\n1"),
        ("URL", "http://127.0.0.1/"),
        ("URL", f"ws://127.0.0.1/?key={KEY}"),
        ("STALL_TIMEOUT", "nan"),
    ],
)
def test_a_mistake_in_the_settings_is_named_and_stops_no_call(vendor, monkeypatch, name, value):
    monkeypatch.setenv(f"WEILU_REALTIME_{name}", value)
    with pytest.raises(settings.Misconfigured, match=name) as caught:
        settings.vendor()
    assert KEY not in str(caught.value)
    assert registry.realtime() is None
