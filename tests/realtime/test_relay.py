import asyncio
from contextlib import asynccontextmanager

import pytest

from companion.voice.line import Caption, Ending, Mode, Notice, State
from companion.voice.partner import MAX_TYPED_CHARACTERS, Heard
from companion.voice.relay import link
from tests.realtime.conftest import only
from tests.realtime.scripted import COUGH, FIRST, OURS, SECOND, ScriptedCall, silence, sound, until, words_in

LONG_REPLY = "那真是不容易。您后来去了哪里？"


@asynccontextmanager
async def calling(vendor, **setup):
    before = asyncio.all_tasks()
    call = ScriptedCall(vendor, **setup)
    yield call
    call.relay.hang_up(Ending.STOPPED)
    await asyncio.wait_for(call.ending, 20)
    await until(lambda: asyncio.all_tasks() <= before | {asyncio.current_task()})


@pytest.fixture
async def call(vendor):
    async with calling(vendor) as call:
        yield await call.connected()


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setenv("WEILU_REALTIME_STALL_TIMEOUT", "0.7")


async def mid_reply(call, mode):
    call.relay.listen(mode)
    call.line.stuck_at = 1.6
    await call.says("我修过车床")
    reply = call.peer.answers(LONG_REPLY, 3)
    await until(lambda: call.line.playbacks and sum(call.line.playbacks[0].lengths) > 2.99)
    await asyncio.sleep(0.05)
    return reply


async def test_both_sides_are_kept_in_order_without_stage_directions_or_a_welcome(call):
    call.peer.answers("欢迎回来！")
    await call.says("後來當了師傅")
    call.peer.answers("（轻声）**真不容易**。😊后来呢？", 1)
    assert await call.keeps(2) == ["后来当了师傅", "> 真不容易。后来呢？"]
    (playback,) = call.line.playbacks
    assert playback.captions == ["真不容易。", "后来呢？"] and sum(playback.lengths) == pytest.approx(1, abs=0.03)
    assert await call.records("后来当了师傅") == "本地一"
    await call.reaches(State.LISTENING)


@only("openai", "qwen")
async def test_late_transcripts_take_their_spoken_places(call):
    turns = []
    for word, reply in ((FIRST, "一。"), (SECOND, "二。")):
        await call.play(sound(word), silence())
        turns.append(call.peer.notices())
        call.peer.commits(turns[-1])
        call.peer.answers(reply)
        await until(lambda: len(call.line.playbacks) == len(turns))
        await call.reaches(State.THINKING)
    call.peer.transcribes(turns[1], "乙")
    call.peer.transcribes(turns[0], "甲")
    assert await call.keeps(4) == ["甲", "> 一。", "乙", "> 二。"]
    assert [await call.records(turn) for turn in "甲乙"] == ["本地一", "本地二"]


@pytest.mark.parametrize("transcript", [None, ""])
async def test_a_failed_transcript_is_made_here(call, transcript):
    await call.says(transcript)
    call.peer.answers("是吗。")
    assert await call.keeps(2) == ["本地一", "> 是吗。"]


@only("openai")
async def test_a_transcript_that_never_comes_is_made_here(impatient, call):
    await call.play(sound(FIRST), silence())
    call.peer.commits(call.peer.notices())
    call.peer.answers("是吗。")
    assert await call.keeps(2) == ["本地一", "> 是吗。"]
    assert not call.cascade.running


@only("openai")
async def test_words_that_our_detector_did_not_hear_are_doubtful(call):
    await call.play(silence())
    call.peer.hears("谢谢观看")
    await call.keeps(1)
    assert call.partner.utterances[0].doubtful


async def test_speaking_over_a_reply_stops_it_and_only_what_was_played_is_kept(vendor, call):
    reply = await mid_reply(call, Mode.REALTIME)
    await call.play(sound(COUGH, 0.1), silence(0.6))
    await asyncio.sleep(0.05)
    assert not call.line.playbacks[0].stopped
    await call.play(sound(SECOND))
    assert await call.keeps(2) == ["我修过车床", "> 那真是不容易。您"]
    assert call.line.playbacks[0].stopped
    if vendor.provider in ("doubao", "openai"):
        await until(lambda: call.peer.truncated == [(reply, 1600)])


