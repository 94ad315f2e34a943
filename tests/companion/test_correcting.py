"""A correction holds from the next reply on."""

import json

import pytest

from companion.extraction import job
from companion.models import ExtractionRun, SummarySentence
from core.models import Job
from core.work import jobs
from memory import review
from memory.models import Memory
from stories import reading as stories
from stories.models import StorySentence
from tests.extraction.test_model import NOTHING, memory
from tests.memory.conftest import known, learn
from tests.support.factories import remembered, told


@pytest.mark.parametrize(
    ("before", "correction", "question", "old", "new"),
    [
        ("我小儿子在苏州上班", "不对，不是苏州，是常州。", "我小儿子在哪儿上班来着？", "苏州", "常州"),
        ("我小儿子在苏州上班", "上回我说小儿子在苏州，问了才知道，在常州。", "小儿子在哪儿来着？", "苏州", "常州"),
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
        "他不喝咖啡了。",
        "今天不喝咖啡了。",
        "别提咖啡了。",
    ):
        line.say(text)
    assert list(Memory.objects.values_list("status", flat=True)) == ["active"]


def test_deleting_a_memory_reaches_the_story_and_spares_its_neighbour(mother, managing):
    thread = told(mother, "车床", "我修过车床。", "我借过钱，还上了。")
    span = thread.latest.sentences.all()[1].spans.get()
    doomed, spared = remembered(mother, "我借过钱", "event"), remembered(mother, "钱还上了", "event")
    for row in (doomed, spared):
        row.spans.set([span])
    review.delete(managing, doomed.pk)
    jobs.drain(mother)
    text = str(stories.texts(managing, stories.threads(managing)))
    assert "车床" in text and "借过钱" not in text and known(mother) == ["钱还上了"]


def test_reading_a_call_again_tells_nothing_from_a_deleted_memorys_words(mother, managing, chat):
    chat("我年轻的时候在纺织厂修过机器。", "我喜欢听越剧。")
    assert SummarySentence.objects.filter(text__contains="纺织厂")
    review.delete(managing, Memory.objects.get(content__contains="纺织厂").pk)
    jobs.drain(mother)
    ExtractionRun.objects.all().delete()
    job.extract(Job(elder=mother, target_id=managing.conversations().get().pk, attempts=1))
    jobs.drain(mother)
    texts = [row.text for model in (StorySentence, SummarySentence) for row in model.objects.all()]
    assert "越剧" in str(texts) and "纺织厂" not in str([texts, known(mother)])


def test_a_language_models_proposals_are_reconciled(mother, chat, model):
    said = {
        "我喜欢喝咖啡": {"category": "preference"},
        "我喜欢听越剧": {"category": "preference"},
        "我小儿子在苏州上班": {"category": "family", "about": "other", "subject": "小儿子"},
        "我明天去银行": {"category": "plan", "time_phrase": "明天", "passing": True},
        "咖啡我戒了": {"category": "habit", "change": "changed"},
        "我爱听越剧": {"category": "preference"},
        "我小儿子在常州上班，不是苏州": {"category": "family", "about": "other", "subject": "小儿子"}
        | {"change": "corrected", "replaces": "苏州"},
        "明天银行不去了": {"category": "plan", "time_phrase": "明天", "passing": True, "change": "cancelled"},
    }

    def answer(request):
        if not request.format:
            return "嗯，我听着。"
        turns = json.loads(request.body["messages"][-1]["content"]).get("turns", [])
        found = [memory(turn["text"], turn["turn"]) | said[turn["text"]] for turn in turns if turn["text"] in said]
        return NOTHING | {"memories": found}

    model.script(answer)
    chat(*list(said)[:4])
    chat(*list(said)[4:])
    assert {run.engine.split("/")[0] for run in ExtractionRun.objects.all()} == {"model"}
    assert known(mother) == sorted(["我喜欢听越剧", "咖啡我戒了", "我小儿子在常州上班，不是苏州", "明天银行不去了"])
    assert Memory.objects.get(content="我喜欢听越剧").spans.count() == 2
    assert not Memory.objects.filter(provisional=True) and Memory.objects.filter(status="superseded").count() == 3
