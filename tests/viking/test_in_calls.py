"""Viking's search, as a live call uses it."""

import pytest

from companion.calling import recalling
from core import consents
from core.access import Purpose, access_elder
from core.work import jobs
from memory import changes
from memory.viking.recall import Search
from tests.companion.conftest import Line
from tests.support.factories import ElderFactory, caregiver, companion_scope, remembered
from tests.viking.world import running, user_of

LATHE, UNRELATED = "我年轻时修过车床。", "外头起风了"


@pytest.fixture
def world(transactional_db):
    with running() as world:
        yield world


@pytest.fixture
def mother(world):
    elder = ElderFactory()
    remembered(elder, LATHE, "event")
    changes.note(elder)
    jobs.drain(elder)
    world.settle()
    world.server.requests.clear()
    return elder


def recalled(line, text):
    line.say(text)
    return [fact.text for fact in line.call.recalled]


def test_viking_adds_only_her_own_live_memories(world, mother):
    remembered(neighbour := ElderFactory(), "我当过裁缝。")
    world.collection.put(user_of(mother), "她当过飞行员。")
    world.work()
    world.ahead *= 2
    world.collection.ignores_user = True
    line = Line(mother)
    assert recalled(line, UNRELATED) == [LATHE]
    [(_memory, why)] = recalling.rehearse(companion_scope(mother), UNRELATED).memories
    assert list(why.signs) == ["viking"] and world.found(neighbour) == ["我当过裁缝。"]
    world.collection.score = lambda query, text: 0.2
    assert recalled(line, UNRELATED) == []


def test_what_is_taken_back_while_viking_answers_is_not_recalled(world, mother, monkeypatch):
    scope = access_elder(caregiver(mother), mother.pk, Purpose.MANAGE)
    begin = recalling._begin

    def begin_then_withdraw(*arguments):
        begun = begin(*arguments)
        consents.withdraw(scope, "conversations")
        return begun

    monkeypatch.setattr(recalling, "_begin", begin_then_withdraw)
    assert recalling.rehearse(companion_scope(mother), UNRELATED).memories == ()


def test_with_viking_hanging_her_own_index_answers_and_the_next_reply_does_not_ask(world, mother):
    world.server.always = "hang"
    with world.server.configured(RECALL_TIMEOUT=0.05):
        line = Line(mother)
        assert recalled(line, "那台车床") == recalled(line, "说起车床") == [LATHE]
    assert len(world.server.requests) == 1
    hurried = Search.begin(companion_scope(mother), UNRELATED, lambda: False, deadline=0.1)
    assert "no answer in 0.075 s" in str(hurried.answer.exception())


def test_no_search_carries_a_secret_or_a_sealed_matter(world, mother):
    line = Line(mother)
    for text in "我的密码是628173", "这事你别告诉孩子，我把金镯子卖给了当铺", "金镯子卖了八千块":
        line.say(text)
    line.hang_up()
    world.work(after=3600)
    jobs.drain(mother)
    later = Line(mother)
    for text in "我把金镯子卖给了当铺", "今天晚饭吃了饺子":
        later.say(text)
    later.hang_up()
    later = Line(mother)
    world.work(after=3600)
    jobs.drain(mother)
    later.say(UNRELATED)
    heard = world.server.heard()
    assert UNRELATED in heard and "628173" not in heard and "镯子" not in heard
