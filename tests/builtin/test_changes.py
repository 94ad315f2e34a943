import pytest

from companion.extraction.proposals import Extraction, MemoryProposal, Quote, Statement
from companion.grounding.gate import check
from tests.builtin.talk import dialogue, extract


def checked(*turns):
    memories = check(extract(*turns), dialogue(*turns))[0].memories
    return [(memory.statement.text, memory.change, memory.replaces) for memory in memories]


@pytest.mark.parametrize(
    ("said", "change", "replaces"),
    [
        ("我现在不喝咖啡了", "changed", ""),
        ("以前爱吃辣，现在吃不了了", "changed", ""),
        ("阿司匹林从一片减到半片了", "changed", "一片"),
        ("我搬到養老院來住了", "changed", ""),
        ("感冒好了", "changed", ""),
        ("明天的体检不去了", "cancelled", ""),
        ("我说错了是老二", "corrected", ""),
        ("她不是护士，是药剂师", "corrected", "护士"),
        ("I don't drink coffee any more", "changed", ""),
        ("The dentist's been cancelled", "cancelled", ""),
        ("Bridge is on Thursdays now, not Tuesdays", "changed", "Tuesdays"),
        ("我不吃羊肉", "", ""),
        ("我每天七点不到就出门了", "", ""),
        ("我小时候搬到天津的", "", ""),
    ],
)
def test_a_change_is_proposed_with_its_kind_and_the_old_value(said, change, replaces):
    assert checked(said) == [(said, change, replaces)]


@pytest.mark.parametrize(
    ("question", "answer", "memory"),
    [
        ("您还喝咖啡吗？", "不喝了。", "我不喝咖啡了"),
        ("您头还晕吗？", "不晕了。", "我头不晕了"),
        ("Do you still drive?", "No, not any more.", "I don't drive any more"),
    ],
)
def test_an_echo_of_the_question_tells_of_a_change(question, answer, memory):
    assert checked(f"companion: {question}", answer) == [(memory, "changed", "")]


def test_a_correction_does_not_reach_into_her_next_sentences():
    assert checked("上回我说错了，在兰州的是老三，不是老二。现在的孩子都忙。豆浆我不喝了。") == [
        ("在兰州的是老三，不是老二", "corrected", "老二"),
        ("豆浆我不喝了", "changed", ""),
    ]


def test_weather_that_stops_is_no_change_in_her_life():
    assert checked("雨不下了。", "电视不响了。") == []


def test_the_gate_refuses_a_change_that_her_words_do_not_show():
    proposal = MemoryProposal(
        Statement("我爱喝茶", (Quote(1, 0, 4),)), "preference", change="corrected", replaces="咖啡"
    )
    passed, rejections = check(Extraction(memories=(proposal,)), dialogue("我爱喝茶"))
    assert [(memory.change, memory.replaces) for memory in passed.memories] == [("", "")]
    assert [rejection.reason for rejection in rejections] == ["change"]


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("上回我说错了，老周不是我邻居，是我同学。", "老周不是我邻居，是我同学"),
        ("小敏不是我孫女，是我外孫女。", "小敏不是我孫女，是我外孫女"),
        ("I got that wrong yesterday, Joan isn't my cousin, she's my aunt.", "Joan isn't my cousin, she's my aunt"),
    ],
)
def test_a_correction_keeps_its_right_half_and_not_her_owning_up(said, kept):
    assert [text for text, _change, _replaces in checked(said)] == [kept]


def test_a_plan_needs_words_that_look_ahead():
    kinds = [
        extract(said).memories[0].category for said in ("I'm in the walking group", "我跟老同學約了禮拜六喝下午茶")
    ]
    assert kinds == ["habit", "plan"]


def test_an_event_keeps_the_day_on_which_it_happened():
    assert "出嫁那天" in extract("我出嫁那天，我妈给我缝了两床被子。").memories[0].statement.text


def test_a_question_with_no_mark_is_no_memory():
    assert checked("我那件毛衣是要給誰的", "上禮拜二晚上我在做什麼") == []


def test_a_correction_with_no_pauses_takes_back_one_word_and_leaves_no_scrap():
    assert checked("上回我记岔了不是兰州我女儿是在西宁教书") == [("我女儿是在西宁教书", "corrected", "兰州")]
