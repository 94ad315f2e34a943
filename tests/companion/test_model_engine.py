"""A language model behind a real call: only what she said reaches the database."""

import json

import pytest
from django.db import connection

from companion.extraction.job import MODEL_ATTEMPTS
from companion.models import ExtractionRun
from core import consents
from core.models import Consent, Job, Span, Speaker, Turn
from core.work import jobs
from memory.models import Memory
from stories.models import StorySentence
from tests.support.database import everything_stored
from tests.support.factories import ElderFactory, talk
from tests.support.openai_server import Reply

CAKE, COFFEE, LATHE = "我喜欢吃栗子蛋糕。", "我不喜欢喝咖啡。", "我年轻的时候在厂里修车床。"
PRAISE = "您一定是厂里的劳动模范。"
NEIGHBOURS_WORDS = "我养了一只鹦鹉。"


def claim(text, turn, quote):
    return {"text": text, "evidence": [{"turn": turn, "quote": quote}]}


def findings(*claims, story=None):
    usual = {
        "about": "self",
        "subject": "",
        "time_phrase": "",
        "confidence": 0.9,
        "importance": 0.5,
        "passing": False,
        "change": "none",
        "replaces": "",
    }
    told = {"title": story, "topic": "work", "sentences": claims, "elements": [], "follow_up": None, "continues": False}
    return {
        "memories": [one | usual | {"category": "preference"} for one in claims],
        "stories": [told] if story else [],
        "summary": claims,
        "answers": [],
    }


@pytest.fixture
def spoken(mother, ring, model):
    """Turns 1, 3 and 5 are hers; 2, 4 and 6 the companion's. It is not yet extracted."""
    talk(ElderFactory(organisation=mother.organisation), *["嗯。"] * 6, NEIGHBOURS_WORDS)
    model.script("嗯。", "好的。", PRAISE)
    line = ring()
    for text in (CAKE, COFFEE, LATHE):
        line.say(text)
    line.hang_up(extract=False)
    assert Turn.objects.get(conversation__elder=mother, sequence=6).text == PRAISE
    model.requests.clear()
    return Job.objects.get()


def test_a_faithful_model_is_believed(mother, spoken, model):
    answer = json.dumps(findings(claim("喜欢吃栗子蛋糕", 1, CAKE)), ensure_ascii=False)
    model.script(Reply(status=429, headers={"Retry-After": "0"}), f"<think>嗯</think>```json\n{answer}\n```")
    model.lacks = ("json_schema",)
    jobs.drain(mother)
    run = ExtractionRun.objects.get()
    assert Memory.objects.get().content == "喜欢吃栗子蛋糕"
    assert "test-llm" in run.engine and run.rejections == []


@pytest.mark.parametrize(
    ("unfaithful", "must_not_be_stored"),
    [
        pytest.param(claim("我去过巴黎。", 1, CAKE), "巴黎", id="invents a fact"),
        pytest.param(claim("我是厂里的劳动模范。", 6, PRAISE), "模范", id="cites the assistant"),
        pytest.param(claim(NEIGHBOURS_WORDS, 7, NEIGHBOURS_WORDS), "鹦鹉", id="cites another elder's turn"),
        pytest.param(claim("我1968年在厂里修车床。", 5, LATHE), "1968年", id="adds a year"),
        pytest.param(claim("我喜欢喝咖啡。", 3, "喜欢喝咖啡"), "我喜欢喝咖啡", id="flips a negation"),
        pytest.param(claim("我喜欢吃绵密不太甜的栗子蛋糕。", 1, CAKE), "绵密", id="embellishes a taste"),
        pytest.param(claim("She likes chestnut cake.", 1, CAKE), "chestnut", id="answers in English"),
    ],
)
def test_nothing_unfaithful_is_stored(mother, spoken, model, unfaithful, must_not_be_stored):
    model.script(findings(unfaithful, story=unfaithful["text"]))
    jobs.drain(mother)

    run = ExtractionRun.objects.get()
    assert "test-llm" in run.engine and run.rejections
    assert must_not_be_stored not in everything_stored(except_models=[Turn])
    kept = [*Memory.objects.values_list("content", flat=True), *StorySentence.objects.values_list("text", flat=True)]
    assert all(text.rstrip("。") + "。" in (CAKE, COFFEE, LATHE) for text in kept)
    assert not Span.objects.exclude(turn__conversation__elder=mother, turn__speaker=Speaker.ELDER).exists()


@pytest.mark.parametrize(
    "unreadable",
    [Reply("{}"), Reply('{"memories": [', finish_reason="length"), Reply(refusal="No."), Reply(status=503)],
    ids=["empty object", "truncated", "refused", "down"],
)
def test_unreadable_output_is_retried_and_then_the_built_in_engine_reads_it(mother, spoken, model, unreadable):
    model.script(unreadable)
    jobs.run(spoken.pk)
    spoken.refresh_from_db()
    assert spoken.state == Job.State.WAITING and spoken.error and not ExtractionRun.objects.exists()

    jobs.drain(mother)
    spoken.refresh_from_db()
    assert (spoken.state, spoken.attempts) == (Job.State.DONE, MODEL_ATTEMPTS + 1)
    assert "test-llm" not in ExtractionRun.objects.get().engine
    assert Memory.objects.filter(content__contains="栗子蛋糕").exists()


def test_consent_withdrawn_while_the_model_works_stores_nothing(mother, managing, spoken, model):
    def withdraw_then_answer(request):
        consents.withdraw(managing, Consent.Kind.CONVERSATIONS)
        connection.close()
        return findings(claim(CAKE, 1, CAKE))

    model.script(withdraw_then_answer)
    jobs.drain(mother)
    assert len(model.requests) == 1 and not Memory.objects.exists() and not ExtractionRun.objects.exists()
