"""An emergency is answered soon, and her words are kept, whatever else goes wrong."""

from companion.voice.line import Ending, Mode, Notice, State
from tests.voice.fakes import GOODBYE, HELP, LATHE, silence, sound, until


async def test_repeated_cries_are_answered_without_a_pause_to_end_them(call):
    for _ in range(4):
        await call.speak(sound(HELP, 0.8), silence(1))
    await until(lambda: call.line.begun)


async def test_a_cry_is_answered_over_a_television(call):
    await call.speak(sound(HELP, 0.8), silence(0.5), sound(LATHE, 5))
    await until(lambda: call.line.begun)


async def test_a_cry_that_cannot_be_saved_is_still_answered(call):
    call.partner.refusal = RuntimeError()
    await call.speak(sound(HELP), silence())
    await until(lambda: call.line.begun)
    assert (call.line.notices, call.line.captions) == ([Notice.NOT_SAVED], [])


async def test_a_save_that_fails_once_is_tried_again(call):
    hear, failures = call.partner.hear, [RuntimeError()]

    async def hear_after_a_blip(*arguments):
        if failures:
            raise failures.pop()
        return await hear(*arguments)

    call.partner.hear = hear_after_a_blip
    await call.speak(sound(LATHE), silence())
    await call.keeps(1)
    assert call.line.notices == []


async def test_a_tap_does_not_cancel_an_emergencys_answer_that_she_has_not_heard(call):
    call.partner.may_reply.clear()
    await call.speak(sound(HELP), silence())
    await until(lambda: call.engine._reply)
    call.engine.interrupt()
    call.partner.may_reply.set()
    await until(lambda: call.line.begun)


async def test_she_is_told_when_a_held_button_caught_nothing(call):
    call.engine.listen(Mode.MANUAL)
    await call.speak(silence(1))
    call.engine.end_turn()
    await until(lambda: call.line.notices == [Notice.NOT_UNDERSTOOD])


async def test_what_she_begins_as_the_goodbye_ends_is_kept(call):
    call.engine.listen(Mode.REALTIME)
    call.line.may_finish.clear()
    await call.speak(sound(GOODBYE), silence())
    await call.reaches(State.SPEAKING)
    await call.speak(sound(HELP, 0.1))
    call.line.may_finish.set()
    await until(lambda: not call.engine._reply.under_way)
    await call.speak(sound(HELP, 0.6), silence())
    await until(lambda: any("救命" in text for text in call.partner.kept))
    await call.hang_up(Ending.STOPPED)
