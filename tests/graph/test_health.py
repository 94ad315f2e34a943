"""The health page counts what she said, against what she usually says."""

import pytest

from core import consents
from core.models import Role
from memory import forgetting
from memory.health import signs, trends
from memory.observations import intake
from tests.api.clients import bearer
from tests.graph.conftest import scope_for
from tests.portal.family import days_ago, url
from tests.support.factories import caregiver, remembered, talk


@pytest.mark.parametrize(
    ("text", "category", "trouble"),
    [
        ("這幾天晚上都睡不太好", "sleep", True),
        ("昨晚只睡了四个钟头", "sleep", True),
        ("昨晚睡得不错", "sleep", False),
        ("一觉睡到天亮", "sleep", False),
        ("每天睡差不多八个小时", "sleep", False),
        ("没什么胃口", "diet", True),
        ("早上的药忘了吃", "medication", True),
        ("每天吃一片降压药", "medication", False),
        ("每天吃止痛药", "medication", False),
        ("前两天膝盖疼，现在好多了", "discomfort", False),
        ("头晕一直不见好", "discomfort", True),
        ("I hardly slept a wink", "sleep", True),
        ("I slept like a log", "sleep", False),
        ("My knee doesn't hurt any more", "discomfort", False),
        ("My back is no better", "discomfort", True),
    ],
)
def test_trouble_is_told_from_a_mere_mention(text, category, trouble):
    assert signs.is_trouble(text, category) == trouble


def weeks_of(elder, usual, lately, category="sleep"):
    for days, text in [(range(16, 64, 4), usual), (range(0, 12, 2), lately)]:
        for day in days:
            with days_ago(day):
                remembered(elder, text, category) if text else talk(elder, "今天天气不错")


@pytest.mark.parametrize(
    ("usual", "lately", "category", "changes"),
    [
        ("睡得挺好", "夜里睡不着", "sleep", ["more_trouble"]),
        ("夜里睡不着", "夜里睡不着", "sleep", []),
        ("", "睡得挺好", "sleep", []),
        ("下楼走了两圈", "", "activity", ["less_mentioned"]),
    ],
)
def test_change_is_against_her_own_baseline(mother, daughter, usual, lately, category, changes):
    weeks_of(mother, usual, lately, category)
    assert [flag.change for flag in trends.flags(scope_for(daughter, mother))] == changes


def test_only_her_own_sure_words_are_counted_once_a_day(mother, daughter, api, browser):
    scope = scope_for(daughter, mother)
    for text in ("膝盖疼", "腰也疼"):
        remembered(mother, text, "discomfort")
    with days_ago(1):
        remembered(mother, "头疼", "discomfort", status="expired")
    with days_ago(2):
        remembered(mother, "老伴牙疼", "discomfort", about="other")
        remembered(mother, "脚疼", "discomfort", status="review")
        forgetting.delete(scope, remembered(mother, "胃疼", "discomfort").pk)
    intake.observe(scope, "note", "妈妈中午没胃口，邻床在咳嗽")
    report = api.ok("GET", f"subjects/{mother.pk}/health?weeks=4")
    last = {series["category"]: series["weeks"][-1] for series in report["series"]}
    assert [last["discomfort"][name] for name in ("trouble_days", "talking_days", "noted_days")] == [2, 3, 0]
    assert (last["diet"]["trouble_days"], last["diet"]["noted_days"]) == (0, 1)
    assert not report["has_baseline"] and not report["flags"]
    page = browser.get(url("health", mother) + "?weeks=many").text
    assert "膝盖疼" in page and "Too early to compare" in page and "not a measurement or a diagnosis" in page


def test_it_needs_its_own_consent_and_permission(mother, daughter, api, browser):
    weeks_of(mother, "", "夜里睡不着")
    path, brother = f"subjects/{mother.pk}/health", caregiver(mother, Role.EDITOR, sees_health=False)
    bearer(brother).refused(403, "GET", path)
    assert not trends.flags(scope_for(brother, mother))
    for_staff = bearer(caregiver(mother, Role.STAFF)).ok("GET", path)
    assert "6 of the 6 days" in for_staff["flags"][0]["text"] and "睡不着" not in str(for_staff)
    consents.withdraw(scope_for(daughter, mother), "health")
    api.refused(403, "GET", path)
    assert "睡不着" not in browser.get(url("health", mother)).text
    browser.force_login(brother)
    assert browser.get(url("health", mother)).status_code == 403
