"""She takes back one word and gives another."""

import pytest

from companion.grounding.gate import check
from tests.builtin.talk import dialogue, extract


def stored(turns):
    turns = turns.split("/")
    return check(extract(*turns), dialogue(*turns))[0].memories


@pytest.mark.parametrize(
    ("turns", "kept", "wrong"),
    [
        ("我外孙叫浩浩。/哎呀不对，瞧我这记性，叫涛涛。", "我外孙叫涛涛", "浩浩"),
        ("我老伴姓周。/错了错了，姓邹。", "我老伴姓邹", "周"),
        ("我闺女住在无锡。/companion: 闺女平时都忙些什么？/呸，什么无锡，是常熟。", "我闺女住在常熟", "无锡"),
        ("我儿子在银行上班。/说错了，老糊涂了，在邮局。", "我儿子在邮局上班", "银行"),
        ("我每天早上吃两片降压药。/等一下，不对，是一片。", "我每天早上吃一片降压药", "两"),
        ("我兒子住在台中。/講錯了，歹勢，是彰化。", "我兒子住在彰化", "台中"),
        ("我大女儿叫小梅不对不对叫小兰", "我大女儿叫小兰", "小梅"),
        ("My son lives in Denver./Oh, what am I saying, Dallas.", "My son lives in Dallas", "Denver"),
        ("I have three grandchildren./Sorry, four.", "I have four grandchildren", "three"),
    ],
)
def test_the_new_word_takes_the_old_ones_place(turns, kept, wrong):
    assert [(memory.statement.text, memory.replaces) for memory in stored(turns)] == [(kept, wrong)]


@pytest.mark.parametrize(
    "turns",
    [
        "我儿子住在无锡。/不对，今天不是礼拜三。",
        "我老伴姓周。/不对，是电话响了。",
        "我儿子在北京。/companion: 他在那儿上班吗？/不是不是，在学校。",
        "My son lives in Denver./Sorry, dear.",
        "My son lives in Denver./Sorry, Margaret just came in.",
    ],
)
def test_an_apology_or_a_no_about_something_else_changes_nothing(turns):
    assert stored(turns)[0].statement.text == turns.split("/")[0][:-1]
