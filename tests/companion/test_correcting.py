"""A correction holds from the next reply on."""

import pytest

from core import jobs
from memory import review
from memory.models import Memory
from stories import reading as stories
from tests.memory.conftest import known, learn
from tests.support.factories import remembered, told


@pytest.mark.parametrize(
    ("before", "correction", "question", "old", "new"),
    [
        ("我小儿子在苏州上班", "不对，不是苏州，是常州。", "我小儿子在哪儿上班来着？", "苏州", "常州"),
        ("我喜欢喝咖啡", "我现在不喝咖啡了。", "我爱喝咖啡吗？", "喜欢喝", "不喝"),
    ],
)
def test_the_brief_and_recall_drop_the_old_version_at_once(mother, ring, before, correction, question, old, new):
    learn(mother, before, "family" if "儿子" in before else "preference")
    line = ring()
    assert old in str(line.call.brief.facts)
    line.say(correction)
    line.say(question)
    assert old not in str([line.call.brief.facts, line.call.recalled]) and new in str(line.call.brief.facts)
    line.hang_up()
    [standing] = known(mother)
    assert new in standing and old not in standing


def test_questions_wishes_and_other_peoples_news_change_nothing(mother, ring):
    learn(mother, "我喜欢喝咖啡")
    line = ring()
    for text in (
        "要是我不喝咖啡了会怎么样？",
        "我想把咖啡戒了。",
        "我女儿不喝咖啡了。",
        "今天不喝咖啡了。",
        "别提咖啡了。",
    ):
        line.say(text)
    assert list(Memory.objects.values_list("status", flat=True)) == ["active"]


def test_deleting_a_memory_reaches_the_story_and_spares_its_neighbour(mother, managing):
    thread = told(mother, "车床", "我修过车床。", "我借过钱，还上了。")
    span = thread.latest.sentences.all()[1].spans.get()
    doomed, spared = remembered(mother, "我借过钱", "event"), remembered(mother, "钱还上了", "event")
    for memory in (doomed, spared):
        memory.spans.set([span])
    review.delete(managing, doomed.pk)
    jobs.drain(mother)
    text = str(stories.texts(managing, stories.threads(managing)))
    assert "车床" in text and "借过钱" not in text and known(mother) == ["钱还上了"]
