from datetime import timedelta

import pytest

from companion import tasks
from companion.calling import intake
from companion.models import ContextSnapshot
from companion.voice.partner import CallEnded
from core import clock, consents
from core.custody import personal_data
from core.models import Consent, Conversation, Job, Turn
from core.sources import conversations
from core.work import jobs
from memory import reading, review
from memory.models import Memory
from tests.support.database import everything_stored
from tests.support.factories import ElderFactory, companion_scope, remembered
from tests.support.openai_server import Reply

WALKS = "我平常晚上喜欢出去散步。"
IDLE_EVENING = "今天晚上不知道要做什么。"


def current(elder):
    return [memory.content for memory in reading.current(companion_scope(elder))]


def test_a_later_call_recalls_her_walks(chat):
    chat(WALKS)
    assert "散步" in chat(IDLE_EVENING)[0]


def test_her_neighbours_call_recalls_nothing_of_hers(mother, chat, ring):
    chat(WALKS)
    neighbour = ring(ElderFactory(organisation=mother.organisation))
    neighbour.say(IDLE_EVENING)
    assert neighbour.call.recalled == neighbour.call.brief.facts == neighbour.call.brief.recaps == ()


def test_an_empty_call_leaves_nothing(ring):
    ring().hang_up()
    assert not Conversation.objects.exists() and not Job.objects.exists()


def test_without_consent_she_can_chat_and_nothing_is_kept(ring):
    line = ring(ElderFactory(consents=[]))
    assert line.say(WALKS)
    line.hang_up()
    assert "散步" not in everything_stored() and not Conversation.objects.exists()


def test_withdrawing_consent_stops_injection_and_keeping_within_the_call(mother, managing, ring, model):
    remembered(mother, WALKS)
    model.script("您说过喜欢散步。")
    line = ring()
    line.say(IDLE_EVENING)
    assert "出去散步" in model.requests[-1].prompt

    consents.withdraw(managing, Consent.Kind.CONVERSATIONS)
    line.say("晚上做点什么好呢？")

    assert "散步" not in model.requests[-1].prompt
    assert "好呢" not in everything_stored()


def test_withdrawing_consent_stops_extraction_until_she_agrees_again(mother, managing, ring):
    line = ring()
    line.say(WALKS)
    line.hang_up(extract=False)
    consents.withdraw(managing, Consent.Kind.CONVERSATIONS)
    jobs.drain(mother)
    tasks.sweep_conversations()
    assert not Memory.objects.exists() and not jobs.waiting().exists()

    consents.grant(managing, Consent.Kind.CONVERSATIONS, basis=Consent.Basis.OWN)
    tasks.sweep_conversations()
    jobs.drain(mother)
    assert "散步" in current(mother)[0]


def test_no_outside_provider_hears_her_without_that_consent(mother, managing, chat, model):
    consents.withdraw(managing, Consent.Kind.PROVIDERS)
    with model.configured("LLM", "EMBEDDING"):
        chat(WALKS)
        chat(IDLE_EVENING)
    assert model.requests == [] and current(mother)


def test_health_is_remembered_and_recalled_only_with_its_own_consent(mother, managing, chat, ring):
    chat("这几天晚上都睡不太好。")
    assert Memory.objects.get().category == "sleep"

    consents.withdraw(managing, Consent.Kind.HEALTH)
    line = ring()
    line.say("我昨天晚上也没睡好，膝盖还疼。")
    line.hang_up()
    assert line.call.recalled == line.call.brief.recaps == ()
    assert Memory.objects.count() == 1


def test_a_memory_deleted_during_a_call_leaves_that_call(managing, chat, ring, model):
    remembered(managing.elder, "我最爱吃桂花糕。", "preference")
    line = ring()
    line.say("你好。")
    assert "桂花糕" in model.requests[-1].prompt
    review.delete(managing, Memory.objects.get().pk)
    line.say("我想吃点甜的。")
    assert "桂花糕" not in model.requests[-1].prompt


def test_the_history_sent_to_a_model_is_in_order_and_bounded(ring, model):
    line = ring()
    for number in range(14):
        line.say(f"这是第{number}件小事。")
    hers = [m["content"] for m in model.requests[-1].body["messages"] if m["role"] == "user"]
    assert hers[-3:] == [f"这是第{number}件小事。" for number in (11, 12, 13)] and len(hers) <= 11


def test_she_gets_a_reply_with_every_provider_down(mother, chat, ring, model):
    model.script(Reply(status=500))
    model.script(Reply(status=500), route="embeddings")
    with model.configured("LLM", "EMBEDDING"):
        chat(WALKS)
        assert "散步" in ring().say(IDLE_EVENING)


@pytest.mark.parametrize("agreed", [None, [Consent.Kind.PROVIDERS]])
def test_a_secret_reaches_no_caption_and_no_model(ring, model, agreed):
    line = ring(ElderFactory(consents=agreed))
    line.say("我那张卡的密码是")
    line.say("四九二零八七")
    assert line.heard.caption == "••••"
    assert not any("四九二" in request.prompt for request in model.requests)


def test_doubtful_recognition_is_no_memory_until_someone_confirms_it(mother, managing, chat, ring):
    chat(WALKS, confidence=0.3, doubtful=True)
    brief = ring().call.brief
    assert current(mother) == [] and brief.facts == brief.recaps == ()

    review.confirm(managing, reading.listed(managing).get(status=Memory.Status.REVIEW).pk)
    assert "散步" in current(mother)[0]


def test_the_sweep_finishes_a_call_that_a_crash_left_open(mother, ring):
    line = ring()
    line.say(WALKS)
    tasks.sweep_conversations()
    assert not Job.objects.exists()

    with clock.at(clock.now() + intake.ABANDONED_AFTER + timedelta(seconds=1)):
        tasks.sweep_conversations()
        jobs.drain(mother)
    assert "散步" in current(mother)[0]

    line.say("我还在呢。")
    assert Conversation.objects.filter(ended_at=None).get().turns.first().text == "我还在呢。"


def test_she_can_go_on_after_the_conversation_is_erased_under_her(managing, ring):
    line = ring()
    line.say(WALKS)
    personal_data.erase_conversation(managing, conversations.talks(managing).get().pk)
    line.say("我老家在宁波。")
    line.hang_up()
    assert "散步" not in everything_stored() and "宁波" in current(managing.elder)[0]


def test_a_device_that_is_no_longer_hers_saves_nothing(ring):
    bound = [True]
    line = ring(still_bound=lambda: bound[0])
    bound[0] = False
    with pytest.raises(CallEnded):
        line.say(WALKS)
    assert not Turn.objects.exists()


def test_the_brief_is_frozen_with_its_sources_digests_and_reasons(mother, chat):
    memory = remembered(mother, WALKS)
    chat("你好。")
    chat("你好。")
    remembered(mother, "我最爱吃桂花糕。", "preference")
    chat("你好。")

    first, same, changed = ContextSnapshot.objects.order_by("created_at")
    assert [(fact["id"], fact["version"]) for fact in first.brief["facts"]] == [(str(memory.pk), 1)]
    assert set(first.spans.all()) == set(memory.spans.all())
    assert first.reasons[str(memory.pk)] == "important"
    assert first.content_digest == same.content_digest != changed.content_digest
    assert first.config_digest == same.config_digest != changed.config_digest
