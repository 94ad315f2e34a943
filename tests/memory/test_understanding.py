from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.understanding import find_clauses, find_emotions, find_people, find_places, find_topics, understand

NOW = datetime(2026, 3, 1, 9, tzinfo=ZoneInfo("Asia/Shanghai"))


def test_unpunctuated_speech_is_cut_at_connectives():
    said = "我的同事老周在纺织厂干了三十年后来他去了深圳然后我就退休了可是我没闲着因为孙子要人带"
    assert [clause.text for clause in find_clauses(said)] == [
        "我的同事老周在纺织厂干了三十年", "后来他去了深圳", "然后我就退休了", "可是我没闲着", "因为孙子要人带",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("said", "felt"),
    [
        ("我身体不好", []),
        ("那一年真难忘", ["nostalgia"]),
        ("我這幾天不太開心", ["sorrow"]),
        ("我一点也不后悔", []),
        ("别提多高兴了", ["joy"]),
        ("那时候苦啊，真不容易", ["hardship", "hardship"]),
        ("我爱吃苦瓜", []),
        ("I was never lonely, and so proud of her", ["pride"]),
        ("I'm not very happy", ["sorrow"]),
    ],
)
def test_emotions_mind_negation_and_lookalikes(said, felt):
    assert [tag.label for tag in find_emotions(said)] == felt


def test_what_is_unforgettable_or_not_good_is_neither_hardship_nor_joy():
    assert {tag.label for tag in find_topics("小时候的事真难忘，就是记性不好")} == {"childhood"}


@pytest.mark.parametrize(
    ("said", "people"),
    [
        ("我女儿小芳在上海当老师", [("女儿", "daughter", "小芳")]),
        ("我閨女美玲住在台中", [("閨女", "daughter", "美玲")]),
        ("桂兰是我妹妹", [("妹妹", "sister", "桂兰")]),
        ("我有个孙子，叫浩然", [("孙子", "grandson", "浩然")]),
        ("我的同事老周", [("同事", "colleague", "老周")]),
        ("张大夫说我小孙子没事", [("大夫", "doctor", "张大夫"), ("小孙子", "grandson", "")]),
        ("桥头有棵老桂花树，老柳树底下还种了小白菜", []),
        ("我女儿小时候胖，我儿子高兴得很", [("女儿", "daughter", ""), ("儿子", "son", "")]),
        ("我女儿叫我去吃老婆饼", [("女儿", "daughter", "")]),
        ("Tom, my son, rang on Monday", [("son", "son", "Tom")]),
        ("My neighbour Mrs. Jones came", [("neighbour", "neighbour", "Mrs. Jones")]),
    ],
)
def test_people_come_with_relation_role_and_name(said, people):
    assert [(person.relation, person.role, person.name) for person in find_people(said)] == people


def test_someone_elses_relative_is_not_hers():
    assert [person.hers for person in find_people("我儿子来了，她女儿没来")] == [True, False]


def test_a_time_before_a_place_is_no_part_of_its_name():
    assert not any("时候" in each.text for each in find_places("那时候厂里只有一台车床"))


def test_places_are_named_or_vague():
    places = find_places("我在北京第一机床厂上班，爱吃四川菜，老家那里没人了")
    assert [(each.text, each.vague) for each in places] == [("北京第一机床厂", False), ("老家", True), ("那里", True)]


def test_an_event_carries_its_topics_and_emotions_and_a_time_its_surroundings():
    found = understand("好的。去年我孫女考上了大學，我高興得一夜沒睡。", NOW)
    [event] = found.events
    assert event.text == "去年我孫女考上了大學，我高興得一夜沒睡"
    assert {"family", "joy"} <= set(event.topics) and event.emotions == ("joy",)
    assert found.times[0].phrase == "去年" and "孫女" in found.around(found.times[0])


PIECES = [
    "我女兒",
    "小芳",
    "不",
    "開心",
    "在臺北",
    "，",
    "後來",
    "█",
    "My son Tom ",
    "İ",
    "昨天",
    "叫",
    "厂",
    "\n",
    "😀",
]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_every_span_holds_her_own_characters(said):
    found = understand(said, NOW)
    for item in (*found.clauses, *found.topics, *found.emotions, *found.people, *found.places, *found.events):
        assert item.text == said[item.start : item.end] != ""


@pytest.mark.parametrize("word", ["钱花", "郁金香", "丁香", "杨梅", "杜鹃花", "金丝燕"])
def test_a_thing_with_the_shape_of_a_name_is_a_person_only_if_it_acts_as_one(word):
    assert not find_people(f"{word}没有了") and not find_people(f"跟{word}没关系")
    assert [person.name for person in find_people(f"{word}来看我了")] == [word]
