"""Who wins, what is kept, and what stays gone."""

from datetime import timedelta
from itertools import permutations

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from core import clock
from core.models import Turn
from core.people import elders
from memory import expiry, history, keys, reading, review
from memory.models import MAX_CONTENT, Memory, Verdict
from tests.memory.conftest import heard, known, learn, store
from tests.support.factories import ElderFactory, companion_scope

OBSERVED, REPORTED = Memory.Authority.OBSERVED, Memory.Authority.REPORTED


def ago(days):
    return clock.now() - timedelta(days=days)


@pytest.mark.parametrize(
    ("category", "versions"),
    [
        ("profile", ["我住在沈阳", "我搬到大连了", "我搬到青岛了"]),
        ("preference", ["我喜欢喝咖啡", "我不喝咖啡了", "我又喜欢喝咖啡了"]),
    ],
)
def test_her_last_word_stands_in_whatever_order_and_however_often_calls_are_read(db, category, versions):
    for order in permutations(range(3)):
        elder = ElderFactory()
        findings = [heard(elder, text, category, ago(30 - day)) for day, text in enumerate(versions)]
        store(elder, *(findings[index] for index in order * 2))
        [standing] = reading.current(companion_scope(elder))
        assert versions[-1] in [span.turn.text for span in standing.spans.all()], order


def test_every_proposal_leaves_its_verdict(mother):
    for text in ("我喜欢喝咖啡", "我很喜欢喝咖啡", "我不喝咖啡了", "我不吃香菜", "我爱吃香菜"):
        learn(mother, text)
    kinds = list(Verdict.objects.order_by("created_at").values_list("kind", flat=True))
    assert kinds == ["unrelated", "duplicate", "update", "unrelated", "contradiction"]


def test_the_rest_of_a_sentence_outlives_the_part_that_changed(mother):
    learn(mother, "我喜欢喝咖啡，也喜欢听越剧")
    learn(mother, "我不喝咖啡了")
    assert known(mother) == ["也喜欢听越剧", "我不喝咖啡了"]


def test_a_bare_correction_mends_the_earlier_sentence(mother):
    learn(mother, "我小兒子在蘇州上班", "family")
    learn(mother, "不是蘇州，是常州", "profile")
    assert known(mother) == ["我小兒子在常州上班"]


def test_a_name_stands_for_the_person_whom_another_memory_gave_it_to(mother):
    for text in ("我女儿叫小芳", "我女儿住在杭州", "小芳搬到宁波了"):
        learn(mother, text, "family")
    assert known(mother) == ["小芳搬到宁波了", "我女儿叫小芳"]


def test_what_others_say_never_overrules_her(mother, managing):
    learn(mother, "我喜欢喝咖啡")
    learn(mother, "不喝咖啡了", authority=OBSERVED)
    assert known(mother) == ["我喜欢喝咖啡"] and not reading.doubtful(managing)
    learn(mother, "现在不爱喝咖啡了，戒了", authority=REPORTED)
    assert known(mother) == ["我喜欢喝咖啡"] and reading.doubtful(managing).count() == 1


def test_her_word_overrules_a_later_observation(mother):
    learn(mother, "喜欢喝咖啡", authority=OBSERVED)
    learn(mother, "我不喝咖啡了", said_at=ago(3))
    assert known(mother) == ["我不喝咖啡了"]


@pytest.mark.parametrize("kept", ["我住在杭州", "我搬到宁波了"])
def test_against_an_edit_her_words_are_used_until_a_person_chooses(mother, managing, kept):
    learn(mother, "我住在杭洲", "profile")
    review.correct(managing, Memory.objects.get().pk, "我住在杭州")
    learn(mother, "我搬到宁波了", "profile")
    assert known(mother) == ["我搬到宁波了"]
    [item] = reading.doubtful(managing)
    assert [rival.content for rival in history.rivals(managing, [item])[item.pk]] == ["我住在杭州"]
    winner = review.confirm(managing, Memory.objects.get(content=kept).pk)
    assert known(mother) == [kept] and not reading.doubtful(managing)
    assert len(history.versions(managing, winner)) == 2


