import pytest

from tests.grounding.scenes import remember


@pytest.mark.parametrize(
    ("words", "claim"),
    [
        ("碰见老雷他跟我讲[我在油田开了十年车]", "我在油田开了十年车"),
        ("我堂弟来电话说，[我包了个鱼塘]。", "我包了个鱼塘"),
        ("我儿子说[我要换工作]", "我要换工作"),
        ("Hazel says, I sold the farm. [I live in town now].", "I live in town now"),
        ("做了个怪梦。[我在开火车]。", "我在开火车"),
    ],
)
def test_the_i_of_another_speaker_or_of_a_dream_is_not_hers(words, claim):
    assert remember(words, claim)[0] is None


@pytest.mark.parametrize(
    ("words", "claim"),
    [
        ("我跟你讲，[我在油田开了十年车]。", "我在油田开了十年车"),
        ("大夫跟我说，我有胆结石。", "大夫跟我说，我有胆结石"),
        ("老雷说，我爱喝酒。[我自己爱喝茶]。", "我自己爱喝茶"),
        ("梦见发大水，吓醒了。[我住在江边]。", "我住在江边"),
    ],
)
def test_her_own_voice_is_heard_beside_them(words, claim):
    memory, _ = remember(words, claim)
    assert (memory.statement.text, memory.about) == (claim, "self")
