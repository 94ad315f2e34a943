"""The engine and a real Call together, with scripted speech."""

import pytest
from channels.db import database_sync_to_async as db

from companion.calling.calls import Call
from companion.voice.line import Ending, Manner, State
from companion.voice.partner import Utterance
from core import consents
from core.access import refresh_live_calls
from core.models import Consent, Conversation, Recording, Turn
from opsconfig.releases import persona_for
from providers import registry
from providers.sound import audio
from tests.support.factories import ElderFactory
from tests.voice import fakes
from tests.voice.fakes import LATHE, LOUDER, MASTER, ScriptedCall, silence, sound, until


@pytest.fixture
async def dial(mother, monkeypatch, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    calls, voice = [], fakes.Voice()
    monkeypatch.setattr(registry, "recogniser", lambda *_, **__: fakes.Recogniser())
    monkeypatch.setattr(registry, "synthesiser", lambda *_, **__: voice)

    async def dialled(elder=mother, **options):
        calls.append(ScriptedCall(await Call.open(elder.pk, await db(persona_for)(elder), **options)))
        calls[-1].voice = voice
        return calls[-1]

    yield dialled
    for call in calls:
        await call.hang_up(Ending.STOPPED)


async def pause_after(call, *sounds):
    """Returns with the reply's first audio made, and her turn still open."""
    await call.speak(*sounds, silence(0.5))
    await until(lambda: call.voice.asked)


async def finish(call):
    await call.speak(silence(1.2))
    await until(lambda: State.SPEAKING in call.line.states and call.line.states[-1] is State.LISTENING)
    await call.hang_up(Ending.STOPPED)
    return [turn async for turn in Turn.objects.select_related("recording")]


async def test_a_prepared_reply_stores_nothing_until_her_turn_ends_with_its_audio_and_timings(dial):
    call = await dial()
    await pause_after(call, sound(LATHE), silence(0.1), sound(MASTER))
    assert not await Conversation.objects.aexists()

    hers, reply = await finish(call)
    assert hers.text == "我修过车床后来当了师傅"
    assert {"wait_ms", "recognition_ms", "recognitions", "attempts"} == set(hers.timings)
    assert {"recall_ms", "first_sentence_ms", "synthesis_ms", "commit_ms", "first_audio_ms"} < set(reply.timings)
    assert reply.timings["prepared"]
    with hers.recording.file.open() as file:
        kept = audio.decode(file.read())
    assert len(kept.samples) / kept.rate == pytest.approx(hers.audio_end_ms / 1000, abs=0.1)
    assert hers.audio_end_ms > 1380


async def test_her_audio_needs_its_own_consent(dial, managing):
    await db(consents.withdraw)(managing, Consent.Kind.AUDIO)
    call = await dial()
    await pause_after(call, sound(LATHE))
    assert len(await finish(call)) == 2
    assert not await Recording.objects.aexists()


async def test_a_reply_prepared_before_something_was_taken_back_is_made_anew(dial, mother):
    call = await dial()
    await pause_after(call, sound(LATHE))
    await db(refresh_live_calls)(mother)
    assert not (await finish(call))[1].timings["prepared"]


async def test_a_device_rebound_during_her_pause_says_and_keeps_nothing(dial):
    bound = [True]
    call = await dial(still_bound=lambda: bound[0])
    await pause_after(call, sound(LATHE))
    bound[0] = False
    await call.speak(silence())
    assert await call.ending is Ending.REVOKED
    assert call.line.begun == await Turn.objects.acount() == 0


async def test_louder_takes_hold_when_the_turn_ends_and_lasts_to_the_next_call(dial, mother):
    call = await dial()
    await pause_after(call, sound(LOUDER))
    await mother.arefresh_from_db()
    assert mother.loudness == 0

    await finish(call)
    assert call.line.manners == [Manner(), Manner(loudness=1)]
    assert call.line.audio[0].max() > 0.6
    assert (await dial()).partner.manner == Manner(loudness=1)


def test_commands_need_no_model_and_again_repeats_the_last_real_reply(ring, mother, model):
    line = ring()
    reply = line.say("我年轻时在厂里修车床。")
    answers = [line.say("说慢一点") for _ in range(4)]
    assert answers[2] != answers[3]
    assert line.say("再说一遍") == reply
    mother.refresh_from_db()
    assert (mother.pace, len(model.requests)) == (-3, 1)


def test_again_never_brings_back_what_was_taken_back(ring, mother, model):
    line = ring()
    reply = line.say("我年轻时在厂里修车床。")
    refresh_live_calls(mother)
    assert line.say("再说一遍") != reply


@pytest.mark.parametrize("taken_back", [False, True])
async def test_a_goodbye_after_an_unanswered_emergency_neither_hides_it_nor_hangs_up(dial, mother, taken_back):
    call = (await dial()).partner
    await call.hear(Utterance("我胸口疼得厉害"))
    if taken_back:
        await db(refresh_live_calls)(mother)
    assert not (await call.hear(Utterance("再见"))).farewell
    assert "120" in "".join([sentence async for sentence in call.reply()])


@pytest.mark.parametrize("agreed", [None, [Consent.Kind.PROVIDERS]])
async def test_a_secret_is_kept_from_the_model_while_preparing_too(mother, model, agreed):
    elder = await db(ElderFactory)(consents=agreed)
    call = await Call.open(elder.pk, await db(persona_for)(elder))
    await call.hear(Utterance("我那张卡的密码是"))
    draft = await call.draft(Utterance("四九二零八七"))
    assert [sentence async for sentence in draft.sentences]
    assert not any("四九二" in request.prompt for request in model.requests)
    assert (await call.hear(Utterance("四九二零八七"))).basis == draft.basis