def test_under_memory_support_a_change_waits_and_a_repeat_does_not(mother, managing):
    elders.update(managing, needs_memory_support=True)
    for text in ("我住在杭州", "我搬到宁波了", "我住在杭州", "我搬到宁波了"):
        learn(mother, text, "profile")
    assert known(mother) == ["我住在杭州"] and reading.doubtful(managing).count() == 1


def test_a_deleted_memory_returns_only_if_she_says_it_again(mother, managing):
    first, unread = heard(mother, "我喜欢喝咖啡"), heard(mother, "我很喜欢喝咖啡")
    store(mother, first)
    review.delete(managing, Memory.objects.get().pk)
    store(mother, first, unread)
    assert known(mother) == []
    learn(mother, "我喜欢喝咖啡")
    assert known(mother) == ["我喜欢喝咖啡"]


def test_clearing_takes_every_version_and_what_was_not_yet_read(mother, managing):
    learn(mother, "我喜欢喝咖啡")
    learn(mother, "我不喝咖啡了")
    unread = heard(mother, "我爱听越剧")
    assert review.clear(managing) == 1
    store(mother, unread)
    assert set(Memory.objects.values_list("content", flat=True)) == {""} and Turn.objects.count() == 3


def test_she_corrects_a_memory_herself(mother):
    learn(mother, "我爱听粤剧")
    new = review.correct(companion_scope(mother), Memory.objects.get().pk, "我爱听越剧")
    assert known(mother) == ["我爱听越剧"] and new.is_hers and not new.written_by


@pytest.mark.parametrize("content", ["字" * (MAX_CONTENT + 1), "她的银行卡密码是883921"])
def test_an_overlong_or_secret_correction_is_refused(mother, managing, content):
    learn(mother, "我爱听越剧")
    with pytest.raises(ValidationError):
        review.correct(managing, Memory.objects.get().pk, content)
    assert known(mother) == ["我爱听越剧"]


def test_daily_expiry_retires_what_is_over_and_keeps_it_on_view(mother, managing):
    learn(mother, "明天去银行", "plan", said_at=ago(3), passing=True)
    learn(mother, "我每周三去银行", "habit", said_at=ago(300))
    expiry.expire()
    assert sorted(memory.status for memory in reading.listed(managing)) == ["active", "expired"]


def test_a_write_reads_a_bounded_number_of_memories(mother):
    kind = {"elder": mother, "type": "general", "category": "preference"}
    rows = [Memory(content=f"我喜欢喝{n}号咖啡", said_at=ago(n + 1), **kind) for n in range(300)]
    keys.index(Memory.objects.bulk_create(rows))
    with CaptureQueriesContext(connection) as queries:
        near = keys.neighbours(companion_scope(mother), Memory(content="我不喝咖啡了", **kind))
    assert len(near) <= keys.PER_KEY + keys.LATEST and len(queries) < 8


@pytest.mark.parametrize(
    ("earlier", "later", "wrong", "standing"),
    [
        (["我女兒在新竹教書", "我去過新竹玩"], "是在苗栗", "新竹", ["我去過新竹玩", "我女兒在苗栗教書"]),
        (["我外孙女在南京读书"], "是苏州，她在苏州读书", "南京", ["我外孙女在苏州读书"]),
        (["秋月是我表姊，住在隔壁巷子"], "上次講的秋月，不是表姊，是我同學", "表姊", ["秋月是我同學，住在隔壁巷子"]),
        (
            ["My grandson Miles lives in Tucson"],
            "Miles lives in Tacoma",
            "Tucson",
            ["My grandson Miles lives in Tacoma"],
        ),
        (["我儿子住在北京"], "我儿子在邮局上班", "银行", ["我儿子住在北京", "我儿子在邮局上班"]),
        # Either may be meant, so a caregiver is asked.
        (["我女兒在新竹教書", "我去過新竹玩"], "是苗栗", "新竹", ["我去過新竹玩", "我女兒在新竹教書"]),
    ],
)
def test_a_word_taken_back_is_mended_where_it_stood_and_nowhere_else(mother, earlier, later, wrong, standing):
    for text in earlier:
        learn(mother, text, "family", said_at=ago(2))
    learn(mother, later, "family", change="corrected", replaces=wrong)
    assert known(mother) == standing
