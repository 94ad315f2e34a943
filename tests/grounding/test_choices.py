import pytest

from companion.grounding.choices import settled


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        ("您早上喝粥还是喝奶", "后一个", "您早上喝奶"),
        ("您平常搭公車還是捷運", "捷運啦", "您平常搭捷運"),
        ("您喜欢唱歌还是书法", "书法", "您喜欢书法"),
        ("您喜欢喝茶还是咖啡", "前头那个", "您喜欢喝茶"),
        ("您喜欢喝茶还是咖啡", "都喜欢", "您喜欢喝茶和咖啡"),
        ("您是早上去散步，还是傍晚去", "傍晚", "您是傍晚去"),
        ("您平时是自己做饭，还是去食堂吃", "食堂", "您平时是去食堂吃"),
        ("您喜欢喝茶还是咖啡", "都不喜欢", ""),
        ("您喜欢喝茶还是咖啡", "不喝咖啡", ""),
        ("您喜欢红茶还是绿茶", "茶", ""),
    ],
)
def test_only_a_plain_pick_settles_a_choice(question, answer, expected):
    assert settled(question, answer) == expected
