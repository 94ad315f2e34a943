import pytest

from tests.builtin.talk import remembered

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
