"""The rules that need no database."""

from datetime import UTC, datetime

import pytest

from companion.privacy.requests import find_request
from core.models import Elder
from stories.life import dating
from stories.prose import differences
from stories.prose.correcting import corrections_in
from stories.prose.tidying import tidy
from stories.threads.retelling import what_is_new


@pytest.mark.parametrize(
    ("said", "written"),
    [
        ("嗯，那个，我我在在林场伐木啊，你知道吧。", "我在林场伐木。"),
        ("我跟你說喔，那天喔我就蹲在車站，對吧。", "那天我就蹲在車站。"),
        ("上回跟你说的那台机器啊，后来修好了。", "那台机器，后来修好了。"),
        ("是她收留我，我就在那儿洗碗。", "是她收留我，我就在那儿洗碗。"),
        ("现在在家，可是是他先走的，名额只有一个。", "现在在家，可是是他先走的，名额只有一个。"),
        ("他昨天说的话我还记得。", "他昨天说的话我还记得。"),
        ("那天我说不去，他就哭了。", "那天我说不去，他就哭了。"),
        ("Well, um, I I was a nurse in, uh, Korea, you know.", "I was a nurse in Korea."),
        ("The well ran dry, and he gave in, so we left.", "The well ran dry, and he gave in, so we left."),
        ("He gave in, Mother said.", "He gave in, Mother said."),
        ("嗯，就是。", ""),
    ],
)
def test_tidying_removes_only_what_is_no_part_of_the_story(said, written):
    assert tidy(said) == written


@pytest.mark.parametrize(
    ("said", "swap"),
    [
        ("不是二姐，是三姐。", ("二姐", "三姐")),
        ("那回是在瀋陽，不是大連啦。", ("大连", "瀋陽")),
        ("记错了不是师傅是我同事跟我一年进厂的", ("师傅", "同事")),
        ("It wasn't my uncle, it was my cousin.", ("uncle", "cousin")),
        ("That was Atlantic City, not Coney Island.", ("coney island", "Atlantic City")),
        ("I said Reno but I meant Elko.", ("reno", "Elko")),
    ],
)
def test_corrections_are_read_in_either_order(said, swap):
    assert [(found.wrong, found.right) for found in corrections_in(said)] == [swap]


@pytest.mark.parametrize(
    ("retold", "new"),
    [
        ("是我妈把他背回来的，我爹请的大夫。", ""),
        ("我妈把他背回来，我爹去请大夫，花了三块钱。", "我爹去请大夫，花了三块钱。"),
        ("我爹没去请大夫。", "我爹没去请大夫。"),
    ],
)
def test_a_retelling_keeps_a_new_clause_with_its_subject(retold, new):
    assert what_is_new(retold, ["我妈把他背回来，我爹去请大夫。"]) == new


@pytest.mark.parametrize(
    ("text", "born", "stage"),
    [
        ("我十六歲就上台北。", None, "youth"),
        ("我闺女八岁那年发高烧。", None, ""),
        ("我儿子小时候很淘气。", None, ""),
        ("我结婚那天下大雪。", None, "adulthood"),
        ("1968年我去了新疆。", None, ""),
        ("1968年我去了新疆。", 1950, "youth"),
        ("When I was nine our barn burned.", None, "childhood"),
    ],
)
def test_only_her_own_time_places_a_story(text, born, stage):
    when = dating.when(text, datetime(2026, 3, 1, tzinfo=UTC), Elder(birth_year=born))
    assert (when.stage if when else "") == stage


def test_a_diff_marks_words_and_reads_as_both_versions():
    old, new = ["是我师傅把我背出来的。", "天很冷。"], ["那年着火。", "是我同事把我背出来的。"]
    pieces = differences.between(old, new)
    assert "".join(piece.text for piece in pieces if piece.kind != "added") == "".join(old)
    assert "".join(piece.text for piece in pieces if piece.kind != "removed") == "".join(new)
    assert differences.Piece("removed", "师傅") in pieces


def test_a_correction_does_not_double_the_word_that_follows():
    [correction] = corrections_in("不对，是在温州外头，不是舟山。")
    assert correction.mend("船在舟山外头遇上台风。") == "船在温州外头遇上台风。"


@pytest.mark.parametrize(
    "flourish",
    ["not a scratch on her", "not a soul in sight", "not a trace of it left", "never a cross word between us"],
)
def test_a_flourish_in_a_story_is_no_wish_to_hide_it(flourish):
    assert find_request(f"There stood our cow, {flourish}.") is None
    assert find_request("Not a word to my daughter.")


@pytest.mark.parametrize(
    ("story", "turn", "mended"),
    [
        ("We wintered in Duluth.", "No, I tell a lie, it wasn't Duluth, it was Fargo.", "We wintered in Fargo."),
        ("We wintered in Duluth.", "I tell a lie, it was Fargo.", "We wintered in Fargo."),
        ("We wintered in Duluth.", "Did I say Duluth? I meant Fargo.", "We wintered in Fargo."),
        ("We wintered in Duluth.", "Sorry, Fargo, not Duluth.", "We wintered in Fargo."),
        ("We wintered in Duluth.", "I tell a lie, it was January.", "We wintered in Duluth."),
        ("Ray drove me to Duluth with Tom.", "I got that wrong, it was Walter.", "Ray drove me to Duluth with Tom."),
        ("我爹给我买了头驴。", "瞧我这记性，哪是驴啊，是骡子。", "我爹给我买了头骡子。"),
        ("我在基隆做報關。", "啊不是基隆啦，高雄才對。", "我在高雄做報關。"),
        ("坐了三天火车。", "说错了，是四天。", "坐了四天火车。"),
        ("坐了三天火车，又走了两天。", "说错了，是四天。", "坐了三天火车，又走了两天。"),
    ],
)
def test_a_correction_mends_the_word_that_she_means_and_no_other(story, turn, mended):
    for said in corrections_in(turn):
        if correction := said.aimed_at(story):
            story = correction.mend(story)
    assert story == mended
