import traceback

import pytest
from pydantic import BaseModel

from providers import registry
from providers.ports import Message, ProviderError, Unavailable, Unreadable
from tests.support.openai_server import KEY, Reply

GOOD = '{"facts": ["散步"]}'


class Notes(BaseModel):
    """Every field has a default, so any object at all would validate."""

    facts: list[str] = []


def ask():
    return registry.chat().structured([Message("system", "Take notes."), Message("user", "我喜欢散步")], Notes)


@pytest.mark.parametrize(
    "answer",
    [
        GOOD,
        f"```json\n{GOOD}\n```",
        f"Here are the {{notes}}:\n{GOOD}\nAnything else?",
        f'<think>Perhaps {{"facts": []}} or {{"facts": </think>{GOOD}',
        f'Perhaps {{"facts": []}}</think>{GOOD}',
        Reply(GOOD, reasoning='{"facts": []}'),
    ],
)
def test_it_finds_the_object(server, answer):
    server.script(answer)
    assert ask() == Notes(facts=["散步"])


def test_tags_and_braces_in_her_words_are_kept(server):
    server.script({"facts": ["</think> ``` } <think>"]})
    assert ask().facts == ["</think> ``` } <think>"]


def test_an_answer_may_say_that_there_is_nothing(server):
    server.script({"facts": []})
    assert ask() == Notes()


@pytest.mark.parametrize(
    "answer",
    [
        "",
        "{}",
        "I cannot help with that.",
        '{"error": "overloaded"}',
        '{"facts": "散步"}',
        '{"facts": ["散步"], "more": {"facts": []}',
        f'For example {{"facts": []}}. Here: {GOOD}',
        f"<think>{GOOD}",
        Notes.model_json_schema(),
        Reply(GOOD, finish_reason="length"),
        Reply(GOOD, finish_reason="content_filter"),
        Reply(refusal="No."),
        Reply(body=b"<html>"),
        Reply(body=b'{"choices": []}'),
    ],
)
def test_unreadable_output_is_never_an_empty_success(server, answer):
    server.script(answer)
    with pytest.raises(Unreadable):
        ask()


@pytest.mark.parametrize(
    ("lacks", "formats"),
    [
        ((), ["json_schema", "json_schema"]),
        (("json_schema",), ["json_schema", "json_object", "json_object"]),
        (("json_schema", "json_object"), ["json_schema", "json_object", None, None]),
    ],
)
def test_it_steps_down_and_remembers_what_worked(server, lacks, formats):
    server.lacks = lacks
    server.script(GOOD)
    assert ask() == ask() == Notes(facts=["散步"])
    assert [request.format for request in server.requests] == formats
    assert all('"facts"' in request.prompt and "Take notes." in request.prompt for request in server.requests)


def test_a_request_refused_for_another_reason_does_not_lower_the_format(server):
    server.script(Reply("Too long", status=400))
    with pytest.raises(Unavailable):
        ask()
    server.script(GOOD)
    ask()
    assert server.requests[-1].format == "json_schema"


def test_it_outlasts_passing_faults(server):
    server.script(Reply(status=500), Reply(status=429, headers={"Retry-After": "Mon, 01 Jan 2001 00:00:00 GMT"}), GOOD)
    assert ask().facts == ["散步"]


@pytest.mark.parametrize(("retry_after", "attempts"), [("0", 3), ("3600", 1)])
def test_rate_limits_are_waited_out_only_so_far(server, retry_after, attempts):
    server.script(Reply(status=429, headers={"Retry-After": retry_after}))
    with pytest.raises(Unavailable, match="429"):
        ask()
    assert len(server.requests) == attempts


def test_a_dripping_answer_is_given_up(server):
    server.script(Reply(GOOD, delay=0.1))
    with server.configured(WEILU_LLM_TIMEOUT="0.3"), pytest.raises(Unavailable, match="timed out"):
        ask()


@pytest.mark.parametrize(
    "answer", [Reply(f"{KEY} 散步", status=401), '{"facts": {"散步": 1}}', Reply(body="散步".encode())]
)
def test_errors_hold_neither_words_nor_the_key(server, answer):
    server.script(answer)
    with pytest.raises(ProviderError) as caught:
        ask()
    assert caught.value.__context__ is None
    logged = "".join(traceback.format_exception_only(caught.value))
    assert KEY not in logged
    assert "散步" not in logged
