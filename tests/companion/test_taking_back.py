"""Refusals, corrections and deletions hold, and take nothing else with them."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from companion import boundaries
from companion.models import ContextSnapshot
from core import consents
from core.access import Purpose, access_elder
from core.custody import personal_data
from core.models import Consent, Turn
from core.people import elders
from core.sources import conversations
from core.work import jobs
from memory import reading as memories
from memory import review as memory_review
from memory.expiry import lapses_at
from memory.models import Memory
from stories import reading as stories
from stories import review as story_review
from stories.models import StoryThread
from tests.support.database import everything_stored
from tests.support.factories import companion_scope, remembered

WALKS, IDLE_EVENING = "我平常晚上喜欢出去散步。", "今天晚上不知道要做什么。"
FERRY = "那年夏天我在渡口撑船，有一回半夜发大水，渡船的缆绳断了，我跳下去把船拖了回来。"
FERRY_AGAIN = "上回说渡船的缆绳断了，后来村长送了我一双胶鞋，我穿了十几年。"


def sayable(elder):
    return [memory.content for memory in boundaries.sayable(companion_scope(elder))]


def erase_call_with(scope, words):
    turn = Turn.objects.filter(text__contains=words, speaker="elder").earliest("said_at")
    personal_data.erase_conversation(scope, turn.conversation_id)


def revise(scope, title, change):
    thread = stories.threads(scope).get()
    wordings = [story_review.Wording(change(row.text), row.pk) for row in stories.sentences(scope, thread.latest_id)]
    story_review.revise(scope, thread.pk, version=thread.version, title=title, sentences=wordings)


def test_each_thing_that_one_line_declines_is_dropped(mother, chat):
    for fact in (WALKS, "我喜欢打麻将。", "我爱听越剧。"):
        remembered(mother, fact)
    chat("麻将的事别提了，散步的事也别再提了。")
    assert sayable(mother) == ["我爱听越剧。"]


def test_a_refusal_outlives_many_more_and_the_call_that_it_was_about(mother, managing, chat, ring):
    chat(WALKS)
    chat("散步的事以后别再提了。")
    topics = "股票 彩票 房子 官司 保险 麻将 汽车 工资 邻居 学校 车站"
    chat(*(f"{topic}的事以后别再提了。" for topic in topics.split()))
    erase_call_with(managing, WALKS)
    chat(WALKS)
    assert "散步" not in ring().say(IDLE_EVENING)


@pytest.mark.parametrize("enough", ["不说了，我要去做饭了。", "不想说了。"])
def test_having_had_enough_takes_back_no_fact(mother, chat, enough):
    chat(WALKS, enough)
    assert "散步" in sayable(mother)[0]


@pytest.mark.parametrize(("enough", "state"), [("不想说了。", "PAUSED"), ("不想说了，改天再讲吧。", "OPEN")])
def test_a_story_put_off_is_not_a_story_declined(chat, enough, state):
    chat(FERRY, enough)
    assert StoryThread.objects.get().state == state


def test_an_allergy_stays_within_reach_after_she_tires_of_it(mother, chat):
    chat("我对青霉素过敏。", "这个不想聊了。")
    assert "青霉素" in sayable(mother)[0]


def test_a_rejected_story_is_not_volunteered_as_a_memory(mother, managing, chat):
    chat(FERRY)
    thread = stories.threads(managing).get()
    assert sayable(mother)
    story_review.reject(managing, thread.pk, version=thread.version)
    assert sayable(mother) == []


def test_a_mishearing_that_was_corrected_does_not_come_back(mother, managing, chat):
    chat("我女儿叫小方。")
    memory_review.correct(managing, Memory.objects.get().pk, "我女儿叫小芳")
    chat("我女儿叫小方。")
    assert sayable(mother) == ["我女儿叫小芳"] and memories.listed(managing).filter(status="review").count() == 1


def test_a_retelling_does_not_undo_an_edit(managing, chat):
    chat(FERRY)
    revise(managing, "撑船", lambda text: text.replace("渡口", "杜口"))
    chat(FERRY)
    [text] = stories.texts(managing, stories.threads(managing)).values()
    assert "渡口" not in text


def test_her_clear_word_settles_what_was_doubtful(mother, chat):
    chat("我喜欢喝咖啡。")
    chat("我不喜欢喝咖啡。", doubtful=True)
    chat("我不喜欢喝咖啡。")
    assert sayable(mother) == ["我不喜欢喝咖啡"]


@pytest.mark.parametrize(
    ("before", "after", "gone"),
    [
        ("我女儿叫小芳。", "你记错了，我女儿叫小兰。", "小芳"),
        ("我喜欢喝咖啡。", "我现在不喝咖啡了，改喝茶了。", "喜欢"),
    ],
)
def test_her_correction_replaces_the_fact_until_that_call_is_deleted(mother, managing, chat, before, after, gone):
    chat(before)
    chat(after)
    assert sayable(mother) and gone not in str(sayable(mother))
    erase_call_with(managing, after)
    assert sayable(mother) == [before.rstrip("。")]


def test_a_story_told_twice_outlives_one_telling(managing, chat):
    chat(FERRY)
    chat(FERRY)
    erase_call_with(managing, FERRY)
    assert "缆绳" in str(stories.texts(managing, stories.threads(managing)))


def test_deleting_a_call_leaves_other_days_sentences_and_a_caregivers_title(managing, chat):
    chat(FERRY)
    chat(FERRY_AGAIN)
    revise(managing, "妈妈的往事", lambda text: "" if "胶鞋" in text else text)
    erase_call_with(managing, FERRY)
    thread = stories.threads(managing).get()
    assert thread.title == "妈妈的往事" and "胶鞋" in stories.texts(managing, [thread])[thread.pk]


def test_deleting_a_memory_reaches_frozen_briefs(mother, managing, chat):
    memory = memory_review.correct(managing, remembered(mother, "我爱喝龙井。").pk, "她爱喝碧螺春。")
    chat("你好。")
    assert "碧螺春" in str(ContextSnapshot.objects.get().brief)
    memory_review.delete(managing, memory.pk)
    jobs.drain(mother)
    assert "碧螺春" not in everything_stored()


def test_a_plan_about_an_illness_needs_the_health_consent(mother, managing, daughter, chat, ring):
    chat("我下周三要去医院做化疗。")
    assert sayable(mother)
    consents.withdraw(managing, Consent.Kind.HEALTH)
    brief = ring().call.brief
    assert brief.facts == brief.recaps == ()
    assert not memories.listed(access_elder(daughter, mother.pk, Purpose.VIEW)).exists()


@pytest.mark.parametrize("lines", [("我的手机密码是", "嗯，我想想啊。", "8839"), ("8839。", "这个是我的银行卡密码。")])
def test_a_number_is_masked_wherever_she_says_what_it_is(managing, chat, lines):
    chat(*lines)
    assert "8839" not in str(conversations.transcript(managing, conversations.talks(managing).get()))


@pytest.mark.parametrize(
    ("plan", "last_day"),
    [
        ("今天儿子说好了周六带我去钓鱼", 7),
        ("我这周三要去开会", 4),
        ("下礼拜天去喝喜酒", 15),
        ("后天有人来修水管", 4),
        ("The plumber comes on Thursday", 5),
    ],
)
def test_a_plan_lasts_until_the_latest_day_that_she_named(plan, last_day):
    monday = datetime(2026, 3, 2, 23, tzinfo=ZoneInfo("Asia/Shanghai"))
    assert lapses_at(plan, "plan", monday, passing=True) == monday.replace(day=last_day + 1, hour=0)


def test_a_refusal_holds_before_any_extraction_and_through_a_change_of_settings(mother, managing, ring):
    remembered(mother, WALKS)
    line = ring()
    line.say("散步的事以后别再提了。")
    elders.update(managing, address="林阿姨")
    assert "散步" not in line.say(IDLE_EVENING)
    assert "散步" not in ring().say(IDLE_EVENING)


def test_deleting_a_call_erases_later_replies_that_repeated_it(managing, chat):
    chat(WALKS)
    assert "散步" in chat(IDLE_EVENING)[0]
    erase_call_with(managing, WALKS)
    assert "散步" not in everything_stored() and IDLE_EVENING in everything_stored()


@pytest.mark.parametrize(("doubtful", "said_back"), [(False, True), (True, False)])
def test_what_may_be_misheard_is_not_said_back_as_fact(ring, doubtful, said_back):
    line = ring()
    line.say("我女儿住在杭州。", doubtful=doubtful)
    assert ("杭州" in line.say("你还记得我女儿住在哪儿吗？")) == said_back


def test_what_she_said_before_agreeing_is_not_kept_in_a_reply(managing, ring):
    consents.withdraw(managing, Consent.Kind.CONVERSATIONS)
    line = ring()
    line.say("我女儿住在杭州。")
    consents.grant(managing, Consent.Kind.CONVERSATIONS, basis=Consent.Basis.OWN)
    line.say("你还记得我女儿住在哪儿吗？")
    assert Turn.objects.exists() and "杭州" not in everything_stored()
