"""Tokens as the providers state them, prices, and quotas."""

import asyncio
import threading
from datetime import timedelta
from decimal import Decimal

import pytest
from asgiref.sync import async_to_sync
from django.db import OperationalError

from companion.calling import intake
from companion.calling.calls import Call
from companion.safety.models import Alert
from companion.safety.second_opinion import SCREENING
from companion.voice.partner import Utterance
from core import clock
from core.models import Turn
from core.usage import meter, saving
from core.usage.models import Quota, Spending, Tally
from core.work import jobs, tracing
from opsconfig.releases import persona_for
from providers import metering, registry
from providers.ports import Message, ProviderError
from tests.support.factories import ElderFactory, companion_scope
from tests.support.openai_server import OpenAIServer, Reply

HELLO = [Message("user", "今天天气很好")]


@pytest.fixture
def server():
    meter.take()
    with OpenAIServer("听着真不错。") as running, running.configured("LLM", "EMBEDDING"), tracing.afresh(tracing.Ids()):
        yield running


@pytest.fixture
def mother(db):
    elder = ElderFactory()
    elder.consents.get_or_create(kind="providers", defaults={"basis": "own"})
    return elder


async def streamed(most=None):
    pieces, stream = [], registry.chat().stream(HELLO)
    async for piece in stream:
        pieces.append(piece)
        if len(pieces) == most:
            await stream.aclose()
    return "".join(pieces)


@async_to_sync
async def answers(elder, persona, *lines):
    call, replies = await Call.open(elder.pk, persona), []
    for line in lines:
        await call.hear(Utterance(line, typed=True))
        replies.append("".join([sentence async for sentence in call.reply()]))
    await call.close()
    return replies


@pytest.mark.parametrize(
    ("usage", "amounts"),
    [
        (
            {"prompt_tokens": 100, "completion_tokens": 7, "prompt_tokens_details": {"cached_tokens": 64}},
            {"input_tokens": 36, "cached_tokens": 64, "output_tokens": 7},
        ),
        ({"prompt_tokens": 100, "prompt_cache_hit_tokens": 90}, {"input_tokens": 10, "cached_tokens": 90}),
        (
            {
                "input_tokens": 132,
                "output_tokens": 121,
                "input_token_details": {"audio_tokens": 13, "cached_tokens": 64},
                "output_token_details": {"audio_tokens": 91},
            },
            {
                "input_tokens": 55,
                "cached_tokens": 64,
                "output_tokens": 30,
                "audio_in_tokens": 13,
                "audio_out_tokens": 91,
            },
        ),
        ({"input_audio_tokens": 5, "output_audio_tokens": 9}, {"audio_in_tokens": 5, "audio_out_tokens": 9}),
        ({"type": "duration", "seconds": 2.4}, {"seconds": 3}),
        ({"prompt_tokens": "many", "completion_tokens": float("nan"), "seconds": 10**30}, {}),
        ([1], {}),
    ],
)
def test_usage_is_read_in_each_vendors_form(usage, amounts):
    assert metering.read(usage) == amounts


def test_a_finished_stream_is_billed_as_stated_and_a_cancelled_one_by_estimate(server, mother):
    companion_scope(mother)
    asyncio.run(streamed())
    assert server.requests[0].body["stream_options"] == {"include_usage": True}
    meter.save()
    line = Spending.objects.get(organisation=mother.organisation, service="llm", model="test-llm")
    assert (line.input_tokens, line.output_tokens, line.estimated_tokens, line.cost) == (1, 2, 0, None)

    server.script(Reply(chunks=["听着", "真不错。"], delay=0.05))
    billed = threading.Event()
    with metering.listening(lambda event: billed.set()):
        asyncio.run(streamed(most=1))
    assert billed.wait(5)
    meter.save()
    line.refresh_from_db()
    assert (line.requests, line.tokens, line.estimated_tokens) == (2, 3 + 6 + 2, 6 + 2)


def test_an_endpoint_that_refuses_the_question_still_answers_and_is_not_asked_again(server):
    server.script(lambda request: Reply("Unknown field", status=400) if "stream_options" in request.body else "好的。")
    assert [asyncio.run(streamed()) for _ in range(2)] == ["好的。"] * 2
    assert ["stream_options" in request.body for request in server.requests] == [True, False, False]


