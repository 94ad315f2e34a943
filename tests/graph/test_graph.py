"""Themes, upkeep, and how taking something back reaches the graph."""

import json
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from core import clock, consents
from core.access import Purpose, access_elder
from core.custody import personal_data
from core.sources import retraction
from core.work import jobs
from memory import forgetting, review
from memory.graph import aliases, reading, renaming, things, upkeep
from memory.graph.models import Entity, Evidence, ProfileSentence, Snapshot
from memory.models import Memory
from tests.graph.conftest import people, scope_for, settle
from tests.portal.family import days_ago, url
from tests.support.factories import caregiver, companion_scope, remembered, talk


@pytest.mark.parametrize(
    ("text", "category", "expected"),
    [
        ("我最爱听越剧", "preference", [("likes", "听越剧")]),
        ("我不喜歡喝咖啡，喜歡喝烏龍茶", "preference", [("dislikes", "喝咖啡"), ("likes", "喝烏龍茶")]),
        ("每天早上都去公园打太极", "habit", [("habits", "打太极")]),
        ("我最近在学书法", "habit", [("learning", "书法")]),
        ("我当了三十年小学老师", "profile", [("work", "小学老师")]),
        ("以前爱跳舞，现在不跳了", "preference", []),
        ("我不是很喜欢吃辣", "preference", [("dislikes", "吃辣")]),
        ("我从来没喜欢过打牌", "preference", []),
        ("我没当过老师", "profile", []),
        ("我喜欢他那样的", "preference", []),
        ("I love a good crossword in the morning", "preference", [("likes", "crossword")]),
        ("I don't really like coffee", "preference", [("dislikes", "coffee")]),
        ("I used to love dancing", "preference", []),
        ("I was a district nurse for thirty years", "profile", [("work", "district nurse")]),
    ],
)
def test_what_a_fact_proposes(text, category, expected):
    assert list(things.find(text, category)) == expected


def names(user, elder, **which):
    nodes = reading.nodes(scope_for(user, elder))
    return {node.name for node in nodes if all(getattr(node, key) == value for key, value in which.items())}


def test_one_entity_under_two_themes_and_nothing_of_other_peoples(mother, daughter):
    remembered(mother, "我喜欢书法", "preference")
    remembered(mother, "我最近在学书法")
    remembered(mother, "老伴爱钓鱼", "preference", about="other")
    settle(mother)
    assert Entity.objects.get(key="书法").edges.count() == 2
    assert names(daughter, mother) == {"书法", "老伴"}


def shown(api, browser, elder):
    paths = ["profile", "persons", "graph", *(f"graph?snapshot_id={row.pk}" for row in Snapshot.objects.all())]
    answers = [api.send("GET", f"subjects/{elder.pk}/{path}").json() for path in paths]
    pages = [browser.get(url(route, elder)).text for route in ("profile", "persons", "graph")]
    return json.dumps([answers, pages], ensure_ascii=False)


@pytest.mark.parametrize("way", ["seal", "retract", "memory", "conversation", "words", "conversations", "family"])
def test_what_is_taken_back_is_gone_before_any_job_runs(mother, daughter, api, browser, way):
    memory = remembered(mother, "我女儿晓雯在昆明", "family", about="other")
    talk(mother, "我女儿要来")
    settle(mother)
    jobs.enqueue(upkeep.SNAPSHOT, mother)
    settle(mother)
    assert shown(api, browser, mother).count("晓雯") > 6
    scope, turn = access_elder(daughter, mother.pk, Purpose.MANAGE), memory.spans.get().turn
    passages = [retraction.Passage(turn, 0, len(turn.text))]
    {
        "seal": lambda: retraction.seal(scope, passages),
        "retract": lambda: retraction.retract(scope, passages, erase=True),
        "memory": lambda: forgetting.delete(scope, memory.pk),
        "conversation": lambda: personal_data.erase_conversation(scope, turn.conversation_id),
        "words": lambda: personal_data.erase_words(scope),
    }.get(way, lambda: consents.withdraw(scope, way))()
    for _before_and_after_the_jobs in range(2):
        assert not {"晓雯", "昆明"} & {word for word in ("晓雯", "昆明") if word in shown(api, browser, mother)}
        assert way == "family" or not aliases.groups(companion_scope(mother))
        settle(mother)
    if way in ("retract", "memory", "conversation", "words"):
        assert not Entity.objects.filter(key__in=["晓雯", "昆明"]) and not ProfileSentence.objects.exists()


