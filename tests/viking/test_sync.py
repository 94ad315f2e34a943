"""What reaches Viking, what never does, and how each change follows."""

import hashlib
from datetime import timedelta

import pytest
from django.conf import settings as django_settings
from django.db import transaction

from companion.calling import intake
from companion.models import ExtractionRun
from companion.privacy import moving
from core import clock, consents
from core.access import Purpose, access_elder
from core.custody import ledger, personal_data
from core.models import Access, Elder, Job, Role, Speaker
from core.sources import retraction
from core.work import jobs
from memory import changes, review
from memory.graph.profile import building
from memory.models import Memory
from memory.viking import identities, pacing, status, tasks
from memory.viking.models import Identity, Record
from providers.viking import client, settings
from tests.support.chores import enforce_retention
from tests.support.factories import ElderFactory, OrganisationFactory, companion_scope, remembered, talk
from tests.support.viking_server.collection import Item
from tests.viking.world import user_of

TEA, LATHE = "我爱喝龙井茶。", "我年轻时修过车床。"


def states(**wanted):
    return sorted(Record.objects.filter(**{"kind": "event", **wanted}).values_list("state", flat=True))


def extracted(elder, *lines):
    call = talk(elder, *lines)
    jobs.enqueue(intake.EXTRACT, elder, call.pk)
    jobs.drain(elder)
    return call


def seal(scope, memory):
    retraction.seal(scope, [retraction.Passage(span.turn, span.start, span.end) for span in memory.spans.all()])


def test_a_memory_is_submitted_then_searchable_then_revised_under_one_ref_then_deleted(world, mother, managing):
    memory = remembered(mother, TEA)
    tasks.sync()
    tasks.sync()
    [sent] = world.server.bodies("event/add")
    assert sent["user_id"] == "u_" + hashlib.sha256(f"{mother.organisation_id}:{mother.pk}".encode()).hexdigest()
    assert (sent["assistant_id"], states(path="mirrored"), world.found(mother)) == ("weilu", ["submitted"], [])
    world.work(after=20)
    assert (states(), world.found(mother)) == (["searchable"], [TEA])
    assert status.of_conversations([call := mother.conversations.get().pk]) == {call: "searchable"}

    corrected = review.correct(managing, memory.pk, "她爱喝普洱。")
    assert world.found(mother) == []
    world.work()
    assert (states(), world.found(mother)) == (["submitted"], [])
    world.settle()
    assert (states(path="confirmed"), world.found(mother)) == (["revised"], ["她爱喝普洱。"])
    assert len(world.server.bodies("event/add")) == 1

    review.delete(managing, corrected.pk)
    assert world.found(mother) == []
    world.work()
    assert states() == ["deleting"]
    world.settle()
    assert (states(), world.events(mother)) == (["deleted"], [])


def test_nothing_is_sent_that_is_sealed_in_doubt_or_not_agreed_to(world, mother, managing):
    remembered(mother, TEA)
    remembered(mother, "我有个妹妹。", status="review", doubt="misheard")
    remembered(mother, "我住在绍兴。", doubt="contradiction")
    remembered(mother, "我睡不好。", "sleep")
    seal(managing, remembered(mother, "我借过钱。"))
    consents.withdraw(managing, "health")
    remembered(ElderFactory(consents=["conversations"]), LATHE)
    remembered(ElderFactory(organisation=OrganisationFactory(throwaway=True)), LATHE)
    changes.note(mother)
    jobs.drain(mother)
    world.settle()
    assert (world.events(mother), Identity.objects.count()) == ([TEA], 1)
    assert "龙井" in world.profile(mother)
    assert not [word for word in ("妹妹", "绍兴", "睡不好", "借过钱", "车床") if word in world.server.heard()]
    consents.grant(managing, "health", basis="own")
    world.settle()
    assert "我睡不好。" in world.events(mother)


