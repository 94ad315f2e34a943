import re

import pytest
from django.urls import reverse

from companion.brief import selector
from companion.brief.render import render
from companion.guide import listed
from companion.models import ContextSnapshot
from core.access import COMPANION, Purpose, access_elder
from memory.search.models import Article
from stories.models import StoryThread
from tests.support.factories import remembered

FLOOD = "那年发大水，我背着我妹妹爬上房顶，在上头蹲了两天两夜，后来才有船来接我们。"


def brief_of(elder):
    return selector.select(access_elder(COMPANION, elder.pk, Purpose.CONVERSE)).brief


@pytest.mark.parametrize(
    "refusal",
    ["昨天那件事，往后咱就别再翻了。", "发大水那一段我想跳过去", "别再问了", "这个我不想说"],
)
def test_a_refusal_in_a_later_call_pauses_the_story_named_or_not(mother, chat, refusal):
    chat(FLOOD)
    assert not re.search("[?？]", chat(refusal)[0])
    assert set(StoryThread.objects.values_list("state", flat=True)) == {"PAUSED"}
    brief = brief_of(mother)
    assert not (brief.lead or brief.facts or brief.recaps)


@pytest.mark.parametrize("lines", [("你好", "那事儿咱就不提了"), ("遭灾的事我不想聊",)])
def test_a_refusal_after_a_greeting_or_in_other_words_pauses_the_painful_story(mother, chat, lines):
    chat(FLOOD)
    chat(*lines)
    assert set(StoryThread.objects.values_list("state", flat=True)) == {"PAUSED"}


def test_a_listed_topic_leaves_a_call_in_progress_and_every_later_brief(client, mother, managing, ring):
    remembered(mother, "我前夫是开卡车的", category="family")
    remembered(mother, "我爱听评书", category="preference")
    line = ring()
    client.force_login(managing.user)
    client.post(reverse("boundaries", args=[mother.pk]), {"topic-text": "离婚"})
    line.say("你好")
    assert [fact.text for fact in line.call.brief.facts] == ["我爱听评书"]

    client.post(reverse("remove_boundary", args=[mother.pk, listed.boundaries(managing).get().pk]))
    assert len(brief_of(mother).facts) == 2


def test_the_dead_are_known_from_the_list_and_from_her_own_words(mother, managing):
    listed.add(managing, "departed", "老周")
    for text in ("我姐姐前年去世了", "我姐每周来看我", "老周爱下棋", "我儿子爱钓鱼"):
        remembered(mother, text, category="family")
    brief = brief_of(mother)
    assert brief.departed == ("老周", "我姐姐")
    assert [fact.text for fact in brief.facts] == ["我儿子爱钓鱼"]


def test_a_bank_question_is_asked_once_and_a_declined_part_of_her_life_is_left(mother, chat):
    first = chat("聊聊小时候吧")[0]
    second = chat("聊聊小时候吧", "这个我不想说")[0]
    assert "住的地方" in first
    assert "最爱吃" in second
    assert "childhood" not in brief_of(mother).areas


def test_with_the_workers_down_the_next_call_has_the_end_of_the_last(mother, ring):
    line = ring()
    for text in ("我欠过人家一笔钱", "这个别再提了", "我们半夜赶着马车过了河"):
        line.say(text)
    line.hang_up(extract=False)

    line = ring()
    assert [words.text for words in line.call.brief.last_words] == ["我们半夜赶着马车过了河"]
    assert "赶着马车过了河" in render(line.call.brief)
    assert "你们半夜赶着马车过了河" in line.say("刚才说到哪儿了")
    snapshot = ContextSnapshot.objects.latest("created_at")
    assert {"last_words", "declined", "extraction_pending"} <= set(snapshot.reasons.values())
    assert snapshot.conversation.turns.last().echoes.get().turn.text == "我们半夜赶着马车过了河"


def test_a_question_from_the_library_is_asked_once(mother, chat):
    Article.objects.create(language="zh-Hans", kind="question", title="粮票", text="您用过粮票吗？")
    replies = [chat("我来了", "嗯", "嗯")[-1] for _ in range(4)]
    assert ["粮票" in reply for reply in replies] == [False, True, False, False]


def test_a_hint_is_enough_to_pause_a_sorrow_that_names_no_feeling(mother, chat):
    chat("我六歲那年被送去當養女，我抱著門不肯走，是被人硬拖上牛車的。", "講起來心頭艱苦，到這邊就好。")
    assert set(StoryThread.objects.values_list("state", flat=True)) == {"PAUSED"}


def test_a_story_that_embarrasses_only_her_sister_is_still_offered(mother, chat):
    chat(FLOOD, "我妹妹脸皮薄，一听就喊别说了，我就要说，下回给你讲上船以后那一段。")
    assert brief_of(mother).lead
