import numpy as np
import pytest
from django.core.exceptions import ValidationError

from companion.imports import undoing
from companion.imports.audio import kind, pace, transcribing
from companion.imports.audio.models import Passage
from companion.imports.audio.sound import decoding
from companion.imports.models import Import
from core import consents
from core.access import Purpose, access_elder
from core.custody import personal_data
from core.errors import NotFound
from core.models import Elder, Job, SourceKind
from core.sources import conversations, recordings, retraction
from core.work import jobs
from memory.models import Memory
from providers.ports import SAMPLE_RATE, Recognition
from providers.sound import audio
from tests.support.factories import companion_scope
from tests.support.recordings import encoded, silence, wav

WALK, BOAT, MILL = "我平常晚上喜欢出去散步。", "我父亲有一条船。", "河边有个磨坊。"


def played(family, turn):
    with recordings.access_recording(family.scope, turn.pk).file.open() as file:
        return audio.decode(file.read(), SAMPLE_RATE).samples


def loudness(samples):
    return np.abs(samples[: len(samples) // 320 * 320]).reshape(-1, 320).mean(axis=1)


def assert_plays_its_place_in_the_original(family, turn):
    heard = loudness(played(family, turn))
    original = loudness(family.sound[16 * turn.audio_start_ms : 16 * turn.audio_end_ms])
    assert len(heard) == pytest.approx(len(original), abs=1)
    assert np.corrcoef(heard[: len(original) - 1], original[:-1])[0, 1] > 0.95


def withdraw(family, consent):
    consents.withdraw(access_elder(family.daughter, family.elder.pk, Purpose.MANAGE), consent)


def test_a_recording_becomes_her_turns_and_each_plays_from_its_place(family):
    source = family.transcribed(WALK, Recognition(BOAT, 0.4, doubtful=True), Recognition("", None, doubtful=True))
    assert (source.state, family.turns()) == ("previewed", [])
    assert family.confirmed(source).state == "done"
    turns = family.turns()
    assert [(turn.speaker, turn.text, turn.doubtful) for turn in turns] == [
        ("elder", WALK, False),
        ("elder", BOAT, True),
    ]
    assert [turn.audio_start_ms / 1000 + 0.2 for turn in turns] == pytest.approx(family.starts[:2], abs=0.2)
    for turn in turns:
        assert_plays_its_place_in_the_original(family, turn)
    assert Memory.objects.filter(content__contains="散步", spans__turn=turns[0]).exists()
    assert (len(family.files()), Passage.objects.count()) == (2, 0)
    assert family.upload(wav(family.sound)) == source


def test_a_hesitation_parts_no_sentence_and_is_played_too(family):
    family.confirmed(family.transcribed("我不", "吃辣的。", pause=1))
    [turn] = family.turns()
    assert turn.text == "我不，吃辣的。"
    assert_plays_its_place_in_the_original(family, turn)


def test_her_dialect_script_and_consents_choose_as_in_a_call(family):
    Elder.objects.update(dialect="cantonese", script="zh-Hant")
    withdraw(family, "providers")
    withdraw(family, "audio")
    source = family.transcribed(BOAT)
    assert family.recogniser.asked == [("cantonese", False)]
    assert not any(Passage.objects.values_list("sound", flat=True))
    family.confirmed(source)
    assert [(turn.text, turn.recording) for turn in family.turns()] == [("我父親有一條船。", None)]
    assert family.files() == []


def test_hidden_words_cannot_be_reached_through_their_neighbours_or_the_original(family):
    family.confirmed(family.transcribed(WALK, BOAT, MILL))
    kept, sealed, erased = family.turns()
    retraction.seal(family.scope, [retraction.Passage(sealed, 0, 2)])
    retraction.retract(family.scope, [retraction.Passage(erased, 0, 2)], erase=True)
    for turn in (sealed, erased):
        with pytest.raises(NotFound):
            played(family, turn)
    assert_plays_its_place_in_the_original(family, kept)
    assert {str(path) for path in family.files()} == {kept.recording.file.path, sealed.recording.file.path}


def test_work_killed_at_every_step_resumes_with_nothing_lost_or_doubled(family, monkeypatch):
    monkeypatch.setattr(pace, "STEP_SECONDS", 0)
    monkeypatch.setattr(decoding, "BLOCK", SAMPLE_RATE)
    source = family.upload(family.tape(WALK, BOAT, MILL))
    family.recogniser.lines.insert(1, KeyboardInterrupt())
    shown = []
    while job := jobs.waiting().first():
        Job.objects.update(run_after=job.created_at)
        try:
            jobs.run(job.pk)
        except KeyboardInterrupt:
            continue
        source.refresh_from_db()
        shown += [source.percent] if source.is_busy else []
        if len(shown) % 2:
            # As if it had been killed after its work, before it was marked as done.
            jobs.handlers[job.kind](job)
        assert jobs.waiting().count() <= 1
    assert shown == sorted(shown) and len(set(shown)) > 2
    assert {job.kind for job in Job.objects.all()} == {transcribing.STEP}
    assert jobs.queue_of(transcribing.STEP) == jobs.MEDIA_QUEUE
    family.confirmed(source)
    assert [turn.text for turn in family.turns()] == [WALK, BOAT, MILL]
    for turn in family.turns():
        assert_plays_its_place_in_the_original(family, turn)


def test_it_rests_while_anyone_is_in_a_call(family, monkeypatch):
    monkeypatch.setattr(pace.time, "sleep", (rests := []).append)
    family.transcribed(WALK)
    assert rests == []
    conversations.begin(companion_scope(family.elder), SourceKind.CALL)
    assert family.transcribed(BOAT, MILL).state == "previewed"
    assert len(rests) >= 2 and min(rests) > 0


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda sound: wav(silence(5)), "No speech"),
        (lambda sound: encoded(sound, "mp4", None, picture=True), "has no sound"),
        (lambda sound: encoded(sound, "ipod", "aac")[:3000], "damaged"),
        (lambda sound: wav(sound)[:50_000], "end of this recording is missing"),
    ],
)
def test_a_bad_file_is_refused_at_once_and_nothing_is_kept(family, settings, make, message):
    settings.LANGUAGE_CODE = "en"
    family.tape(WALK)
    with pytest.raises(ValidationError, match=message):
        family.upload(make(family.sound))
    assert (Import.objects.count(), family.files()) == (0, [])


@pytest.mark.parametrize("cause", ["no_speech", "too_long", "no_consent"])
def test_a_fault_found_in_the_background_leaves_nothing(family, monkeypatch, cause):
    monkeypatch.setattr(kind, "FIRST_LOOK", 0)
    source = family.upload(wav(silence(20)) if cause == "no_speech" else family.tape(WALK, BOAT, MILL))
    if cause == "too_long":
        monkeypatch.setattr(decoding, "MOST_HOURS", 10 / 3600)
    elif cause == "no_consent":
        withdraw(family, "conversations")
    family.worked_on(source)
    assert (source.state, source.cause, family.files(), Passage.objects.count()) == ("failed", cause, [], 0)


def test_undoing_and_erasing_reach_its_sound(family):
    undoing.undo(family.scope, family.confirmed(family.transcribed(WALK)).pk)
    assert (family.turns(), family.files()) == ([], [])
    family.transcribed(BOAT, MILL)
    owner = access_elder(family.daughter, family.elder.pk, Purpose.MANAGE)
    personal_data.erase_recordings(owner)
    assert [bool(sound) for sound in Passage.objects.values_list("sound", flat=True)] == [False, False]
    personal_data.erase_words(owner)
    assert not Passage.objects.exists()