def test_words_sealed_while_their_record_waits_are_not_sent_even_unannounced(world, mother):
    memory = remembered(mother, TEA)
    world.server.always = "rate limit"
    world.work()
    world.server.always, world.server.requests = None, []
    turn = memory.spans.get().turn
    turn.marks.create(kind="sealed", start=0, end=len(turn.text))
    world.settle()
    assert "龙井" not in world.server.heard() and not Record.objects.exists()


def age_out(scope, memory):
    scope.conversations().update(last_turn_at=clock.now() - timedelta(days=2))
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(django_settings.KEEP_DAYS, "conversations", 1)
        enforce_retention()


def move(scope, memory):
    other = ElderFactory(organisation=scope.elder.organisation)
    Access.objects.create(membership=scope.user.memberships.get(), elder=other, role=Role.OWNER)
    moving.move_conversation(scope, scope.conversations().get().pk, access_elder(scope.user, other.pk, Purpose.CARE))


TAKING_BACK = {
    "seal": seal,
    "retention": age_out,
    "move": move,
    "clear": lambda scope, memory: review.clear(scope),
    "providers": lambda scope, memory: consents.withdraw(scope, "providers"),
    "conversations": lambda scope, memory: consents.withdraw(scope, "conversations"),
    "words": lambda scope, memory: personal_data.erase_words(scope),
    "elder": lambda scope, memory: personal_data.erase_elder(scope),
    "organisation": lambda scope, memory: personal_data.erase_organisation(scope.elder.organisation),
}


@pytest.mark.parametrize(
    ("way", "mode"), [*((way, "never") for way in TAKING_BACK), ("clear", "kept-by-viking"), ("move", "kept-by-viking")]
)
def test_every_way_of_taking_back_empties_viking_of_her_alone(world, mother, managing, way, mode):
    with world.server.configured(TRANSCRIPTS=mode):
        remembered(neighbour := ElderFactory(), LATHE)
        memory = remembered(mother, TEA)
        ExtractionRun.objects.create(conversation=mother.conversations.get(), generation=1, format_version=1)
        building.rebuild(Job(elder=mother))
        world.settle()
        assert world.events(mother) and world.profile(mother)
        TAKING_BACK[way](managing, memory)
        world.settle()
    assert (world.events(mother), world.profile(mother), world.events(neighbour)) == ([], "", [LATHE])
    assert "龙井" not in str([list(table.objects.values()) for table in (Record, Identity)])


@pytest.mark.parametrize("fault", ["lost answer", "lost request", "error in 200", "error after writing", "twice"])
def test_an_unclear_answer_ends_in_one_event(world, mother, fault):
    remembered(mother, TEA)
    world.server.fail(fault, path="event/add")
    world.settle()
    assert world.events(mother) == [TEA]
    assert len(world.server.bodies("event/add")) == 1 + (fault in ("lost request", "error in 200"))


def test_a_deletion_is_not_believed_while_the_index_is_being_built_or_still_shows_it(world, mother, managing):
    world.collection.first_index_delay = 240
    memory = remembered(mother, TEA)
    world.work()
    review.delete(managing, memory.pk)
    for _ in range(3):
        world.work(after=60)
    assert states() == ["deleting"]
    world.collection.event_delete = lambda event_id: None
    world.collection.items.clear()
    ref = Record.objects.get().provider_ref
    world.collection.write(Item(ref, "event_v1", user_of(mother), "", TEA, 1))
    for _ in range(3):
        world.work(after=300)
    assert states() != ["deleted"] and len(world.server.bodies("event/delete")) > 1


@pytest.mark.parametrize("fault", ["bad request", "lost request"])
def test_her_copies_go_even_if_viking_never_takes_a_batch_deletion(world, mother, managing, fault):
    remembered(mother, TEA)
    world.settle()
    world.server.fail(*[fault] * 100, path="event/batch_delete")
    consents.withdraw(managing, "providers")
    world.settle()
    assert (world.events(mother), states()) == ([], ["deleted"])