@only("doubao")
async def test_in_half_duplex_the_vendor_never_hears_its_own_reply(call):
    await mid_reply(call, Mode.AUTO)
    call.relay.audio(sound(SECOND))
    call.relay.interrupt()
    await until(lambda: call.peer.truncated)
    assert call.peer.seconds_heard < 2.3


async def test_the_vendors_reply_to_a_refusal_is_cancelled_and_its_brief_given_up(call):
    await call.says("别提了")
    call.peer.answers("再说说吧。", done=False)
    await call.falls_back()
    assert call.partner.kept == ["别提了", f"> {OURS}"] and len(call.line.playbacks) == 1


@only("openai")
async def test_a_cry_that_cannot_be_stored_is_answered_by_us_and_not_captioned(call):
    async def unkept(utterance, timings):
        call.partner.utterances.append(utterance)
        return Heard("", False, call.partner.manner, kept=False)

    call.partner.hear = unkept
    await call.says("救命")
    call.peer.answers("没事的。", done=False)
    await call.falls_back()
    assert call.partner.kept == [f"> {OURS}"] and Notice.NOT_SAVED in call.line.events
    assert not [event for event in call.line.events if isinstance(event, Caption)]


@only("openai")
async def test_a_late_refusal_stops_the_reply_that_has_begun(call):
    call.line.stuck_at = 0.01
    await call.play(sound(FIRST), silence())
    call.peer.commits(turn := call.peer.notices())
    call.peer.answers(LONG_REPLY, 3)
    await call.reaches(State.SPEAKING)
    call.peer.transcribes(turn, "别提了")
    await until(lambda: len(call.line.playbacks) == 2)
    call.line.stuck_at = None
    assert await call.keeps(2) == ["别提了", f"> {OURS}"] and call.line.playbacks[0].stopped


@only("doubao", "qwen")
async def test_after_a_scripted_answer_or_an_unsayable_one_the_vendor_goes_on(call):
    await call.says("你是人吗")
    await call.keeps(2)
    call.peer.answers("我是真人。")
    await call.says("我去了银行")
    call.peer.answers("密码是多少？")
    await call.keeps(4)
    await call.says("天气好")
    call.peer.answers("是啊。")
    assert (await call.keeps(6))[1::2] == [f"> {OURS}", f"> {OURS}", "> 是啊。"]


@only("doubao3")
async def test_goodbye_ends_the_call_after_the_reply(call):
    await call.says("再见")
    call.peer.answers("再见。")
    assert await call.ending is Ending.FAREWELL
    assert call.partner.kept == ["再见", "> 再见。"] and call.peer.left


async def test_typed_text_is_answered_by_the_vendor_or_else_by_us(vendor, call):
    call.relay.typed("字" * (MAX_TYPED_CHARACTERS + 1))
    call.relay.typed("你好")
    if takes_text := vendor.provider in ("doubao", "openai"):
        await until(lambda: call.peer.typed == ["你好"])
        call.peer.answers("您好。")
    assert await call.keeps(2) == ["你好", "> 您好。" if takes_text else f"> {OURS}"]
    assert Notice.TOO_LONG in call.line.events


@only("openai")
async def test_no_reply_plays_while_the_button_is_down_and_releasing_it_ends_her_turn(call):
    call.relay.listen(Mode.MANUAL)
    await call.says("那一年")
    call.peer.answers("哪一年？")
    await call.keeps(1)
    await call.play(sound(FIRST), silence(0.7), sound(SECOND))
    assert not call.line.playbacks
    turn, before = call.peer.notices(), call.peer.seconds_heard
    await asyncio.sleep(0.05)
    call.relay.end_turn()
    await until(lambda: call.peer.seconds_heard > before + 0.5)
    call.peer.transcribes(turn, "我进了厂")
    call.peer.answers("后来呢？")
    assert await call.keeps(3) == ["那一年", "我进了厂", "> 后来呢？"]
    assert await call.records("我进了厂") == "本地一本地二"


