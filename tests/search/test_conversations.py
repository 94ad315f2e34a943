from datetime import datetime

import pytest
from django.core.exceptions import ValidationError

from core import clock, consents
from core.access import Purpose, access_elder
from core.custody import personal_data
from core.models import Consent, Mark, Speaker
from core.sources import conversations, retraction
from core.sources.retraction import Passage
from memory.search.asking import MAX_QUERY
from memory.search.models import Entry
from tests.search.conftest import index
from tests.support.factories import ElderFactory, companion_scope, talk

KIN = {
    "zh": [
        ("我表弟叫张伟。", "张伟住在重庆。", "我表弟开了二十年火锅店。"),
        ("我侄女叫李静。", "李静住在杭州。", "我侄女是一名护士。"),
        ("我邻居叫王强。", "王强住在沈阳。", "我邻居的职业是司机。"),
        ("我外甥叫赵磊。", "赵磊住在昆明。", "我外甥当警察好些年了。"),
    ],
    "en": [
        ("My cousin is called Alan.", "Alan lives in Denver.", "My cousin is a plumber."),
        ("My niece is called Bella.", "Bella lives in Boston.", "My niece is a nurse."),
        ("My nephew is called Carl.", "Carl lives in Austin.", "My nephew works as a driver."),
        ("My aunt is called Dora.", "Dora lives in Miami.", "My aunt was a teacher."),
    ],
}


def test_words_are_found_in_either_script_and_any_form(mother, search):
    for line in "我小時候在紡織廠做工", "We went swimming on Sundays", "今天天气不错":
        talk(mother, line)
    assert search("纺织厂") == search("小时候") == ["我小時候在紡織廠做工"]
    assert search("swam") == ["We went swimming on Sundays"]
    assert search("恐龙") == search(" ") == []


@pytest.mark.parametrize(
    ("tongue", "question"), [("zh", "住在杭州的那位是做什么工作的"), ("en", "What does the one in Boston do?")]
)
def test_a_second_hop_reaches_the_turn_that_shares_no_word(mother, search, tongue, question):
    for line in (line for column in zip(*KIN[tongue], strict=True) for line in column):
        talk(mother, line)
    index(mother)
    assert set(KIN[tongue][1][1:]) <= set(search(question, 3))


def test_a_pronoun_and_an_answer_are_read_with_what_came_before(mother, search):
    talk(mother, "我表姐在青岛", "早上有点凉", "菜也买好了", "她今年六十二岁")
    talk(mother, "我徒弟在西安", "他今年四十岁")
    talk(mother, (Speaker.COMPANION, "您最拿手的菜是什么？"), "狮子头")
    assert "她今年六十二岁" in search("在青岛的那位多大了", 2)
    assert "狮子头" in search("拿手菜", 2)


def test_a_named_speaker_is_asked_about_their_own_news(mother, search):
    talk(mother, (Speaker.OTHER, "Ruth, I adopted a puppy"), speaker_name="Joan")
    talk(mother, (Speaker.OTHER, "Joan, I adopted a kitten"), speaker_name="Ruth")
    assert search("What did Joan adopt?")[0] == "Ruth, I adopted a puppy"
    assert search("What did Ruth adopt?")[0] == "Joan, I adopted a kitten"


@pytest.mark.parametrize("when", ["上周二晚上", "2026-03-03", "3 Mar 2026", "03.03.2026", "3/3/2026"])
def test_a_time_finds_what_was_said_then(mother, search, when):
    for day, line in (1, "包了饺子"), (3, "看了场戏"), (10, "晒了被子"):
        with clock.at(datetime(2026, 3, day, 20, tzinfo=mother.zone)):
            talk(mother, line)
    with clock.at(datetime(2026, 3, 12, 9, tzinfo=mother.zone)):
        assert search(when)[0] == "看了场戏"


def test_meaning_reaches_the_end_of_a_long_turn(mother, search):
    long = (
        "We talked about the weather and the buses and the price of things in the shops. " * 12
        + "I am terrified of dogs."
    )
    for line in long, "I like tea.", "My son is tall.", "It is Monday.", "The lift is broken.":
        talk(mother, line)
    index(mother)
    assert search("害怕狗")[0] == long


@pytest.mark.parametrize("how", ["seal", "retract", "mask"])
def test_hidden_words_neither_match_nor_keep_a_vector(mother, search, how):
    turn = talk(mother, "我藏了金条，明天去赶集").turns.get()
    index(mother)
    assert search("金条")
    passages = [Passage(turn, 0, 5)]
    if how == "seal":
        retraction.seal(companion_scope(mother), passages)
    elif how == "retract":
        retraction.retract(companion_scope(mother), passages, erase=False)
    else:
        conversations.mask(turn, [(0, 5)])
    assert Entry.objects.values_list("terms", "vectors").get(row_id=turn.pk) == (None, None)
    assert search("金条") == [] and search("赶集")
    index(mother)
    assert search("金条") == []
    Mark.objects.all().delete()
    assert search("金条")


def test_a_mended_name_is_found_as_mended(mother, search):
    turn = talk(mother, "小军来过").turns.get()
    assert search("小军")
    Mark.objects.create(turn=turn, start=0, end=2, kind=Mark.Kind.MENDED, replacement="晓俊")
    assert (search("小军"), search("晓俊")) == ([], ["小军来过"])


def test_only_her_own_conversations_are_searched_and_only_with_consent(mother, daughter, search):
    managing = access_elder(daughter, mother.pk, Purpose.MANAGE)
    talk(ElderFactory(organisation=mother.organisation), "我也修过车床")
    conversations.note(managing, "她常提起车床")
    talk(mother, "我修过车床")
    assert search("车床") == ["我修过车床"]
    consents.withdraw(managing, Consent.Kind.FAMILY)
    assert search("车床") == []


def test_erasing_a_conversation_empties_its_entries(mother, daughter, search):
    call = talk(mother, "我修过车床")
    index(mother)
    assert search("车床")
    personal_data.erase_conversation(access_elder(daughter, mother.pk, Purpose.MANAGE), call.pk)
    assert search("车床") == []
    assert list(Entry.objects.values_list("gone", "terms", "vectors")) == [(True, None, None)]


def test_a_query_may_be_long_up_to_its_limit(mother, search):
    talk(mother, "我修过车床")
    index(mother)
    assert search(("今天下雨。" * MAX_QUERY)[: MAX_QUERY - 2] + "车床") == ["我修过车床"]
    with pytest.raises(ValidationError, match=str(MAX_QUERY)):
        search("床" * (MAX_QUERY + 1))
