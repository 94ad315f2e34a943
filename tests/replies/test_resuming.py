import pytest

from tests.replies.calls import Talk


@pytest.mark.parametrize(
    ("language", "lines", "place"),
    [
        ("zh-Hans", ["那年冬天，我们半夜赶着马车过了河", "等会儿，我去开个窗户", "我说到哪儿了"], "赶着马车"),
        ("zh-Hant", ["那時候，我們天天走路去學校", "有人按門鈴，我去看一下", "剛剛講到哪裡"], "走路去學校"),
        (
            "en",
            [
                "When I was nine we took the ferry over to see the lights",
                "Just a minute, the cat wants feeding",
                "Where was I?",
            ],
            "you took the ferry",
        ),
    ],
)
async def test_where_she_was_is_the_story_and_not_the_interruption(language, lines, place):
    assert place in (await Talk(language).say_all(*lines))[-1]
