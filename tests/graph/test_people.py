"""Who is who in her life, and a caregiver's say in it."""

import pytest

from core.sources import overlays
from memory.graph import aliases
from memory.graph.profile import reading as profile
from stories.models import StorySentence
from tests.graph.conftest import people, scope_for, settle
from tests.portal.family import url
from tests.support.factories import ElderFactory, companion_scope, remembered, talk, told


def family_fact(elder, text, **fields):
    return remembered(elder, text, "family", about="other", **fields)


def also_means(elder, text):
    return aliases.expand(text, aliases.groups(companion_scope(elder)))


def test_a_relation_and_a_name_are_one_person(mother, daughter):
    talk(mother, "我闺女昨天来过")
    family_fact(mother, "我女儿小芳在上海教书")
    talk(mother, "小芳给我买了件棉袄", "他儿子可不像话")
    settle(mother)
    (person,) = people(daughter, mother).values()
    assert (person.name, person.mentions, person.theme) == ("小芳", 3, "family")
    assert {"女儿", "闺女"} <= also_means(mother, "小芳来电话了")
    assert "小芳" in also_means(mother, "我女兒好久沒來")
    assert not also_means(ElderFactory(), "小芳来电话了")
    assert not any(also_means(mother, text) for text in ("我孙女儿来了", "他女儿来了", "我小女儿来了"))


@pytest.mark.parametrize(
    ("first", "second", "unclear", "names"),
    [
        ("我女儿小芳在上海", "我女儿小丽是护士", "我女儿要来", ("小芳", "小丽", "女儿")),
        ("我大女兒淑芬在台北", "我小女兒美玲是護士", "我女兒要來", ("淑芬", "美玲", "女兒")),
        (
            "My daughter Susan teaches",
            "My daughter Carol is a nurse",
            "My daughter rang",
            ("Susan", "Carol", "daughter"),
        ),
    ],
)
def test_two_daughters_are_two_people(mother, daughter, first, second, unclear, names):
    talk(mother, first, unclear, second)
    settle(mother)
    found = people(daughter, mother)
    assert {name: person.mentions for name, person in found.items()} == dict.fromkeys(names, 1)
    assert set(found[names[2]].may_be) == set(names[:2])
    assert names[1].lower() not in also_means(mother, first)
    assert {name.lower() for name in names[:2]} <= also_means(mother, unclear)


@pytest.mark.parametrize(
    "lines", [("我有两个女儿", "我女儿小芳在上海", "我女儿要来"), ("我邻居老陈会修电视", "邻居家装修吵得很")]
)
def test_one_known_name_does_not_stand_for_several_people(mother, daughter, lines):
    talk(mother, *lines)
    settle(mother)
    assert [person.mentions for person in people(daughter, mother).values() if person.names] == [1]


def test_merging_and_parting(mother, daughter, browser, api):
    talk(mother, "我同事老王爱下棋", "我同事王建国住在对门")
    settle(mother)
    first, second = (people(daughter, mother)[name].id for name in ("老王", "王建国"))
    assert "Choose someone else" in browser.post(url("merge_person", mother, first), {"chosen": first}).text
    page = browser.post(url("merge_person", mother, first), {"chosen": second}, follow=True).text
    assert "爱下棋" in page and "住在对门" in page
    assert "王建国" in also_means(mother, "老王来了")
    api.ok("POST", f"subjects/{mother.pk}/persons/{first}/part", {"word_id": str(second)}, 204)
    assert {row["name"] for row in api.results(f"subjects/{mother.pk}/persons")} == {"老王", "王建国"}
    api.refused(400, "POST", f"subjects/{mother.pk}/persons/{first}/part", {"word_id": str(second)})


def test_a_mended_name_reaches_everything_and_later_calls(mother, daughter, browser, api):
    memory = family_fact(mother, "我女儿小方在上海", subject="小方")
    told(mother, "送小方上学", "那年我送小方去上学。")
    block = talk(mother, "把豆腐切成小方块").turns.get()
    talk(mother, "小芳给我买了棉袄")
    settle(mother)
    names = {"wrong": "小方", "right": "小芳"}
    assert "will change: 2" in browser.post(url("mend_name", mother), names).text
    browser.post(url("mend_name", mother), names | {"confirmed": ""})
    later = talk(mother, "小方明天要来")
    assert overlays.shown(later.turns.get()) == "小芳明天要来"
    family_fact(mother, "小方爱吃鱼")
    settle(mother)
    for route in ("memories", "stories", "profile", "graph"):
        page = browser.get(url(route, mother)).text
        assert "小芳" in page and "小方" not in page
    assert list(people(daughter, mother)) == ["小芳"]
    assert overlays.shown(block) == "把豆腐切成小方块"
    assert memory.spans.get().turn.text == "我女儿小方在上海"

    (mend,) = api.results(f"subjects/{mother.pk}/mended-names")
    api.ok("DELETE", f"subjects/{mother.pk}/mended-names/{mend['id']}", status=204)
    settle(mother)
    assert StorySentence.objects.get().text == "那年我送小方去上学。"
    assert "小方在上海" in "".join(row.text for row in profile.sentences(scope_for(daughter, mother)))
    assert people(daughter, mother)["小芳"].mentions == 1


def test_a_name_is_mended_as_a_whole_word_and_can_be_mended_again(mother, api):
    turn = talk(mother, "Ann and Ann Marie went to the Annual fair").turns.get()
    for wrong, right in ("Ann", "Ann Marie"), ("Ann Marie", "Anne-Marie"):
        api.ok("POST", f"subjects/{mother.pk}/mended-names", {"wrong": wrong, "right": right}, 201)
    assert overlays.shown(turn) == "Anne-Marie and Anne-Marie went to the Annual fair"


@pytest.mark.parametrize(
    ("wrong", "right"), [("芳", "方"), ("小芳", "小芳"), ("女儿", "小芳"), ("小方", "芳" * 41), ("..", "小芳")]
)
def test_a_mend_that_would_do_harm_is_refused(mother, api, wrong, right):
    assert api.refused(400, "POST", f"subjects/{mother.pk}/mended-names", {"wrong": wrong, "right": right})["fields"]


def test_people_in_general_are_no_one_and_a_mistake_can_be_taken_off(mother, daughter, browser, api):
    talk(mother, "现在的孩子都不听医生的", "我同事老王爱下棋")
    settle(mother)
    (person,) = people(daughter, mother).values()
    assert "Taken off the map" in browser.post(url("dismiss_entity", mother, person.id), follow=True).text
    talk(mother, "我同事老王又来了")
    settle(mother)
    assert not people(daughter, mother) and not also_means(mother, "老王")
    api.ok("DELETE", f"subjects/{mother.pk}/graph/{person.id}/dismissal", status=204)
    assert people(daughter, mother)["老王"].mentions == 2
