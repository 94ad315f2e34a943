import pytest

from tests.builtin.talk import extract, remembered


@pytest.mark.parametrize(
    "turns",
    [
        ["我有三万块钱藏在米缸里，这个你别记啊。"],
        ["有件事我跟你说一下，你别记。", "我把房本给小儿子了。"],
        ["我女儿在闹离婚。", "今天挺冷。", "我女儿离婚的事你忘了吧。"],
        ["我女儿说她欠了债。", "我女儿说的那个事你别记。"],
        [
            "我年轻时候偷过队里的粮食，半夜背回家的。",
            "companion: 后来呢？",
            "后来队长知道了也没吭声。",
            "这段你别记啊。",
        ],
        ["My son is in prison.", "Oh, forget I said that."],
        ["不说这个了，心里难受。"],
        ["我存折密码是██████。"],
        ["我██吃辣的。"],
    ],
)
def test_withheld_words_leave_nothing_and_the_next_fact_is_kept(turns):
    found = extract(*turns, "我喜欢养月季。")
    assert [memory.statement.text for memory in found.memories] == ["我喜欢养月季"]
    assert [statement.text for statement in found.summary] == ["我喜欢养月季"]
    assert not found.stories


def test_the_rest_of_a_line_with_a_secret_counts():
    assert remembered("我银行卡密码██████我平时爱听黄梅戏") == ["我平时爱听黄梅戏"]


def test_a_reminder_is_no_request_to_forget():
    assert len(remembered("我忘了吃药了。", "别忘了明天我要去体检。")) == 2


def test_a_secret_asked_inside_a_story_is_part_of_the_story():
    [story] = extract("那年我娘病重，临走我娘跟我说，别告诉你爹，我就一直瞒着他。").stories
    assert "别告诉你爹" in story.sentences[0].text
