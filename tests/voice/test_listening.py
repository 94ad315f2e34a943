import asyncio

import numpy as np
import pytest

from companion.voice.ear import MOST_TYPED_WAITING
from companion.voice.line import Caption, Ending, Mode, Notice, State
from companion.voice.partner import MAX_TYPED_CHARACTERS, CallEnded, Utterance
from providers.ports import SAMPLE_RATE, Unavailable
from tests.voice.fakes import AND_THEN, BROKEN, HELP, LATHE, MASTER, MUMBLE, NOISE, silence, sound, until

REPLY = "> 是吗。后来呢？"


async def test_she_speaks_and_is_answered(call):
    call.play(silence(), sound(LATHE), silence())
    assert await call.keeps(2) == ["我修过车床", REPLY]
    assert call.line.captions == [Caption("我修过车床", typed=False)]
    assert call.line.states == [State.LISTENING, State.HEARING, State.THINKING, State.SPEAKING, State.LISTENING]


@pytest.mark.parametrize(
    ("language", "text"), [("zh-Hans", "我修过车床后来当了师傅"), ("zh-Hant", "我修過車床後來當了師傅")]
)
async def test_resumed_speech_joins_the_turn_in_her_script(start, language, text):
    call = start(language=language)
    call.play(sound(LATHE), silence(1.3), sound(MASTER), silence())
    assert (await call.keeps(1))[0] == text


async def test_the_turn_ends_when_the_audio_stops_coming(start):
    call = start(end_of_turn_ms=500)
    call.play(sound(LATHE))
    assert await call.keeps(2) == ["我修过车床", REPLY]


async def test_silence_and_clicks_reach_no_recogniser(call):
    call.play(silence(30), sound(LATHE, 0.05), silence())
    await call.hang_up(Ending.STOPPED)
    assert call.partner.ears.received == call.partner.kept == call.line.notices == []


async def test_noise_without_words_makes_no_turn(call):
    call.play(sound(NOISE), silence())
    await until(lambda: call.line.notices)
    await call.reaches(State.LISTENING)
    assert (call.line.notices, call.partner.kept) == ([Notice.NOT_UNDERSTOOD], [])


async def test_a_monologue_is_recognised_in_pieces_and_is_one_turn(call):
    call.play(sound(LATHE, 14), silence(0.8), sound(MUMBLE, 14), silence(0.8), sound(MASTER, 3), silence())
    await call.keeps(1)
    assert call.partner.utterances == [Utterance("我修过车床，含糊，后来当了师傅", confidence=0.3, doubtful=True)]
    assert [round(np.count_nonzero(audio) / SAMPLE_RATE) for audio in call.partner.ears.received] == [14, 14, 3]


async def test_a_lost_piece_is_owned_up_to_and_casts_doubt_on_the_rest(call):
    call.play(sound(LATHE, 14), silence(0.8), sound(BROKEN), silence())
    await call.keeps(1)
    assert call.partner.utterances == [Utterance("我修过车床", confidence=0.9, doubtful=True)]
    assert call.line.notices == [Notice.RECOGNITION_FAILED]


async def test_the_call_outlives_a_failed_recognition(call):
    call.play(sound(BROKEN), silence(), sound(LATHE), silence())
    assert await call.keeps(2) == ["我修过车床", REPLY]
    assert call.line.notices == [Notice.RECOGNITION_FAILED]


async def test_what_arrives_during_recognition_is_kept_in_order_and_answered_once(call):
    call.partner.ears.may_finish.clear()
    await call.speak(sound(LATHE), silence(3.2), sound(MASTER))
    await call.reaches(State.HEARING)
    call.engine.typed("打字")
    call.partner.ears.may_finish.set()
    assert await call.keeps(4) == ["我修过车床", "后来当了师傅", "打字", REPLY]
    assert call.line.begun == 1


@pytest.mark.parametrize("prepare", [True, False])
@pytest.mark.parametrize("wait_ms", [500, 1500, 5000])
async def test_a_turn_ends_after_the_wait_and_no_sooner(start, wait_ms, prepare):
    call = start(end_of_turn_ms=wait_ms, prepare=prepare)
    await call.speak(sound(LATHE), silence(wait_ms / 1000 - 0.15))
    assert call.line.states[-1] is State.HEARING
    await call.speak(silence(0.2))
    await call.keeps(1)
    assert wait_ms <= call.partner.timings[0]["wait_ms"] < wait_ms + 150


@pytest.mark.parametrize("prepare", [True, False])
async def test_she_is_given_longer_when_she_trails_off(start, prepare):
    call = start(prepare=prepare)
    await call.speak(sound(LATHE), sound(AND_THEN), silence(2.7), sound(MASTER), sound(AND_THEN), silence(3.1))
    assert await call.keeps(2) == ["我修过车床然后，后来当了师傅然后", REPLY]


async def test_speech_that_resumes_before_a_slow_recogniser_answers_joins_the_turn(call):
    call.partner.ears.may_finish.clear()
    await call.speak(sound(LATHE), silence(1.8), sound(MASTER))
    call.partner.ears.may_finish.set()
    await call.speak(silence())
    assert await call.keeps(2) == ["我修过车床后来当了师傅", REPLY]