def test_an_outage_costs_few_requests_and_one_refused_record_holds_up_no_other(world, mother):
    for number in range(5):
        remembered(mother, f"第{number}件事。")
    world.server.always = "bad key"
    for _ in range(12):
        world.work(after=5)
    assert len(world.server.requests) < 8 and status.of_elder(companion_scope(mother)).delayed
    world.server.always = None
    world.server.fail("bad request", path="event/add")
    world.work(after=60)
    assert (len(world.events(mother)), status.backlog().failing, status.backlog().oldest_seconds > 100) == (4, 1, True)


def test_a_survey_mends_drift_both_ways_a_page_at_a_time(world, mother, monkeypatch):
    monkeypatch.setattr(client, "PAGE", 3)
    facts = [remembered(mother, f"第{number}件事。").content for number in range(8)]
    world.settle()
    first, second, *_rest = world.collection.items
    world.collection.remove(first)
    world.collection.event_update(second, {"summary": "被人改过"})
    world.collection.put(user_of(mother), "没人说过")
    world.collection.put(user_of(mother), "没人写过", "profile_v1")
    world.work(after=24 * 3600)
    world.settle()
    assert (world.events(mother), world.profile(mother), Identity.objects.get().drift) == (facts, "", 4)


def test_after_a_restore_viking_loses_what_the_backup_lacks_and_regains_what_it_has(world, mother, managing):
    memory = remembered(mother, TEA)
    world.settle()
    backup = transaction.savepoint()
    review.delete(managing, memory.pk)
    remembered(mother, LATHE)
    remembered(newcomer := ElderFactory(), LATHE)
    world.settle()
    ledger.copy_out()
    transaction.savepoint_rollback(backup)
    identities.recheck_all()
    assert status.of_elder(managing).is_pending and Elder.objects.count() == 1
    world.work(after=60)
    world.settle()
    assert (world.events(mother), world.events(newcomer)) == ([TEA], [])


def test_a_session_has_her_clear_words_alone_and_no_fact_goes_by_both_paths(world, transcripts, mother, managing):
    question = (Speaker.COMPANION, "您当年的师傅姓什么？")
    call = extracted(mother, TEA, question, LATHE, "我的银行卡密码是628173。")
    talk(mother, "这一通还没有整理。")
    world.settle()
    assert [message["content"] for message in world.server.bodies("session/add")[0]["messages"]] == [TEA, LATHE]
    assert not world.server.bodies("event/add") and states(kind="session", path="extracted") == ["searchable"]
    assert not [word for word in ("师傅", "628173", "整理") if word in world.server.heard()]
    tea, lathe = (Memory.objects.get(content__contains=word) for word in ("龙井", "车床"))
    assert world.found(mother) == sorted([tea.content, lathe.content])

    review.correct(managing, tea.pk, "她爱喝普洱。")
    assert world.found(mother) == [lathe.content]
    world.settle()
    assert world.events(mother) == ["她爱喝普洱。", f"用户说：{LATHE}"]
    assert (len(world.collection.sessions), states(source_id=call.pk, kind="session")) == (1, ["revised"])

    consents.withdraw(managing, "health")
    world.settle()
    assert world.events(mother) == sorted(["她爱喝普洱。", lathe.content])


def test_an_operator_who_leaves_viking_empties_it_and_no_page_waits_for_it_again(world, mother, managing):
    remembered(mother, TEA)
    world.settle()
    with world.server.configured(LEAVING="true"):
        remembered(ElderFactory(), LATHE)
        world.settle()
    assert not world.collection.items and "车床" not in world.server.heard()
    with world.server.configured(API_KEY="", COLLECTION=""):
        identities.daily()
        assert status.of_elder(managing).state == "off"


def test_every_process_draws_on_one_rate_limit(world, monkeypatch):
    waits = []
    monkeypatch.setattr(pacing.time, "sleep", waits.append)
    with world.server.configured(RATE=1):
        for _ in range(3):
            pacing.paced(settings.store()).delete_events("u_nobody")
        assert 10 < sum(pacing.may_search(settings.store()) for _ in range(30)) < 20
    assert waits[0] == 0 and 15 < waits[2] <= 21
