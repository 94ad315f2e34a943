import threading
from datetime import datetime, timedelta

import pytest

from companion import boundaries
from companion.brief.types import Budgets, Persona
from companion.calling import recalling
from companion.models import DeclinedTopic
from core import clock, consents
from core.access import Purpose, access_elder
from core.models import Consent, Job
from core.sources import retraction
from core.sources.retraction import Passage
from core.work import jobs
from memory import changes, forgetting
from memory.search import cache, indexing
from memory.search.models import Article, Entry
from providers import registry
from providers.local.embedder import MiniLM
from providers.ports import Unavailable
from tests.companion.conftest import Line
from tests.search.conftest import index
from tests.support.factories import ElderFactory, companion_scope, remembered
from tests.support.openai_server import OpenAIServer

OTHERS = ("我属马", "我是绍兴人", "我不吃香菜", "我有两个孩子")


def embedders(elder):
    return set(Entry.objects.filter(owner=elder.pk, gone=False).values_list("embedder", flat=True))


def test_three_at_most_and_none_when_nothing_bears_on_it(mother, recall):
    for town in "苏州", "无锡", "常州", "镇江", "扬州":
        remembered(mother, f"我在{town}修过车床", "event")
    index(mother)
    assert len(recall("又想起那台车床")) == 3
    assert recall("一公里等于多少米") == recall("嗯") == []


def test_the_graph_joins_a_name_to_a_role(mother, recall):
    remembered(mother, "我女儿叫小芳", "family")
    remembered(mother, "闺女对花生过敏", "family")
    changes.note(mother)
    jobs.drain(mother)
    assert "闺女对花生过敏" in recall("小芳说她要来")


def test_a_second_hop_answers_a_question_about_someone_described(mother, recall):
    for text in "我表弟住在重庆", "我表弟是一名厨师", "我侄女是一名护士":
        remembered(mother, text, "family")
    assert set(recall("重庆那位是做什么工作的")[:2]) == {"我表弟住在重庆", "我表弟是一名厨师"}


def test_asking_about_a_time_brings_what_she_said_then(mother, recall):
    for day, hour, text in (3, 9, "我会包粽子"), (3, 20, "我属马"), (5, 20, "我是绍兴人"):
        with clock.at(datetime(2026, 3, day, hour, tzinfo=mother.zone)):
            remembered(mother, text, "profile")
    with clock.at(datetime(2026, 3, 12, 9, tzinfo=mother.zone)):
        assert recall("上周二晚上我跟你说什么来着") == ["我属马"]


def test_a_caution_is_recalled_without_a_shared_word(mother, recall):
    remembered(mother, "我有糖尿病", "discomfort")
    assert recall("有人送了一盒月饼") == ["我有糖尿病"]


def test_what_is_hidden_does_not_crowd_out_the_rest(mother, daughter, recall):
    for number in range(12):
        remembered(mother, f"老周第{number}回陪我去打胰岛素", "medication", importance=1)
    remembered(mother, "老周是我师傅", "family", importance=0)
    assert "老周是我师傅" not in recall("老周陪我去打胰岛素")
    consents.withdraw(access_elder(daughter, mother.pk, Purpose.MANAGE), Consent.Kind.HEALTH)
    assert recall("老周陪我去打胰岛素") == ["老周是我师傅"]


@pytest.mark.parametrize("how", ["sealed", "deleted", "lapsed", "declined"])
def test_a_memory_leaves_a_warm_cache_at_once(mother, daughter, recall, how):
    memory = remembered(mother, "我修过车床", "event", valid_until=clock.now() + timedelta(days=1))
    index(mother)
    assert recall("那台车床") == ["我修过车床"]
    if how == "sealed":
        retraction.seal(companion_scope(mother), [Passage(memory.spans.get().turn, 0, 5)])
    elif how == "deleted":
        forgetting.delete(access_elder(daughter, mother.pk, Purpose.EDIT), memory.pk)
    elif how == "declined":
        DeclinedTopic.objects.create(elder=mother, subject="车床")
    with clock.at(clock.now() + timedelta(days=2 * (how == "lapsed"))):
        assert recall("那台车床") == []
    if how in ("sealed", "deleted"):
        assert Entry.objects.get(row_id=memory.pk).vectors is None
        assert not any(space.matrix.any() for space in cache.index_of(mother.pk, "memory").settled.spaces.values())