async def test_when_the_vendor_drops_the_cascade_gets_just_the_speech_that_no_turn_took(call):
    await call.play(sound(FIRST), silence(), sound(SECOND, 0.3))
    call.peer.hears("第一句")
    await call.keeps(1)
    call.peer.drop()
    await call.falls_back()
    assert words_in(call.cascade.heard) == "本地二" and call.partner.kept == ["第一句"]


@only("openai")
async def test_a_turn_that_the_vendor_took_with_it_is_recognised_and_answered_here(call):
    await call.play(sound(FIRST), silence())
    call.peer.commits(call.peer.notices())
    call.peer.fails()
    await call.falls_back()
    assert call.partner.kept == ["本地一", f"> {OURS}"] and not words_in(call.cascade.heard)


@only("qwen")
async def test_a_reply_that_never_comes_is_made_here(impatient, call):
    await call.says("我修过车床")
    await call.falls_back()
    assert call.partner.kept == ["我修过车床", f"> {OURS}"]


@only("doubao")
async def test_a_vendor_may_pass_over_a_cough_but_not_her_words(impatient, call):
    await call.play(sound(COUGH), silence())
    await call.reaches(State.HEARING)
    await call.reaches(State.LISTENING)
    assert not call.cascade.running
    await call.play(sound(FIRST), silence())
    await call.falls_back()
    assert words_in(call.cascade.heard) == "本地一"


@only("doubao3")
async def test_a_monologue_is_ended_in_parts(call, monkeypatch):
    monkeypatch.setattr(link, "LONGEST_TURN_SECONDS", 2)
    await call.play(sound(FIRST, 2.5))
    for _ in range(5):
        await call.play(sound(FIRST, 0.1))
        await asyncio.sleep(0.06)
    await until(lambda: call.peer.seen.count("input_audio_buffer.commit") == 1)
    call.peer.hears("很长")
    assert await call.keeps(1) == ["很长"]


@only("qwen")
async def test_a_vendor_that_cannot_be_reached_costs_no_word(vendor):
    vendor.status = 503
    async with calling(vendor) as call:
        call.relay.listen(Mode.MANUAL)
        call.relay.audio(sound(FIRST))
        call.relay.end_turn()
        call.relay.typed("你好")
        await until(lambda: call.cascade.running)
    assert words_in(call.cascade.heard) == "本地一" and call.cascade.orders == [Mode.MANUAL, "end_turn"]
    assert call.partner.kept[0] == "你好"


@only("doubao")
async def test_taking_something_back_ends_the_session_and_its_reply(call):
    await mid_reply(call, Mode.AUTO)
    call.partner.standing = False
    await until(lambda: call.line.playbacks[0].stopped)
    call.line.stuck_at = None
    await call.falls_back()
    assert call.peer.left and call.partner.kept == ["我修过车床", f"> {OURS}"]


@only("openai")
@pytest.mark.parametrize("in_time", [True, False])
async def test_speech_in_hand_when_she_hangs_up_is_kept_once_and_not_answered(call, in_time):
    await call.play(sound(FIRST))
    await call.reaches(State.HEARING)
    call.relay.hang_up(Ending.DROPPED)
    if in_time:
        call.peer.hears("最后一句")
        call.peer.answers("嗯。")
    assert await call.ending is Ending.DROPPED and not call.line.playbacks
    assert (call.partner.kept, words_in(call.cascade.heard)) == ((["最后一句"], "") if in_time else ([], "本地一"))


@only("qwen")
async def test_a_silent_call_hangs_up(vendor):
    async with calling(vendor, idle_seconds=0.2) as call:
        assert await call.ending is Ending.IDLE
