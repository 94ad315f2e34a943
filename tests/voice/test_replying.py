import asyncio

import numpy as np
import pytest

from companion.voice.line import Ending, Manner, Mode, Notice, Position, State
from companion.voice.partner import CallEnded
from tests.voice.fakes import GOODBYE, HELP, LATHE, MASTER, NOISE, Voice, silence, sound, until

REPLY = "> 是吗。后来呢？"


async def mid_sentence(call, text="你好"):
    call.line.may_finish.clear()
    call.engine.typed(text)
    await call.reaches(State.SPEAKING)
    await until(lambda: len(call.line.played) == len(call.partner.sentences))


async def test_a_tap_stops_the_reply_and_only_what_reached_her_is_kept(call):
    await mid_sentence(call)
    call.engine.interrupt()
    assert call.line.states[-1] is State.LISTENING
    assert await call.keeps(2) == ["你好", "> 是吗。"]


async def test_typing_interrupts_and_the_transcript_stays_in_order(call):
    await mid_sentence(call)
    call.engine.typed("等一下")
    call.line.may_finish.set()
    assert await call.keeps(4) == ["你好", "> 是吗。", "等一下", REPLY]


async def test_hanging_up_keeps_the_part_that_was_spoken(call):
    await mid_sentence(call)
    await call.hang_up(Ending.DROPPED)
    assert call.partner.kept == ["你好", "> 是吗。"]


async def test_the_companion_does_not_hear_itself(call):
    await mid_sentence(call)
    call.play(sound(LATHE), silence())
    await call.hang_up(Ending.STOPPED)
    assert call.partner.ears.received == []


@pytest.mark.parametrize(("word", "kept"), [(MASTER, ["你好", "后来当了师傅", REPLY]), (NOISE, ["你好", REPLY])])
async def test_a_reply_gives_way_to_words_and_only_waits_for_a_cough(start, word, kept):
    call = start(end_of_turn_ms=5000)
    call.partner.may_reply.clear()
    call.engine.typed("你好")
    await until(lambda: call.partner.drafts)
    call.play(sound(word))
    await call.reaches(State.HEARING)
    call.partner.may_reply.set()
    await asyncio.sleep(0.05)
    assert call.line.played == []
    call.play(silence(6))
    assert await call.keeps(len(kept)) == kept


@pytest.mark.parametrize(
    ("at", "kept"), [(Position(0, 0), []), (Position(0, 0.5), ["> 一二"]), (Position(1, 0.7), ["> 一二三四。I mended"])]
)
async def test_a_sentence_is_kept_as_far_as_it_played(call, at, kept):
    call.partner.voice, call.partner.sentences, call.line.at = Voice(), ["一二三四。", "I mended lathes."], at
    await mid_sentence(call)
    await call.hang_up(Ending.STOPPED)
    assert call.partner.kept == ["你好", *kept]


async def test_she_can_speak_over_a_reply_and_none_of_it_is_lost(call):
    call.engine.listen(Mode.REALTIME)
    await mid_sentence(call)
    await call.speak(sound(LATHE, 0.18))
    assert (call.line.stopped, call.line.states[-1]) == (1, State.HEARING)
    call.line.may_finish.set()
    await call.speak(sound(MASTER), silence())
    assert await call.keeps(4) == ["你好", "> 是吗。", "我修过车床后来当了师傅", REPLY]


async def test_a_short_cough_stops_nothing_and_after_a_long_one_the_reply_goes_on(call):
    call.engine.listen(Mode.REALTIME)
    await mid_sentence(call)
    await call.speak(sound(NOISE, 0.09), silence(1))
    assert call.line.stopped == 0
    await call.speak(sound(NOISE))
    call.line.may_finish.set()
    await call.speak(silence())
    assert await call.keeps(3) == ["你好", "> 是吗。", "> 后来呢？"]
    assert call.line.notices == []


async def test_no_sound_stops_the_answer_to_an_emergency(call):
    call.engine.listen(Mode.REALTIME)
    await mid_sentence(call, "救命")
    await call.speak(sound(HELP), silence())
    call.line.may_finish.set()
    assert (await call.keeps(3))[:3] == ["救命", REPLY, "救命"]


async def test_pressing_the_button_stops_a_reply(call):
    await mid_sentence(call)
    call.engine.listen(Mode.MANUAL)
    assert await call.keeps(2) == ["你好", "> 是吗。"]


async def test_a_reply_waits_while_the_button_is_down(call):
    call.partner.may_reply.clear()
    call.engine.typed("你好")
    await until(lambda: call.partner.drafts)
    call.engine.listen(Mode.MANUAL)
    call.partner.may_reply.set()
    await call.speak(silence(1))
    assert call.line.begun == 0
    call.engine.end_turn()
    assert await call.keeps(2) == ["你好", REPLY]


async def test_her_pace_and_loudness_reach_the_voice_and_numbers_are_spelt_for_it_alone(call):
    manner = call.partner.manner = Manner(loudness=3, pace=-2)
    call.partner.voice, call.partner.sentences = Voice(), ["请马上打120。"]
    call.engine.typed("你好")
    assert await call.keeps(2) == ["你好", "> 请马上打120。"]
    assert call.partner.voice.asked == [("请马上打幺二零。", manner.speed)]
    assert 0.9 < np.concatenate(call.line.audio).max() < 1
    assert call.line.manners[-1] == manner


async def test_goodbye_ends_the_call_after_its_reply(call):
    call.play(sound(GOODBYE), silence())
    assert await call.ending is Ending.FAREWELL
    assert call.partner.kept == ["再见", REPLY]


async def test_she_can_take_a_goodbye_back(call):
    await mid_sentence(call, "再见")
    call.engine.typed("还有一件事")
    call.line.may_finish.set()
    await call.keeps(4)
    assert await call.hang_up(Ending.STOPPED) is Ending.STOPPED


async def test_a_reply_that_breaks_keeps_its_beginning(call):
    call.partner.sentences = ["是吗。", ValueError()]
    call.engine.typed("你好")
    await until(lambda: call.line.notices)
    assert (call.partner.kept, call.line.notices) == (["你好", "> 是吗。"], [Notice.REPLY_FAILED])
    assert call.line.states[-1] is State.LISTENING


async def test_a_call_revoked_during_a_reply_ends(call):
    call.partner.sentences = [CallEnded()]
    call.engine.typed("你好")
    assert await call.ending is Ending.REVOKED


WORKS, STANDS_IN, FAILS = Voice(22050), Voice(8000), Voice(None)


@pytest.mark.parametrize(
    ("server", "device_has_voice", "last_resort", "rate"),
    [
        (WORKS, True, STANDS_IN, 22050),
        (None, True, STANDS_IN, None),
        (FAILS, True, STANDS_IN, None),
        (None, False, STANDS_IN, 8000),
        (FAILS, False, STANDS_IN, 8000),
        (FAILS, False, FAILS, None),
        (None, False, None, None),
    ],
)
async def test_the_best_voice_speaks_and_the_caption_always_arrives(start, server, device_has_voice, last_resort, rate):
    call = start(last_resort=lambda: last_resort)
    call.partner.voice, call.line.has_voice = server, device_has_voice
    call.engine.typed("你好")
    assert await call.keeps(2) == ["你好", REPLY]
    assert call.line.played == [("是吗。", rate), ("后来呢？", rate)]
