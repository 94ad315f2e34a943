"""What an import does to her memories, and what it must never do."""

import io
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage

from companion.calling import intake
from companion.care.models import Reminder
from companion.imports import life, originals, staging, transcripts, undoing
from companion.imports.models import Import
from companion.privacy import hearing, wishes
from companion.privacy.models import Wish
from companion.safety.models import Alert
from core import clock, consents
from core.access import Purpose, access_elder
from core.custody import personal_data
from core.models import Conversation, Job, Speaker, Turn
from core.sources import conversations
from core.work import jobs
from memory import reading
from stories import reading as stories
from tests.imports.samples import A1, LINE_PHONE, TIMED, UNTIMED, word
from tests.support.chores import enforce_retention
from tests.support.database import everything_stored
from tests.support.factories import ElderFactory, caregiver, companion_scope, talk

INTERVIEW = """问：我最爱吃臭豆腐。您年轻时在哪儿上班？
答：我十九岁进的机械厂，分在修理车间。有一年冬天赶任务，半夜车床停了，我和师傅一直修到天亮，手都冻僵了。
问：您现在住哪儿？
答：我现在住在沈阳。我喜欢听越剧。
"""
SECRET = "问：还有别的事吗？\n答：我年轻的时候偷过厂里的铜线去卖。这件事你别告诉别人。"
SECRET += "\n问：好。您爱吃什么？\n答：我最爱吃年糕。"


def remembered(elder):
    return " ".join(memory.content for memory in reading.current(companion_scope(elder)))


def readable(elder):
    scope = companion_scope(elder)
    return " ".join(line.text for each in conversations.talks(scope) for line in conversations.transcript(scope, each))


def called(elder, text):
    call = talk(elder, text)
    jobs.enqueue(intake.EXTRACT, elder, call.pk)
    jobs.drain(elder)
    return call


def test_only_her_words_are_remembered_and_undo_leaves_nothing(
    mother, scope, bring, django_capture_on_commit_callbacks
):
    source = bring(INTERVIEW)
    assert source.state == "done" and "越剧" in remembered(mother) and "臭豆腐" not in remembered(mother)
    assert stories.threads(scope).exists() and default_storage.exists(name := source.original.name)
    with django_capture_on_commit_callbacks(execute=True):
        assert undoing.undo(scope, source.pk).state == "undone"
    jobs.drain(mother)
    assert not default_storage.exists(name) and not Conversation.objects.exists()
    assert not [each for each in ("越剧", "车床", "沈阳", "臭豆腐") if each in str(everything_stored())]
    assert bring(INTERVIEW).state == "done" and "越剧" in remembered(mother)


def test_a_short_answer_is_about_whoever_was_asked_after(mother, bring):
    bring("问：您女儿现在住在哪儿？\n答：住在上海，在中学当老师。\n问：您老家是哪儿的？\n答：宁波。")
    hers = " ".join(memory.content for memory in reading.current(companion_scope(mother)).filter(about="self"))
    assert "上海" not in hers and "老师" not in hers and "宁波" in hers


def test_offsets_are_kept_and_date_each_turn(mother, bring):
    source = bring(TIMED["tingwu"], "发言人2", recorded_at=None)
    hers = Turn.objects.filter(speaker=Speaker.ELDER)
    assert [turn.audio_start_ms for turn in hers] == [5000, 3_615_000]
    assert f"{hers[1].said_at.astimezone(mother.zone):%F %T}" == "2019-08-14 18:24:15" and not source.preview


def test_the_same_words_saved_another_way_change_nothing(scope, bring):
    source = bring(TIMED["tingwu"], "发言人2")
    before = everything_stored()
    for data in (TIMED["tingwu"].encode(), TIMED["srt"].encode("utf-16"), word(*UNTIMED["names"].splitlines())):
        assert life.receive(scope, io.BytesIO(data), "copy") == (source, False)
    assert everything_stored() == before


def test_a_later_export_of_a_chat_adds_only_its_new_messages(bring):
    first = f"{LINE_PHONE}上午09:46\t奶奶\t早安\n"
    bring(first, "奶奶")
    bring(f"{first}\n2022/04/01（五）\n上午09:46\t奶奶\t早安\n", "奶奶")
    assert sorted(turn.said_at.day for turn in Turn.objects.all()) == [1, 31]


def test_an_old_recording_is_not_news(client, mother, bring, settings):
    called(mother, "我现在住在大连。")
    Conversation.objects.update(last_turn_at=clock.now() - timedelta(days=3))
    bring(
        "问：怎么了？\n答：救命啊，我摔倒了起不来。\n问：然后呢？\n答：明天提醒我去医院复查。我现在住在沈阳。去年我孙子结婚了。"
    )
    assert not Alert.objects.exists() and not Reminder.objects.exists()
    assert "大连" in remembered(mother) and not [each for each in ("沈阳", "复查") if each in remembered(mother)]
    wedding = reading.listed(companion_scope(mother)).get(content__contains="结婚")
    assert wedding.happened_from.astimezone(mother.zone).year == 2014
    assert "Last talked: Today" not in client.get(f"/elders/{mother.pk}/").text
    settings.KEEP_DAYS = settings.KEEP_DAYS | {"conversations": 365}
    enforce_retention()
    assert "救命" in readable(mother)


