"""She takes back one word and gives another."""

import pytest

from companion.grounding.gate import check
from companion.grounding.slips import slips_in
from tests.builtin.talk import dialogue, extract, told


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


@pytest.mark.parametrize(
    ("line", "recap", "wrong", "right"),
    [
        ("昨天我跟你说儿子在南京，其实是在镇江", "儿子在南京", "南京", "镇江"),
        ("那天我跟你講女婿做水電，結果人家是做裝潢的啦", "女婿做水電", "水電", "裝潢"),
        ("I said my niece teaches art, but actually she teaches music", "my niece teaches art", "art", "music"),
    ],
)
def test_she_repeats_what_she_told_another_day_to_put_it_right(line, recap, wrong, right):
    [slip] = slips_in(dialogue(line).lines)
    assert [line[part.start : part.end] for part in (slip.told, slip.wrong, slip.right)] == [recap, wrong, right]
    assert not stored(line)


@pytest.mark.parametrize(
    "line",
    [
        "上回我跟你说儿子在南京，他媳妇是在镇江",
        "上回我跟你说儿子在南京，人家在银行上班",
        "上回我说大孙女学护理，小孙女不一样，其实学的是美术",
        "前两天跟你说孙女属兔，其实我是属龙",
        "I told you my son is a dentist, actually he's a saint",
        "I told you my grandson was studying law, actually it's hard work",
    ],
)
def test_repeating_it_to_add_something_is_no_correction(line):
    assert not list(slips_in(dialogue(line).lines))


def test_a_denial_that_repeats_the_verb_mends_only_the_same_persons_fact():
    assert stored("我儿子学的是物理。/说错了，学的不是物理，是化学。")[0].statement.text == "我儿子学的是化学"
    assert "儿子是护士" not in str(stored("我儿子是老师。/说错了，女儿不是老师，是护士。"))


def test_a_story_survives_her_correcting_who_was_in_it():
    turns = ("那年我在码头扛大包，把脚砸了，是我表弟用三轮车把我送到卫生所的。", "不对不对，不是表弟，是堂弟。")
    [story] = check(extract(*turns), dialogue(*turns))[0].stories
    assert "堂弟" in told(story) and "表弟" not in told(story)
