import pytest

from companion.builtin.lexicon import lexicon_of
from companion.extraction.proposals import Extraction, MemoryProposal, Quote, Statement
from companion.grounding.gate import check
from tests.builtin.talk import dialogue, extract, remembered

RAMBLING = [
    "嗯，这个事情嘛，我觉得。",
    "我们那个时候就，就是。",
    "反正现在都是这样子的，因为。",
    "你，你血压高就要少吃盐。",
    "我也去过好几回了，然后我就。",
    "我是蛮喜欢的。",
    "小孩要上班，父母总是不放心的，所以。",
    "高血脂。",
    "我们都是坐车过去的，到那边以后我。",
]


def test_rambling_talk_leaves_only_what_can_be_read_alone():
    facts = ["我孙女今年十二岁了。", "我这两天膝盖疼得厉害。", "我现在不抽烟了。"]
    assert remembered(*RAMBLING[:5], *facts, *RAMBLING[5:]) == [fact.rstrip("。") for fact in facts]


@pytest.mark.parametrize(
    "said",
    [
        "现在的年轻人啊都不爱做饭，天天点外卖。",
        "听说吃多了阿司匹林会胃出血。",
        "歌里唱的嘛，我家住在黄土高坡。",
        "对对对，我是百万富翁，我天天吃鲍鱼，行了吧。",
        "我可太喜欢排队了，一排俩钟头，气死人。",
        "我给你念念啊，本人患有高血压多年。",
        "那個八點檔喔，那個媳婦有夠壞，婆婆還得了癌症。",
    ],
)
def test_generalities_hearsay_quotation_and_irony_are_no_memories(said):
    assert remembered(said) == []


def test_a_clause_that_she_never_finished_is_left_off():
    assert remembered("我最爱吃红烧肉，因为我") == ["我最爱吃红烧肉"]


def test_singing_is_no_quotation_from_a_song():
    assert remembered("我每个礼拜都去上歌唱班。") == ["我每个礼拜都去上歌唱班"]


def stored(*turns):
    checked, _ = check(extract(*turns), dialogue(*turns))
    return [memory.statement.text for memory in checked.memories]


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("额，反正我我老家是山东的。", ["我老家是山东的"]),
        ("我呢退休以前是那个小学老师，然后就。", ["我退休以前是小学老师"]),
        ("我們家兄弟姐妹五個，我是老二，那個。", ["我們家兄弟姐妹五個，我是老二"]),
        ("我去年去了，额，桂林。", ["我去年去了桂林"]),
        ("我以前喜欢钓鱼，现在不钓了。", ["我以前喜欢钓鱼，现在不钓了"]),
        ("我以前喜欢那个，就是。", []),
        ("要是有钱，我就去北京玩。", []),
        ("你呢，每天打太极拳。", []),
        ("他说我有糖尿病。", []),
    ],
)
def test_a_whole_fact_is_picked_out_of_halting_talk_and_passes_the_gate(said, kept):
    assert stored(*RAMBLING[:5], said, *RAMBLING[5:]) == kept


@pytest.mark.parametrize(
    ("asked", "answer", "kept"),
    [
        ("Have you got grandchildren?", "Seven of them.", ["I have seven grandchildren"]),
        ("Do you have any cats?", "Yes, two.", ["I have two cats"]),
        ("您有孙子吗？", "三个。", ["我有三个孙子"]),
        ("Has your neighbour got grandchildren?", "Seven of them.", []),
    ],
)
def test_a_count_answers_whether_she_has_any(asked, answer, kept):
    assert stored(f"companion: {asked}", answer) == kept


def test_the_gate_does_not_widen_a_clean_claim_into_a_stammer():
    said = "我我不行我我一上楼就喘"
    claim = MemoryProposal(Statement("一上楼就喘", (Quote(1, 6, len(said)),)), "discomfort")
    checked, rejections = check(Extraction(memories=(claim,)), dialogue(said))
    assert not checked.memories
    assert [rejection.fell_back for rejection in rejections] == [False]


@pytest.mark.parametrize(("said", "ails"), [("玩得真痛快", False), ("爱喝酸奶", False), ("腰酸", True), ("头痛", True)])
def test_a_word_that_only_holds_an_ailment_is_none(said, ails):
    assert lexicon_of("zh").has("ailment", said) is ails


@pytest.mark.parametrize(
    "said", ["咱们岁数一大，腿脚也不方便了。", "那个时候我们吃个晚饭。", "哦，我们到昆明了。", "大概十分钟到医院拿药。"]
)
def test_what_may_be_anyones_or_is_one_step_of_a_tale_is_left_in_the_transcript(said):
    assert stored(*RAMBLING[:5], said, *RAMBLING[5:]) == []


@pytest.mark.parametrize("said", ["我倒是这个腰，一到阴天就疼", "我自己是耳朵，晚上都會嗡嗡叫", "我哥在包头"])
def test_a_complaint_stays_with_its_part_and_a_relative_with_his_town(said):
    assert stored(f"{said}。") == [said]
