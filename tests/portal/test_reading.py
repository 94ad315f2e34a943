"""The overview, conversations and memories."""

import html
import re
from datetime import UTC, datetime

from pytest_django.asserts import assertContains, assertNotContains, assertRedirects

from companion.portal.views import PAGE_SIZE
from core import clock
from core.sources import retraction
from memory.models import Memory
from tests.portal.family import url, worked_through
from tests.support.factories import companion_scope, remembered, talk


def test_the_overview_shows_what_is_new_and_what_waits(client, family):
    page = client.get(url("overview", family.elder))
    for words in (
        "1 story draft to read",
        "1 memory to check",
        "修车床的那个冬夜",
        "平常晚上喜欢出去散步",
        "老桂花树",
    ):
        assertContains(page, words)
    assertNotContains(page, "不喝牛奶")


def test_the_overview_says_while_a_conversation_is_being_worked_through(signed_in, mother):
    conversation = talk(mother, "今天天气不错。")
    assertContains(signed_in.get(url("overview", mother)), "still working through")
    worked_through(conversation)
    assertNotContains(signed_in.get(url("overview", mother)), "still working through")


def test_a_transcript_is_in_her_time_and_marks_how_words_came(signed_in, mother):
    with clock.at(datetime(2025, 3, 1, 17, 5, tzinfo=UTC)):
        typed, doubtful = talk(mother, "打的字", typed=True), talk(mother, "没听清的话", doubtful=True)
    page = signed_in.get(url("conversation", mother, typed.pk))
    assertContains(page, "March 2, 2025 01:05")
    assertContains(page, "Typed")
    assertNotContains(page, "May be misheard")
    assertContains(signed_in.get(url("conversation", mother, doubtful.pk)), "May be misheard")


def test_a_source_link_highlights_its_words_in_the_transcript(client, family):
    page = client.get(url("memories", family.elder), {"group": "habit"})
    highlighted = "吃过啦。<mark>我平常晚上喜欢出去散步</mark>，今天下雨就没去。"
    assertContains(page, highlighted)
    link = html.unescape(re.search(r'href="([^"]+\?turn=[^"#]+)', page.text)[1])
    assertContains(client.get(link), highlighted)
    for broken in (link + "9" * 30, link + "x", link.replace("turn=", "turn=x")):
        assertNotContains(client.get(broken), "<mark>")


def test_sealed_words_are_on_no_page(client, family):
    turn = family.conversation.turns.first()
    retraction.seal(companion_scope(family.elder), [retraction.Passage(turn, 4, 15)])
    cited = {"turn": turn.pk, "start": 4, "end": 15}
    for page in family.pages().values():
        assert "散步" not in client.get(page, cited).text


def test_conversations_come_in_pages(signed_in, mother):
    for _ in range(PAGE_SIZE + 1):
        talk(mother, "你好")
    pages = {"1": PAGE_SIZE, "2": 1, "999": 1, "x": PAGE_SIZE}
    assert {n: len(signed_in.get(url("conversations", mother), {"page": n}).context["talks"]) for n in pages} == pages


def test_deleting_a_conversation_takes_its_memory(client, family):
    client.post(url("delete_conversation", family.elder, family.conversation.pk))
    assert client.get(url("conversation", family.elder, family.conversation.pk)).status_code == 404
    assertNotContains(client.get(url("memories", family.elder)), "散步")


def test_memories_are_grouped_with_the_past_last(client, family):
    page = client.get(url("memories", family.elder))
    assert [group for group, *_ in page.context["groups"]] == [
        "preference",
        "habit",
        "family",
        "sleep",
        "past",
    ]
    assertContains(page, "About someone else · 小芳")
    assertContains(page, "Written by 小芳")


def test_health_memories_need_clearance(client, family):
    client.force_login(family.brother.membership.user)
    for route in ("overview", "memories"):
        assertNotContains(client.get(url(route, family.elder), {"group": "sleep"}), "睡不太好")


def test_a_contradiction_shows_what_it_would_replace(signed_in, mother):
    old = remembered(mother, "我喜欢喝咖啡。")
    new = remembered(mother, "我不喝咖啡。", status="review", doubt="contradiction", replaces=old)
    assertContains(signed_in.get(url("review", mother)), "我喜欢喝咖啡。")
    response = signed_in.post(url("confirm_memory", mother, new.pk) + "?group=habit")
    assertRedirects(response, url("memories", mother) + "?group=habit")
    assert list(Memory.objects.filter(status="active")) == [new]


def test_a_correction_that_comes_second_is_kept_and_can_be_saved(signed_in, mother):
    page = url("correct_memory", mother, remembered(mother, "我爱听粤剧。").pk)
    assert "content" in signed_in.post(page, {"content": " "}).context["form"].errors
    signed_in.post(page, {"content": "爱听越剧。"})
    stale = signed_in.post(page, {"content": "爱听越剧和评弹。"})
    for words in ("changed while you were writing", "爱听越剧。", "爱听越剧和评弹。</textarea>"):
        assertContains(stale, words)
    signed_in.post(re.search(r'action="([^"]+/correct/)', stale.text)[1], {"content": "爱听越剧和评弹。"})
    assert Memory.objects.get(status="active").content == "爱听越剧和评弹。"


def test_deleting_a_memory_leaves_her_words(client, family):
    assertNotContains(client.post(url("delete_memory", family.elder, family.memory.pk), follow=True), "散步")
    assertContains(client.get(url("conversation", family.elder, family.conversation.pk)), "散步")