def test_an_error_is_counted_and_not_billed(server, db):
    server.script(Reply("今天天气很好", status=401))
    with pytest.raises(ProviderError):
        asyncio.run(streamed())
    meter.save()
    assert set(Tally.objects.values_list("metric", "label", "count")) == {("provider_errors", "llm key", 1)}
    assert not Spending.objects.exists()


def test_nothing_is_lost_while_the_database_is_away_or_with_a_closed_organisation(server, mother, monkeypatch):
    def away(*totals):
        raise OperationalError

    companion_scope(mother)
    metering.report(metering.Spent("llm", "m", {"input_tokens": 5}))
    with monkeypatch.context() as patch:
        patch.setattr(saving, "save", away)
        assert not meter.save()
    mother.organisation.delete()
    assert meter.save()
    assert list(Spending.objects.values_list("organisation", "tokens")) == [(None, 5)]


def test_a_price_costs_this_month_and_a_quota_ends_with_it(server, ops, mother):
    companion_scope(mother)
    spent = metering.Spent("llm", "m", {"input_tokens": 2_000_000, "output_tokens": 500_000, "seconds": 1800})
    with clock.at(clock.now() - timedelta(days=32)):
        metering.report(spent)
    metering.report(spent)
    meter.save()
    price = dict.fromkeys(saving.UNITS, 0) | {"model": "m", "input_tokens": "0.8", "output_tokens": 2, "seconds": 3}
    assert ops.post("/admin/usage/price/add/", price | {"seconds": -1}).status_code == 200
    ops.post("/admin/usage/price/add/", price)
    assert [line.cost for line in Spending.objects.order_by("month")] == [None, Decimal("4.1")]

    ops.post("/admin/usage/quota/add/", {"cost": 4})
    assert "has a quota already" in ops.post("/admin/usage/quota/add/", {"cost": 5}).text
    assert not companion_scope(mother).may_spend and companion_scope(mother).remote_allowed
    Spending.objects.create(month=saving.month_of(clock.now()), service="llm", model="unpriced", tokens=7)
    shown = ops.get("/admin/dashboard/").context
    assert shown["payers"][0].cells == ("2.5M", "4.10", "102%")
    assert shown["month"] == {"spent": 2_500_007, "estimated": 0, "paid": Decimal("4.1"), "unpriced": 1}
    with clock.at(clock.now() + timedelta(days=31)):
        assert companion_scope(mother).may_spend
    ops.post("/admin/usage/quota/add/", {"organisation": mother.organisation_id})
    assert companion_scope(mother).may_spend


@pytest.mark.django_db(transaction=True)
def test_over_quota_the_built_in_engine_stands_in_and_nothing_is_lost(server, mother):
    Quota.objects.create(organisation=mother.organisation, tokens=2)
    persona = persona_for(mother)
    assert answers(mother, persona, "今天天气很好") == ["听着真不错。"]
    meter.save()
    server.requests.clear()

    lines = "我年轻的时候在纺织厂做挡车工。", "那个事我答应人家了。", "我摔倒了，起不来了"
    server.script("听着真不错。", "[alert:scam]")
    chat, flagged, emergency = answers(mother, persona, *lines)
    assert chat and "听着真不错" not in chat and "诈骗" in flagged and "120" in emergency
    assert sorted(Alert.objects.filter(elder=mother).values_list("kind", flat=True)) == ["fall", "scam"]
    asked = [request.body["messages"] for request in server.requests if request.route == "chat"]
    assert len(asked) == 2 and all(messages[0]["content"].startswith(SCREENING) for messages in asked)
    assert persona.rules.strip() not in asked[0][0]["content"] and asked[1][1]["content"] == lines[0]
    server.requests.clear()
    assert set(lines) <= set(Turn.objects.values_list("text", flat=True))
    for job in jobs.waiting().filter(kind=intake.EXTRACT):
        jobs.run(job.pk)
    assert {run.engine for call in mother.conversations.all() for run in call.extraction_runs.all()} == {"builtin/1"}
    assert not [request for request in server.requests if request.route == "chat"]