def test_health_and_doubt_are_guarded_in_the_graph(mother, daughter):
    remembered(mother, "我儿子志强得了糖尿病", "family", about="other", touches_health=True)
    remembered(mother, "我爱吃榴莲", "preference", status="review")
    settle(mother)
    assert names(daughter, mother) == {"志强"}
    assert not names(caregiver(mother, sees_health=False), mother)


def test_a_corrected_name_replaces_the_old_one(mother, daughter):
    memory = remembered(mother, "我女儿小芳在上海", "family", about="other")
    settle(mother)
    review.correct(scope_for(daughter, mother), memory.pk, "女儿小丽在上海")
    settle(mother)
    assert list(people(daughter, mother)) == ["小丽"]
    assert not any("小芳" in group for group in aliases.groups(companion_scope(mother)))


def test_the_cost_of_a_write_does_not_grow_with_the_store(mother):
    def queries_for(text):
        remembered(mother, text, "family", about="other")
        with CaptureQueriesContext(connection) as queries:
            settle(mother)
        return len(queries)

    def fill(start):
        for number in range(start, start + 6):
            remembered(mother, f"我儿子第{number}次来电话", "plan")
        settle(mother)

    fill(0)
    remembered(mother, "我爱吃鱼", "preference")
    queries_for("我孙女爱笑")
    before = queries_for("我侄子爱笑")
    Memory.objects.filter(content="我侄子爱笑").update(status="superseded")
    fill(6)
    assert queries_for("我外甥爱笑") == before


def test_compaction_archives_trims_and_keeps_what_matters(mother, daughter):
    with days_ago(800):
        talk(mother, "我同学老赵来过", "我表哥来过")
        settle(mother)
    with days_ago(200):
        talk(mother, "我同事老刘来过")
        remembered(mother, "我十九岁到沈阳进的厂", "event")
        settle(mother)
    talk(mother, *["我老伴又去买菜了"] * 40)
    settle(mother)
    upkeep.compact_daily()
    settle(mother)
    assert names(daughter, mother, archived=True) == {"老刘"}
    assert names(daughter, mother, archived=False) == {"表哥", "沈阳", "老伴"}
    assert Evidence.objects.filter(word="老伴").count() == upkeep.LONGEST_CHAIN + 1
    spouse = people(daughter, mother)["老伴"]
    assert (spouse.mentions, round(spouse.weight)) == (40, 40)
    with clock.at(clock.now() + timedelta(days=90)):
        assert round(people(daughter, mother)["老伴"].weight) == 20
    talk(mother, "我同事老刘又来了")
    settle(mother)
    assert not names(daughter, mother, archived=True)


def test_snapshots_show_that_week_and_are_bounded(mother, api):
    with days_ago(200):
        talk(mother, "我老伴去买菜了")
        settle(mother)
    for week in range(upkeep.SNAPSHOTS_KEPT + 1, 0, -1):
        with days_ago(7 * week):
            upkeep.snapshot_weekly()
            jobs.run(jobs.waiting().get(kind=upkeep.SNAPSHOT).pk)
    talk(mother, "我孙子来了")
    settle(mother)
    kept = api.results(f"subjects/{mother.pk}/graph/snapshots")
    assert len(kept) == upkeep.SNAPSHOTS_KEPT
    assert [row["name"] for row in api.results(f"subjects/{mother.pk}/graph?snapshot_id={kept[0]['id']}")] == ["老伴"]


def test_deleting_a_memory_spares_its_neighbour_and_a_mended_name(mother, daughter):
    scope, gone = scope_for(daughter, mother), remembered(mother, "我爱吃鱼，我女儿小方在昆明", "preference")
    kept = Memory.objects.create(
        elder=mother, content="女儿小方在昆明", type="general", category="family", about="other", said_at=gone.said_at
    )
    kept.spans.set(gone.spans.all())
    renaming.mend_name(scope, "小方", "小芳")
    settle(mother)
    forgetting.delete(scope, gone.pk)
    settle(mother)
    assert names(daughter, mother) == {"小芳", "昆明"} and renaming.mends(scope).exists()
