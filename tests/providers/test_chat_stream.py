import asyncio
import json
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from providers import registry
from providers.ports import Message, Unavailable, Unreadable
from providers.remote.answers import ReasoningFilter
from tests.support.openai_server import KEY, Reply

ASKED = [Message("system", "Listen."), Message("user", "我修过车床")]


async def reply():
    return "".join([piece async for piece in registry.chat().stream(ASKED)])


async def test_it_streams_the_answer_without_its_reasoning(server):
    server.script(Reply("<think>她说车床</think>\n\n车床可不好修。", reasoning="hidden"))
    assert await reply() == "车床可不好修。"
    [request] = server.requests
    assert request.headers["authorization"] == f"Bearer {KEY}"
    assert request.body["messages"][1] == {"role": "user", "content": "我修过车床"}


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 70)))
def test_reasoning_is_removed_wherever_the_chunks_are_cut(cuts):
    text = "<think>a<b</think>1 < 2, <th>好<THINKING>x</THINKING>。<thought>never closed"
    edges, reasoning = [0, *sorted(cuts), len(text)], ReasoningFilter()
    shown = [reasoning.feed(text[start:end]) for start, end in pairwise(edges)]
    assert "".join(shown) + reasoning.finish() == "1 < 2, <th>好。"


def test_it_serves_one_event_loop_after_another(server):
    server.script("您好")
    assert [asyncio.run(reply()) for _ in range(2)] == ["您好", "您好"]


async def test_it_reads_an_endpoint_that_cannot_stream(server):
    server.script(Reply(body=json.dumps({"choices": [{"message": {"content": "您好"}}]}).encode()))
    assert await reply() == "您好"


async def test_it_tries_again_after_a_brief_rate_limit(server):
    server.script(Reply(status=429, headers={"Retry-After": "0"}), "您好")
    assert await reply() == "您好"


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        (Reply(""), Unreadable),
        (Reply("<think>only this"), Unreadable),
        (Reply(refusal="No."), Unreadable),
        (Reply("那时候", finish_reason="length"), Unreadable),
        (Reply("那时候", drop=True), Unreadable),
        (Reply(body=b"<html>Sign in</html>", headers={"Content-Type": "text/html"}), Unreadable),
        (Reply(body=b'data: {"error": {"message": "x"}}\n\n', headers={"Content-Type": "text/plain"}), Unavailable),
        (Reply(status=429, headers={"Retry-After": "10"}), Unavailable),
        (Reply(status=401), Unavailable),
    ],
)
async def test_a_bad_reply_is_an_error(server, fault, error):
    server.script(fault)
    with pytest.raises(error):
        await reply()
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("fault", "limit"),
    [
        (Reply(hang=True), "WEILU_LLM_FIRST_WORD_TIMEOUT"),
        (Reply("<think>" + "嗯" * 3000, delay=0.02), "WEILU_LLM_FIRST_WORD_TIMEOUT"),
        (Reply("好" * 3000, delay=0.02), "WEILU_LLM_REPLY_TIMEOUT"),
    ],
)
async def test_a_silent_or_dripping_stream_is_given_up(server, fault, limit):
    server.script(fault)
    with server.configured(**{limit: "0.3"}), pytest.raises(Unavailable, match="timed out"):
        await reply()


async def test_cancelling_closes_the_request(server):
    server.script(Reply("好" * 3000, delay=0.02))
    began = asyncio.Event()

    async def listen():
        async for _ in registry.chat().stream(ASKED):
            began.set()

    listening = asyncio.create_task(listen())
    await began.wait()
    listening.cancel()
    assert await asyncio.to_thread(server.requests[0].abandoned.wait, 10)
