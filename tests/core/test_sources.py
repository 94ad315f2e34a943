import json

import pytest
from django.core.files.base import ContentFile
from django.core.serializers.json import DjangoJSONEncoder
from django.db import IntegrityError, transaction

from core.access import Purpose, access_elder
from core.custody import personal_data
from core.errors import Forbidden, NotFound
from core.models import Mark, Recording, Role, Speaker, Turn
from core.sources import conversations, overlays
from core.sources.retraction import Passage, retract, seal
from memory import reading as memories
from memory import review as memory_review
from stories import reading as stories
from stories import review as story_review
from tests.support.database import everything_stored
from tests.support.factories import ElderFactory, caregiver, companion_scope, remembered, talk, told, whole
from tests.support.ledger import ledgered


@pytest.fixture
def scope(mother, daughter):
    return access_elder(daughter, mother.pk, Purpose.MANAGE)


def readable(scope):
    scope = access_elder(scope.user, scope.elder.pk, scope.purpose)
    return json.dumps(personal_data.export(scope), cls=DjangoJSONEncoder, ensure_ascii=False)


def turn_with(text):
    return Turn.objects.get(text__contains=text)


def test_the_database_refuses_to_change_what_she_said(mother):
    talk(mother, "我老家在宁波。")
    for change in ({"text": "我老家在绍兴。"}, {"text": "███", "erasures": 1}):
        with pytest.raises(IntegrityError), transaction.atomic():
            Turn.objects.update(**change)


def test_a_span_never_cites_the_companion_or_another_elder(mother):
    reply = talk(mother, (Speaker.COMPANION, "您一定很能干。")).turns.get()
    neighbours = talk(ElderFactory(organisation=mother.organisation), "我会拉胡琴。").turns.get()
    for turn in (reply, neighbours):
        with pytest.raises(Forbidden):
            whole(mother, turn)


def test_overlays_change_how_a_turn_reads_and_keep_its_offsets(mother):
    turn = talk(mother, "小方说密码是123456，我爱喝茶").turns.get()
    Mark.objects.create(turn=turn, start=0, end=2, kind=Mark.Kind.MENDED, replacement="陈小芳")
    Mark.objects.create(turn=turn, start=6, end=12, kind=Mark.Kind.MASKED)
    assert overlays.shown(turn) == "陈小芳说密码是••••，我爱喝茶"
    assert overlays.shown(turn, 13, 17) == overlays.blanked(turn)[13:17] == "我爱喝茶"


def test_sealing_hides_the_words_and_all_that_cites_them(mother, scope):
    remembered(mother, "我借给侄子一笔钱。")
    remembered(mother, "我爱喝龙井。")
    told(mother, "私奔", "那年我差点跟人私奔。")
    seal(companion_scope(mother), [Passage(turn_with("侄子"), 3, 8), Passage(turn_with("私奔"), 2, 9)])

    text = readable(scope)
    assert "龙井" in text
    assert "侄子" not in text and "私奔" not in text
    assert [memory.content for memory in memories.current(companion_scope(mother))] == ["我爱喝龙井。"]


def test_retraction_rebuilds_a_story_without_the_words(mother, scope):
    thread = told(mother, "偷瓜", "那年夏天我们下河摸鱼。", "还偷了邻村的瓜。")
    sentences = [story_review.Wording(s.text + "真的。", s.pk) for s in stories.sentences(scope, thread.latest_id)]
    story_review.revise(scope, thread.pk, version=thread.version, title="偷瓜", sentences=sentences)
    turn = Turn.objects.get(text="还偷了邻村的瓜。")

    retract(scope, [Passage(turn, 0, len(turn.text))], erase=True)

    assert list(stories.texts(scope, stories.threads(scope)).values()) == ["那年夏天我们下河摸鱼。真的。"]
    assert "瓜" not in everything_stored()
    assert str(turn.pk) in ledgered()


def test_a_fact_said_on_two_days_outlives_one_of_them(mother, scope):
    memory = remembered(mother, "我最爱喝龙井")
    memory.spans.add(whole(mother, talk(mother, "我爱喝龙井啊").turns.get()))
    personal_data.erase_conversation(scope, turn_with("最爱").conversation_id)
    assert [memory.content for memory in memories.listed(scope)] == ["我爱喝龙井啊"]


def test_nobody_takes_back_another_elders_words(mother, scope):
    turn = talk(ElderFactory(organisation=mother.organisation), "我会拉胡琴。").turns.get()
    with pytest.raises(NotFound):
        retract(scope, [Passage(turn, 0, 2)], erase=True)


def test_deleting_a_memory_takes_its_earlier_wordings_and_the_caregivers_note(mother, scope):
    corrected = memory_review.correct(scope, remembered(mother, "我爱喝龙井。").pk, "她爱喝碧螺春。")
    assert [source.speaker for source in overlays.sources(corrected.spans.all())] == ["elder", "other"]
    memory_review.delete(scope, corrected.pk)
    assert "碧螺春" not in everything_stored()
    assert everything_stored().count("龙井") == 1, "only the transcript"


def test_erasing_her_words_reaches_tables_and_files(mother, scope, django_capture_on_commit_callbacks):
    remembered(mother, "我爱喝龙井。")
    recording = Recording(conversation=told(mother, "摸鱼", "我们下河摸鱼。").spans.get().turn.conversation)
    recording.file.save("call.opus", ContentFile(b"audio"))
    remembered(ElderFactory(organisation=mother.organisation), "我会拉胡琴。")

    with django_capture_on_commit_callbacks(execute=True):
        personal_data.erase_words(scope)

    stored = everything_stored()
    assert "龙井" not in stored and "摸鱼" not in stored and "胡琴" in stored
    assert not recording.file.storage.exists(recording.file.name)


def test_only_her_main_caregiver_erases(mother):
    conversation = talk(mother, "我爱喝龙井。")
    editor = access_elder(caregiver(mother, Role.EDITOR), mother.pk, Purpose.EDIT)
    with pytest.raises(Forbidden):
        personal_data.erase_conversation(editor, conversation.pk)
    assert len(conversations.transcript(editor, conversation)) == 1