async def test_while_the_button_is_held_no_pause_ends_the_turn(call):
    call.engine.listen(Mode.MANUAL)
    await call.speak(sound(LATHE), silence(30), sound(MASTER))
    assert call.partner.kept == []
    call.engine.end_turn()
    await call.speak(sound(MUMBLE))
    assert await call.keeps(2) == ["我修过车床，后来当了师傅", REPLY]
    await call.hang_up(Ending.STOPPED)
    assert len(call.partner.kept) == 2
    assert len(call.partner.voices[1]) < 12 * SAMPLE_RATE


async def test_ten_minutes_are_kept_as_they_come_and_captioned_and_answered_once(call):
    for minute in range(10):
        for _ in range(3):
            call.play(sound(LATHE, 9), silence(1), sound(MASTER, 9), silence(1))
            await until(lambda: not call.engine._ear._unjudged)
        await call.keeps(minute)
    call.play(silence())
    await until(lambda: call.partner.kept[-1] == REPLY)
    whole = "，".join(["我修过车床", "后来当了师傅"] * 30)
    assert "，".join(call.partner.kept[:-1]) == whole
    assert (call.line.captions, call.line.begun) == ([Caption(whole, typed=False)], 1)
    await call.hang_up(Ending.STOPPED)
    assert sum(map(np.count_nonzero, call.partner.voices.values())) == 540 * SAMPLE_RATE


async def test_her_audio_is_kept_with_its_pauses_even_if_she_hangs_up(call):
    call.play(silence(5), sound(LATHE, 1), silence(1), sound(MASTER, 1))
    await call.hang_up(Ending.DROPPED)
    voiced = np.flatnonzero(call.partner.voices[1])
    assert (len(voiced), voiced[-1] - voiced[0]) == pytest.approx((2 * SAMPLE_RATE, 3 * SAMPLE_RATE), abs=512)


@pytest.mark.parametrize(
    ("hers", "background", "seconds"), [(LATHE, NOISE, 45), (HELP, MASTER, 45), (LATHE, MASTER, 13 * 60)]
)
async def test_noise_or_a_television_cannot_keep_her_from_an_answer(call, hers, background, seconds):
    call.play(sound(hers))
    for _ in range(seconds // 5):
        call.play(sound(background, 5))
        await until(lambda: not call.engine._ear._unjudged)
    await until(lambda: REPLY in call.partner.kept)
    assert call.line.notices == []


@pytest.mark.parametrize("ending", [Ending.STOPPED, Ending.DROPPED])
async def test_speech_in_hand_is_kept_when_the_call_ends(call, ending):
    call.play(sound(LATHE), silence(), sound(MASTER))
    assert await call.hang_up(ending) is ending
    assert call.partner.kept == ["我修过车床", "后来当了师傅"]
    assert call.line.played == []


async def test_more_audio_than_can_be_held_ends_the_call_and_keeps_what_was_taken(call):
    call.play(sound(LATHE), silence(300))
    assert await call.ending is Ending.OVERLOADED
    assert call.partner.kept == ["我修过车床"]


async def test_typing_works_without_a_detector(start):
    def missing():
        raise Unavailable("no model")

    call = start(new_detector=missing)
    call.play(sound(LATHE), silence())
    call.engine.typed("  我修過車床 ")
    assert await call.keeps(2) == ["我修過車床", REPLY]
    assert call.line.notices == [Notice.CANNOT_LISTEN]


async def test_typing_has_limits(call):
    call.engine.typed(" \n")
    call.engine.typed("字" * (MAX_TYPED_CHARACTERS + 1))
    for _ in range(MOST_TYPED_WAITING + 1):
        call.engine.typed("字" * MAX_TYPED_CHARACTERS)
    await call.hang_up(Ending.STOPPED)
    assert call.line.notices == [Notice.TOO_LONG, Notice.BUSY]
    assert call.partner.utterances == [Utterance("字" * MAX_TYPED_CHARACTERS, typed=True)] * MOST_TYPED_WAITING


async def test_a_turn_that_could_not_be_kept_is_not_captioned_or_answered(call):
    call.partner.refusal = OSError()
    call.engine.typed("一")
    await until(lambda: call.line.notices)
    call.partner.refusal = None
    call.engine.typed("二")
    assert await call.keeps(2) == ["二", REPLY]
    assert (call.line.notices, call.line.captions) == ([Notice.NOT_SAVED], [Caption("二", typed=True)])


async def test_a_call_that_may_not_go_on_ends(call):
    call.partner.refusal = CallEnded()
    call.play(sound(LATHE), silence(), sound(MASTER))
    assert await call.ending is Ending.REVOKED
    assert call.partner.kept == []


async def test_a_quiet_call_hangs_up(start):
    assert await start(idle_seconds=0.05).ending is Ending.IDLE


async def test_endless_noise_does_not_hold_a_call_open(start):
    call = start(idle_seconds=0.05)
    while not call.ending.done():
        call.play(sound(NOISE, 0.2))
        await asyncio.sleep(0.01)
    assert (call.ending.result(), call.partner.kept) == (Ending.IDLE, [])
