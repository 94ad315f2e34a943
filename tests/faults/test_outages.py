"""Moments too narrow for the fault run to be sure of meeting."""

import asyncio
from contextlib import contextmanager, nullcontext
from unittest import mock

import pytest
from asgiref.sync import async_to_sync
from channels.db import database_sync_to_async
from django.db import OperationalError
from django.db.backends.base.base import BaseDatabaseWrapper

from companion.outages import call as steady
from companion.outages import waiting
from companion.outages.call import SteadyCall
from companion.safety.models import Alert
from companion.voice.partner import Utterance
from core.models import Conversation, Turn
from opsconfig.releases import persona_for
from providers import registry
from tests.support.factories import ElderFactory
from tests.support.openai_server import OpenAIServer

FALL = "我在卫生间滑倒了，起不来。"
UNCLEAR = "昨天我摔了一跤。"


@pytest.fixture
def call(transactional_db, monkeypatch):
    monkeypatch.setattr(steady, "RETRY_SECONDS", 0.01)
    elder = ElderFactory()
    return async_to_sync(SteadyCall.open)(elder.pk, persona_for(elder))


@contextmanager
def commits_failing(*, after_going_through=False):
    commit = BaseDatabaseWrapper._commit

    def fail(connection):
        if after_going_through:
            commit(connection)
        raise OperationalError

    with mock.patch.object(BaseDatabaseWrapper, "_commit", fail):
        yield


def database_down():
    return mock.patch.object(BaseDatabaseWrapper, "ensure_connection", side_effect=OperationalError)


async def answer(call):
    reply = "".join([sentence async for sentence in call.reply()])
    await call.said(reply)
    return reply


@database_sync_to_async
def stored(model, field, **filters):
    return list(model.objects.filter(**filters).order_by("created_at").values_list(field, flat=True))


async def test_a_commit_whose_answer_was_lost_is_not_made_twice(call):
    utterance = Utterance("我最爱听越剧。")
    with commits_failing(after_going_through=True), pytest.raises(OperationalError):
        await call.hear(utterance)
    assert (await call.hear(utterance)).caption == utterance.text
    await call.hear(Utterance(utterance.text))
    assert await stored(Turn, "sequence") == [1, 2]
    assert len(await stored(Conversation, "pk")) == 1


@pytest.mark.parametrize("outage", [commits_failing, database_down])
async def test_a_yes_to_a_gentle_question_is_answered_at_once_and_alerts_later(call, outage):
    await call.hear(Utterance(UNCLEAR))
    assert "不放心" in await answer(call)
    with outage():
        assert not (await call.hear(Utterance("是的"))).kept
        reply = await answer(call)
        await call.close()
    assert "120" in reply and "还没有发出去" in reply and "正在给" not in reply
    await asyncio.wait(steady._retrying)
    assert await stored(Alert, "kind") == ["fall"]
    assert await stored(Turn, "text", speaker="elder") == [UNCLEAR, "是的"]
    assert await stored(Conversation, "pk", ended_at=None) == []


async def test_a_held_cry_is_stored_before_her_next_words_and_other_words_are_refused(call):
    with database_down():
        await call.hear(Utterance(FALL))
        with pytest.raises(OperationalError):
            await call.hear(Utterance("今天天气不错。"))
    await call.hear(Utterance("我等着。"))
    await asyncio.gather(*steady._retrying)
    assert await stored(Turn, "text") == [FALL, "我等着。"]


async def test_a_cry_that_was_stored_just_before_the_outage_is_answered(call):
    await call.hear(Utterance(FALL))
    with database_down():
        assert "120" in await answer(call)


async def test_no_outside_provider_hears_her_while_her_consent_cannot_be_read(call):
    with OpenAIServer() as server, server.configured("STT"):
        registry.recogniser("mandarin", remote_allowed=True)  # Its client takes seconds to import.
        assert "test-stt" in (await call.recogniser()).id
        with database_down():
            assert "test-stt" not in (await call.recogniser()).id


@pytest.mark.parametrize("answers", [True, False])
async def test_slow_work_is_waited_for_only_while_the_database_answers(monkeypatch, answers):
    finished = asyncio.Event()

    async def probe():
        if answers:
            finished.set()
        return answers

    monkeypatch.setattr(waiting, "LOOK_SECONDS", 0.01)
    monkeypatch.setattr(waiting, "_database_answers", probe)
    with nullcontext() if answers else pytest.raises(OperationalError):
        assert await waiting.Waiter().wait(finished.wait)
    finished.set()


async def test_the_probe_tells_a_live_database_from_a_dead_one(transactional_db):
    assert await waiting._database_answers()
    with database_down():
        assert not await waiting._database_answers()
