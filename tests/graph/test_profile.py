"""The profile says what her memories say, and no more."""

from datetime import UTC, datetime

import pytest

from core import consents
from memory import review
from memory.graph.profile import wording
from tests.graph.conftest import scope_for, settle
from tests.support.factories import remembered
from tests.support.openai_server import OpenAIServer, Reply


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        ("我老家在宁波。", "林秀英", "林秀英老家在宁波。"),
        ("我女儿每个星期六来看我", "林秀英", "林秀英的女儿每个星期六来看林秀英。"),
        ("我爱吃鱼，我不吃肉", "林秀英", "林秀英爱吃鱼，不吃肉。"),
        ("我今年八十二了", "林秀英", "林秀英今年八十二了（2026年3月说）。"),
        ("我们家有五个孩子", "林秀英", "林秀英说：“我们家有五个孩子”。"),
        ("I always take my tea black", "Peg", "Peg says: “I always take my tea black”."),
        ("I usually watch the snooker", "Peg", "Peg usually watches the snooker."),
        ("I don't like coffee.", "Peg", "Peg doesn't like coffee."),
        ("I'm from Leeds", "Peg", "Peg is from Leeds."),
        ("My son lives in Perth", "Peg", "Peg’s son lives in Perth."),
        ("I get up at six and feed the hens", "Peg", "Peg says: “I get up at six and feed the hens”."),
    ],
)
def test_her_words_in_the_third_person(text, name, expected):
    assert wording.told(text, name, datetime(2026, 3, 1, tzinfo=UTC), "zh-Hans") == expected


def entry(api, elder):
    return [row["text"] for row in api.results(f"subjects/{elder.pk}/profile")]


def test_it_holds_lasting_facts_each_cited_and_follows_a_correction(mother, daughter, api):
    remembered(mother, "我老家在宁波", "profile")
    opera = remembered(mother, "我最爱听粤剧", "preference")
    remembered(mother, "我膝盖疼", "discomfort")
    remembered(mother, "我明天去理发", "plan")
    remembered(mother, "我爱吃榴莲", "preference", status="review")
    settle(mother)
    rows = api.results(f"subjects/{mother.pk}/profile")
    assert [(row["section"], row["text"], row["sources"][0]["quote"]) for row in rows] == [
        ("background", "林秀英老家在宁波。", "我老家在宁波"),
        ("tastes", "林秀英最爱听粤剧。", "我最爱听粤剧"),
    ]
    review.correct(scope_for(daughter, mother), opera.pk, "最爱听越剧")
    assert entry(api, mother) == ["林秀英老家在宁波。"]
    settle(mother)
    assert entry(api, mother)[1] == "小芳记下：“最爱听越剧”。"


@pytest.fixture
def tastes(mother):
    remembered(mother, "我爱听越剧", "preference")
    remembered(mother, "我不爱吃辣", "preference")
    return ["林秀英爱听越剧。", "不爱吃辣。"]


@pytest.mark.parametrize(
    ("facts", "text", "kept"),
    [
        ([0, 1], "林秀英爱听越剧，另外不爱吃辣。", True),
        ([0, 1], "林秀英爱听越剧，也爱吃辣。", False),
        ([0, 1], "林秀英从小爱听越剧，不爱吃辣。", False),
        ([0, 1], "林秀英不爱听越剧，爱吃辣。", False),
        ([0], "林秀英爱听越剧，不爱吃辣。", False),
        ([0, 7], "林秀英爱听越剧。", False),
        ([], "林秀英是一位慈祥的老人。", False),
    ],
)
def test_a_model_may_join_facts_and_change_none(mother, api, tastes, facts, text, kept):
    with OpenAIServer({"sentences": [{"facts": facts, "text": text}]}) as server, server.configured("LLM"):
        settle(mother)
        settle(mother)
    assert len(server.requests) == 1
    assert entry(api, mother) == ([text] if kept else tastes)


def test_without_the_model_or_consent_the_built_in_wording_stands(mother, daughter, api, tastes):
    with OpenAIServer(Reply("no", status=401)) as server, server.configured("LLM"):
        settle(mother)
        assert entry(api, mother) == tastes
        consents.withdraw(scope_for(daughter, mother), "providers")
        remembered(mother, "我老家在宁波", "profile")
        settle(mother)
    assert len(entry(api, mother)) == 3 and len(server.requests) == 1
