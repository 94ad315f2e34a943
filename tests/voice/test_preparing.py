import pytest

from companion.voice.engine import MOST_ATTEMPTS
from companion.voice.line import Ending
from tests.voice.fakes import GOODBYE, LATHE, MASTER, Voice, silence, sound, until

REPLY = "> 是吗。后来呢？"


async def test_the_first_audio_is_ready_in_her_pause_and_nothing_shows_until_it_ends(call):
    call.partner.voice = Voice()
    await call.speak(sound(LATHE), silence(0.6))
    assert call.partner.voice.asked == [("是吗。", 1)]
    assert (call.partner.kept, call.line.begun, call.line.captions) == ([], 0, [])

    await call.speak(silence(1))
    assert await call.keeps(2) == ["我修过车床", REPLY]
    assert (len(call.partner.ears.received), call.partner.drafts) == (1, ["我修过车床"])
    hers, reply = call.partner.timings
    assert (hers["attempts"], hers["recognitions"], reply["prepared"]) == (1, 1, 1)


async def test_what_was_prepared_is_thrown_away_when_she_goes_on(call):
    call.partner.may_reply.clear()
    await call.speak(sound(GOODBYE), silence(0.8), sound(MASTER))
    assert (call.partner.drafts, call.partner.open_replies) == (["再见"], 0)
    call.partner.may_reply.set()
    await call.speak(silence())
    assert await call.keeps(2) == ["再见后来当了师傅", REPLY]
    assert call.partner.timings[0]["attempts"] == 2


async def test_a_long_piece_is_not_recognised_twice(call):
    await call.speak(sound(LATHE, 6), silence(0.8), sound(MASTER), silence())
    assert await call.keeps(2) == ["我修过车床，后来当了师傅", REPLY]
    assert len(call.partner.ears.received) == 2


async def test_a_reply_prepared_before_something_changed_is_never_spoken(call):
    await call.speak(sound(LATHE), silence(0.8))
    call.partner.epoch, call.partner.sentences = 1, ["嗯。"]
    await call.speak(silence(1))
    assert await call.keeps(2) == ["我修过车床", "> 嗯。"]


async def test_a_prepared_reply_is_not_spoken_for_a_turn_that_was_not_kept(call):
    call.partner.refusal = OSError()
    await call.speak(sound(LATHE), silence())
    await until(lambda: call.line.notices)
    await call.hang_up(Ending.STOPPED)
    assert (call.line.begun, call.partner.drafts) == (0, ["我修过车床"])


async def test_attempts_are_bounded_and_she_is_answered_all_the_same(call):
    await call.speak(*[sound(LATHE, 0.3), silence(0.7)] * 20, silence())
    assert (await call.keeps(2))[1] == REPLY
    assert call.partner.timings[0]["attempts"] == len(call.partner.drafts) - 1 == MOST_ATTEMPTS


@pytest.mark.parametrize("seconds", [0.64, 8])
async def test_preparation_can_be_switched_off(start, seconds):
    call = start(prepare=False)
    await call.speak(sound(LATHE, seconds), silence(1.3))
    assert call.partner.ears.received == []
    await call.speak(silence(0.5))
    assert await call.keeps(2) == ["我修过车床", REPLY]
    assert call.partner.drafts == [None]