@pytest.mark.parametrize("category, said", [("event", []), ("medication", ["我修过车床"])])
def test_a_refusal_holds_for_her_alone_and_from_the_moment_it_is_stored(mother, category, said):
    other = ElderFactory()
    memory, _theirs = (remembered(elder, "我修过车床", category) for elder in (mother, other))
    hers, others = (boundaries.sayable(companion_scope(elder)) for elder in (mother, other))
    DeclinedTopic.objects.create(elder=mother).spans.set(memory.spans.all())
    assert [row.content for row in hers] == said
    assert len(others) == 1


def test_recall_from_a_warm_cache_takes_five_queries(mother, django_assert_num_queries):
    remembered(mother, "我修过车床", "event")
    scope = companion_scope(mother)
    recalling.rehearse(companion_scope(mother), "那台车床")
    with django_assert_num_queries(5):
        enquiry, allowed = recalling._begin(scope, "那台车床")
        assert enquiry.answer(allowed, lambda _text, _category: True).memories


def test_keywords_work_with_the_embedder_down(mother, recall, monkeypatch):
    def down(self, texts):
        raise Unavailable("down")

    remembered(mother, "我修过车床", "event")
    index(mother)
    monkeypatch.setattr(MiniLM, "embed", down)
    remembered(mother, "我会拉二胡", "profile")
    index(mother)
    assert (recall("那台车床"), recall("我的二胡")) == (["我修过车床"], ["我会拉二胡"])
    assert Job.objects.filter(kind=indexing.JOB, state=Job.State.WAITING, attempts=1).exists()


def test_the_sweep_has_another_embedder_read_everything_again(mother, recall):
    private = ElderFactory(consents=[Consent.Kind.CONVERSATIONS])
    for text in "我怕打雷", *OTHERS:
        remembered(mother, text, "profile")
    remembered(private, "我藏了金条")
    index(mother)
    with OpenAIServer() as server, server.configured("EMBEDDING"):
        assert recall("Thunder frightens me")[0] == "我怕打雷", "the old vectors serve meanwhile"
        indexing.sweep()
        jobs.drain(mother)
        jobs.drain(private)
        assert embedders(mother) == {registry.embedder(remote_allowed=True).id} != {MiniLM.id} == embedders(private)
        assert recall("打雷了") == ["我怕打雷"]
        indexing.sweep()
        assert not jobs.waiting().exists()


def test_words_that_change_while_they_are_embedded_get_no_stale_vector(mother, monkeypatch):
    memory, embed = remembered(mother, "我修过车床"), MiniLM.embed

    def sealing(self, texts):
        monkeypatch.undo()
        retraction.seal(companion_scope(mother), [Passage(memory.spans.get().turn, 0, 5)])
        return embed(self, texts)

    monkeypatch.setattr(MiniLM, "embed", sealing)
    index(mother)
    assert not any(Entry.objects.values_list("vectors", flat=True))


def test_the_library_is_a_layer_apart(mother):
    fields = {"title": "粮票", "text": "粮票到一九九三年才停用。"}
    article = Article.objects.create(language=mother.language, **fields)
    Article.objects.create(language="zh-Hant", **fields)
    remembered(mother, "我攒了一盒粮票", "event")
    indexing.index_library()
    found = recalling.rehearse(companion_scope(mother), "粮票是哪年没的")
    assert [row.content for row, _ in found.memories] == ["我攒了一盒粮票"]
    assert [row for row, _ in found.articles] == [article]
    Article.objects.update(published=False)
    assert not recalling.rehearse(companion_scope(mother), "粮票是哪年没的").articles


def test_a_reply_goes_on_when_recall_is_late_or_fails(transactional_db, monkeypatch):
    elder, released = ElderFactory(), threading.Event()
    remembered(elder, "我修过车床", "event")
    line = Line(elder)
    line.say("又想起那台车床")
    assert [fact.text for fact in line.call.recalled] == ["我修过车床"]
    line = Line(elder, Persona("1", "", budgets=Budgets(recall_deadline_ms=50)))
    monkeypatch.setattr(recalling, "_begin", lambda *_: released.wait())
    assert line.say("那台车床可大了") and not line.call.recalled
    released.set()
    monkeypatch.setattr(recalling, "_begin", lambda *_: 1 / 0)
    assert line.say("那台车床是苏联造的") and not line.call.recalled
