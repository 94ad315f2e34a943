import asyncio

import numpy as np
import pytest

from companion.voice import inference
from companion.voice.ear import MOST_TYPED_WAITING
from companion.voice.line import Caption, Ending, Notice, State
from companion.voice.partner import MAX_TYPED_CHARACTERS, CallEnded, Utterance
from providers.ports import SAMPLE_RATE, Unavailable
from tests.voice.fakes import BROKEN, LATHE, MASTER, MUMBLE, NOISE, silence, sound, until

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
    assert [np.count_nonzero(audio) / SAMPLE_RATE for audio in call.partner.ears.received] == [14, 14, 3]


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
    call.play(sound(LATHE), silence())
    await until(lambda: call.partner.ears.received)
    call.play(sound(MASTER))
    await call.reaches(State.HEARING)
    call.engine.typed("打字")
    call.partner.ears.may_finish.set()
    assert await call.keeps(4) == ["我修过车床", "后来当了师傅", "打字", REPLY]
    assert call.partner.replies == 1


async def test_detection_goes_on_while_every_recogniser_is_busy(call):
    call.partner.ears.may_finish.clear()
    busy = asyncio.gather(*(inference.recognition.run(call.partner.ears.may_finish.wait) for _ in range(8)))
    call.play(sound(LATHE), silence())
    await call.reaches(State.THINKING)
    assert call.partner.ears.received == []
    call.partner.ears.may_finish.set()
    await busy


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
