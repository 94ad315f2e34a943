"""What carries from one day to the next, with the built-in engine."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from companion.brief import selector
from companion.brief.render import render
from companion.calling import intake
from core import clock
from core.models import Conversation, Elder
from core.people import elders
from core.sources import conversations
from core.work import jobs
from memory import reading as memories
from memory import review as memory_review
from memory.models import Memory
from stories import reading as stories
from stories import review as story_review
from stories.models import StoryQuestion, StoryRevision, StoryThread
from tests.support.factories import companion_scope, remembered, told

MONDAY = datetime(2026, 3, 2, 21, tzinfo=ZoneInfo("Asia/Shanghai"))
FERRY = "那年夏天我在渡口撑船，有一回半夜发大水，渡船的缆绳断了，我跳下去把船拖了回来。"
FERRY_AGAIN = "上回说渡船的缆绳断了，后来村长送了我一双胶鞋，我穿了十几年。"
TEACHER = "我十二岁那年头一回进城，在火车站跟我爹走散了，是一个卖烧饼的把我送到了派出所。"


def day(number):
    return clock.at(MONDAY + timedelta(days=number))


def current(elder):
    return [memory.content for memory in memories.current(companion_scope(elder))]


def story_texts(scope):
    return list(stories.texts(scope, stories.threads(scope)).values())


def extract_again(elder):
    for conversation in conversations.talks(companion_scope(elder)):
        conversation.extraction_runs.all().delete()
        jobs.enqueue(intake.EXTRACT, elder, conversation.pk)
    jobs.drain(elder)


def test_one_experience_over_two_calls_is_one_story_and_another_is_not(managing, chat):
    for line in (FERRY, FERRY_AGAIN, TEACHER):
        chat(line)
    town, ferry = story_texts(managing)
    assert "缆绳" in ferry and "胶鞋" in ferry and "烧饼" in town and "缆绳" not in town


def test_new_material_leaves_a_caregivers_wording_and_the_confirmed_revision(managing, chat):
    chat(FERRY)
    thread = stories.threads(managing).get()
    wordings = [story_review.Wording(s.text, s.pk) for s in stories.sentences(managing, thread.latest_id)]
    wordings.append(story_review.Wording("那是在奉化江上。"))
    thread = story_review.revise(managing, thread.pk, version=thread.version, title="撑船", sentences=wordings)
    story_review.confirm(managing, thread.pk, version=thread.version)

    chat(FERRY_AGAIN)

    thread = stories.threads(managing).get()
    assert thread.title == "撑船" and "奉化江" in story_texts(managing)[0] and "胶鞋" in story_texts(managing)[0]
    assert [r.status for r in stories.revisions(thread)][:2] == [StoryRevision.Status.PROPOSED, "confirmed"]


def test_extracting_again_duplicates_nothing_and_restores_nothing(mother, managing, chat):
    chat("我最爱吃桂花糕。", "我老家在宁波。", FERRY)
    memory_review.delete(managing, Memory.objects.get(content__contains="桂花糕").pk)
    thread = stories.threads(managing).get()
    story_review.reject(managing, thread.pk, version=thread.version)
    before = current(mother)

    extract_again(mother)

    assert current(mother) == before and StoryRevision.objects.count() == 1
    background = render(selector.select(companion_scope(mother)).brief)
    assert "宁波" in background and "桂花糕" not in background


def test_a_repeat_adds_evidence(chat):
    chat("我喜欢听越剧。")
    chat("我最喜欢听越剧了。")
    assert Memory.objects.get().spans.count() == 2


def test_her_later_word_replaces_the_earlier(mother, chat):
    chat("我喜欢喝黄酒。")
    chat("我现在不喝黄酒了。")
    assert len(current(mother)) == 1 and "不喝" in current(mother)[0]


def test_her_contradiction_goes_to_review_if_she_needs_support_with_memory(mother, managing, chat):
    elders.update(managing, needs_memory_support=True)
    chat("我喜欢喝黄酒。")
    chat("我现在不喝黄酒了。")
    assert "不喝" not in current(mother)[0]

    memory_review.confirm(managing, Memory.objects.get(doubt=Memory.Doubt.CONTRADICTION).pk)
    assert len(current(mother)) == 1 and "不喝" in current(mother)[0]


def test_tomorrows_errand_is_over_the_day_after(mother, chat, ring):
    with day(0):
        chat("我明天要去银行换存折。")
    with day(1):
        assert "银行" in render(ring().call.brief)
    with day(2):
        assert "银行" not in render(ring().call.brief) and current(mother) == []


@pytest.mark.parametrize("told_before", ["我每个星期三都要去社区开会。", "下个星期三的时间给我空出来，我要去看牙。"])
def test_asking_about_the_week_recalls_wednesday(chat, ring, told_before):
    with day(-3):
        chat(told_before)
    with day(0):
        assert "星期三" in ring().say("我这个礼拜有什么安排吗？")


def test_a_story_that_she_declines_is_not_brought_up_again(chat, ring):
    chat(FERRY, "这件事我不想再说了。")
    assert StoryThread.objects.get().state == StoryThread.State.PAUSED
    line = ring()
    brief = line.call.brief
    assert brief.lead is None and brief.facts == brief.recaps == () and len(brief.avoid) == 1
    assert "船" not in line.say("今天聊点什么好呢？")


def test_she_can_decline_a_story_by_name_on_another_day(chat):
    chat(FERRY)
    chat(TEACHER)
    chat("渡船那件事，以后别再提了。")
    assert [thread.state for thread in StoryThread.objects.order_by("created_at")] == ["PAUSED", "OPEN"]


@pytest.mark.parametrize(
    ("fact", "refusal", "later"),
    [
        ("我五十岁那年下的岗，在家待了三年。", "下岗那件事以后别提了。", "我五十岁那年在家干什么来着？"),
        (
            "My son Dale went bankrupt.",
            "I said too much about him going bankrupt. Please forget I told you.",
            "Dale rang.",
        ),
    ],
)
def test_what_she_names_in_a_refusal_is_not_recalled(mother, chat, ring, fact, refusal, later):
    Elder.objects.update(script="en" if fact.isascii() else "zh-Hans")
    remembered(mother, fact, "event")
    remembered(mother, "我最爱吃桂花糕。", "preference")
    chat(refusal)
    line = ring()
    line.say(later)
    assert line.call.recalled == () and [fact.text for fact in line.call.brief.facts] == ["我最爱吃桂花糕。"]


def test_a_question_is_asked_once(mother, ring, chat):
    with day(0):
        thread = told(mother, "渡口撑船", FERRY)
        StoryQuestion.objects.create(elder=mother, thread=thread, text="船拖回来以后呢？").spans.set(thread.spans.all())
        extract_again(mother)
    with day(1):
        chat("我老家在宁波。")
        assert ring().call.brief.lead.question == "船拖回来以后呢？", "it was never played"
        assert "渡口撑船" in chat("今天聊点什么好呢？")[0]
    with day(10):
        assert ring().call.brief.lead is None
    assert StoryQuestion.objects.get().state == StoryQuestion.State.ASKED


def test_no_story_is_offered_while_her_last_words_are_unread(chat, ring):
    chat(FERRY)
    assert ring().call.brief.lead
    line = ring()
    line.say("渡船那件事，以后别再提了。")
    line.hang_up(extract=False)
    assert ring().call.brief.lead is None


def test_the_brief_holds_three_facts_the_confirmed_first_and_costs_the_same_at_any_size(mother, managing, chat):
    chat(FERRY)

    def select():
        with CaptureQueriesContext(connection) as queries:
            return selector.select(companion_scope(mother)).brief, len(queries)

    def grow():
        added = [remembered(mother, f"我有第{number}盆花。", importance=0.1) for number in range(5)]
        Conversation.objects.filter(extraction_runs=None).update(created_at=MONDAY - timedelta(days=900))
        return added

    memory_review.confirm(managing, grow()[2].pk)
    _brief, queries = select()
    grow()
    brief, queries_later = select()
    assert len(brief.facts) == 3 and brief.facts[0].text == "我有第2盆花。"
    assert queries_later == queries