def test_what_she_kept_private_stays_so_even_after_undoing_and_importing_again(mother, scope, bring):
    source = bring(SECRET)
    assert "铜线" not in readable(mother) and "年糕" in readable(mother) and not originals.may_have(scope, source)
    undoing.undo(scope, source.pk)
    bring(SECRET)
    assert "铜线" not in readable(mother)


def test_forgetting_later_deletes_the_original_and_a_second_import_brings_nothing_back(mother, scope, bring):
    source = bring(INTERVIEW)
    assert originals.may_have(scope, source)
    hearing.hear(companion_scope(mother), talk(mother, "把我说的修车床那件事删掉。").turns.get())
    assert not originals.may_have(scope, source)
    wishes.settle(Job(elder=mother, target_id=Wish.objects.get().pk))
    source.refresh_from_db()
    assert not source.original
    undoing.undo(scope, source.pk)
    bring(INTERVIEW)
    assert "车床" not in readable(mother) and "越剧" in readable(mother)


def test_a_wish_on_an_old_tape_erases_none_of_her_calls(mother, bring):
    called(mother, "我喜欢养兰花。")
    bring("问：还有吗？\n答：我爱喝黄酒。\n问：好的。\n答：把我说过的话全都删掉。")
    assert "兰花" in readable(mother) and "黄酒" not in readable(mother)


def test_secrets_are_masked_in_the_preview_and_the_turns(mother, scope, bring):
    text = "问：您的银行卡密码是多少？\n答：是 839201。"
    assert "839201" not in str(life.receive(scope, io.BytesIO(text.encode()), "a.txt")[0].preview)
    source = bring(text)
    assert "839201" not in readable(mother) and not originals.may_have(scope, source)


@pytest.fixture
def long_one(monkeypatch):
    monkeypatch.setattr(staging, "PART", 70)
    monkeypatch.setattr(transcripts, "READ_AT_ONCE", 100)
    return "".join(
        f"问：第{number}件事呢？\n答：我喜欢{liked}。\n"
        for number, liked in enumerate(("越剧", "钓鱼", "养花", "下棋"))
    )


def previewed(scope, text):
    source, _is_new = life.receive(scope, io.BytesIO(text.encode()), "long.txt")
    assert source.state == "uploaded"
    jobs.drain(scope.elder)
    return source


def run_until(source, parts):
    while Import.objects.get(pk=source.pk).done < parts:
        jobs.run(jobs.due().first().pk)


def test_a_long_one_goes_a_part_to_a_job_and_is_undone_likewise(mother, scope, bring, long_one):
    previewed(scope, long_one)
    source = bring(long_one, run=False)
    run_until(source, 1)
    assert Import.objects.get().percent == 25 and Turn.objects.count() == 2
    # Any job may run twice.
    Job.objects.update(state=Job.State.WAITING)
    jobs.drain(mother)
    assert Import.objects.get().state == "done" and Turn.objects.count() == 8
    assert undoing.undo(scope, source.pk).state == "undoing"
    jobs.drain(mother)
    assert Import.objects.get().state == "undone" and not Turn.objects.exists() and not remembered(mother)


@pytest.mark.parametrize("cause", ["no_consent", "unexpected"])
def test_a_failure_midway_keeps_nothing(mother, daughter, scope, bring, long_one, monkeypatch, cause):
    previewed(scope, long_one)
    run_until(bring(long_one, run=False), 2)
    if cause == "no_consent":
        consents.withdraw(access_elder(daughter, mother.pk, Purpose.MANAGE), "conversations")
    else:
        monkeypatch.setitem(jobs.handlers, intake.EXTRACT, lambda job: 1 / 0)
    jobs.drain(mother)
    source = Import.objects.get()
    assert (source.state, source.cause, source.original.name) == ("failed", cause, "")
    assert "越剧" not in str(everything_stored())


@pytest.mark.parametrize(("given", "cause"), [(["family"], "no_consent"), (["conversations"], "not_shared")])
def test_nothing_is_taken_without_consent(db, given, cause):
    elder = ElderFactory(consents=given)
    with pytest.raises(ValidationError) as refusal:
        life.receive(access_elder(caregiver(elder), elder.pk, Purpose.EDIT), io.BytesIO(INTERVIEW.encode()), "a.txt")
    assert refusal.value.code == cause and not Import.objects.exists()


def test_erasing_and_neglect_both_take_the_file(mother, scope, bring):
    source = bring(f"问：哪个厂？\n答：{A1}")
    personal_data.erase_conversation(scope, Conversation.objects.get().pk)
    assert not Import.objects.get(pk=source.pk).original
    waiting, _is_new = life.receive(scope, io.BytesIO(INTERVIEW.encode()), "a.txt")
    with clock.at(clock.now() + timedelta(days=31)):
        undoing.drop_unconfirmed()
    assert Import.objects.get(pk=waiting.pk).cause == "abandoned" and "越剧" not in str(everything_stored())
    personal_data.erase_words(scope)
    assert not Import.objects.exists()
