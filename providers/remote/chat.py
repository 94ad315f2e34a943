"""Chat completions: streamed for replies, whole and checked for extraction."""

import asyncio
import base64
import json
import time
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import AsyncExitStack, aclosing
from typing import Any

import openai
from pydantic import BaseModel

from providers.ports import Message, Shape, Unavailable, Unreadable
from providers.remote import answers, connection
from providers.remote.billing import Bill, billed
from providers.remote.settings import Endpoint

FORMATS = ("json_schema", "json_object", "plain")
LONGEST_WAIT_SECONDS = 30
CUT_SHORT = {"length", "content_filter", "insufficient_system_resource", "abort", "error"}
ASK_FOR_USAGE = {"stream_options": {"include_usage": True}}
SCHEMA_INSTRUCTION = "Answer with one JSON object and nothing else. It must be valid under this JSON Schema:\n"


class _Content(BaseModel):
    content: str | None = None
    refusal: str | None = None
    reasoning_content: Any = None


class _Choice(BaseModel):
    message: _Content | None = None
    delta: _Content | None = None
    finish_reason: str | None = None
    usage: Any = None


class _Completion(BaseModel):
    """A whole answer or one chunk. The openai package does not check what a server sends, so this does."""

    choices: list[_Choice] | None = None
    error: Any = None
    usage: Any = None

    def text(self, bill: Bill) -> str:
        """An answer that cannot be used is paid for all the same."""
        said = self.choices and (self.choices[0].delta or self.choices[0].message)
        bill.read(self.usage or (self.choices and self.choices[0].usage))
        if said:
            bill.answer += [said.content or "", str(said.reasoning_content or "")]
        if self.error:
            raise Unavailable("the endpoint reported an error")
        if said and said.refusal:
            raise Unreadable("the model refused")
        if self.finish_reason in CUT_SHORT:
            raise Unreadable(f"the answer was cut short ({self.finish_reason})")
        return said.content or "" if said else ""

    @property
    def finish_reason(self) -> str | None:
        return self.choices[0].finish_reason if self.choices else None


class RemoteChat:
    def __init__(self, endpoint: Endpoint) -> None:
        self.id = endpoint.model
        self._endpoint = endpoint
        self._formats: dict[type[BaseModel], str] = {}
        """What last worked, by shape: an endpoint may take one schema and not another."""
        self._asks_usage = True

    def stream(self, messages: Sequence[Message]) -> AsyncGenerator[str, None]:
        """Raises, perhaps after some pieces, if the reply is late, empty, refused or cut short."""
        first_word_by = time.monotonic() + self._endpoint.first_word_timeout
        return connection.stream(
            self._endpoint,
            lambda client, deliver: self._relay(client, messages, deliver, first_word_by),
            seconds=self._endpoint.reply_timeout,
        )

    async def _relay(
        self,
        client: openai.AsyncOpenAI,
        messages: Sequence[Message],
        deliver: Callable[[str], None],
        first_word_by: float,
    ) -> None:
        """A stream states its usage only when asked, and not every endpoint takes the question."""
        body = self._body(messages)
        if self._asks_usage:
            try:
                await self._pass_on(client, messages, body | ASK_FOR_USAGE, deliver, first_word_by)
                return
            except openai.APIStatusError as error:
                if error.status_code not in (400, 422):
                    raise
        await self._pass_on(client, messages, body, deliver, first_word_by)

    async def _pass_on(
        self,
        client: openai.AsyncOpenAI,
        messages: Sequence[Message],
        body: dict[str, Any],
        deliver: Callable[[str], None],
        first_word_by: float,
    ) -> None:
        reasoning, spoke = answers.ReasoningFilter(), False
        async with AsyncExitStack() as stack:
            bill = stack.enter_context(billed(self._endpoint, (message.content for message in messages)))
            first_word = await stack.enter_async_context(asyncio.timeout(first_word_by - time.monotonic()))
            request = client.chat.completions.with_streaming_response.create(**body, stream=True)
            chunks = await stack.enter_async_context(aclosing(_chunks(await stack.enter_async_context(request), bill)))
            self._asks_usage = "stream_options" in body
            async for chunk in chunks:
                piece = reasoning.feed(chunk)
                if piece := piece if spoke else piece.lstrip():
                    spoke = True
                    first_word.reschedule(None)
                    deliver(piece)
        if not spoke:
            raise Unreadable("the reply was empty")
        if rest := reasoning.finish():
            deliver(rest)

    def structured(self, messages: Sequence[Message], shape: type[Shape]) -> Shape:
        give_up = time.monotonic() + self._endpoint.timeout
        messages = _with_schema(messages, shape)
        body = self._body(messages)
        form = self._formats.get(shape, FORMATS[0])

        async def ask(client: openai.AsyncOpenAI) -> Shape:
            request = client.chat.completions.with_streaming_response.create(**body, **_response_format(form, shape))
            with billed(self._endpoint, (message.content for message in messages)) as bill:
                async with request as response:
                    completion = _Completion.model_validate_json(await response.read())
                self._formats[shape] = form
                return answers.read(completion.text(bill), shape)

        while True:
            try:
                left = give_up - time.monotonic()
                return connection.run(self._endpoint, ask, seconds=left, longest_wait=LONGEST_WAIT_SECONDS)
            except connection.Rejected:
                if form == FORMATS[-1]:
                    raise
                form = FORMATS[FORMATS.index(form) + 1]

    def _body(self, messages: Sequence[Message]) -> dict[str, Any]:
        """No temperature or token limit: endpoints disagree on their names, and reasoning models refuse them."""
        return {
            "model": self._endpoint.model,
            "messages": [{"role": message.role, "content": _content(message)} for message in messages],
            "extra_body": self._endpoint.extra_body,
        }


def _content(message: Message) -> str | list[dict[str, Any]]:
    if message.jpeg is None:
        return message.content
    picture = f"data:image/jpeg;base64,{base64.b64encode(message.jpeg).decode()}"
    return [{"type": "image_url", "image_url": {"url": picture}}, {"type": "text", "text": message.content}]


async def _chunks(response: openai.AsyncAPIResponse[Any], bill: Bill) -> AsyncGenerator[str, None]:
    """Reads the events itself, because the openai package's stream ends alike whether it was finished or dropped."""
    if "json" in response.headers.get("content-type", ""):
        yield _Completion.model_validate_json(await response.read()).text(bill)
        return
    finished = False
    async for line in response.iter_lines():
        data = line.removeprefix("data:").strip() if line.startswith("data:") else ""
        if data == "[DONE]":
            return
        if data:
            chunk = _Completion.model_validate_json(data)
            finished = finished or bool(chunk.finish_reason)
            yield chunk.text(bill)
    if not finished:
        raise Unreadable("the stream ended before the reply did")


def _with_schema(messages: Sequence[Message], shape: type[BaseModel]) -> list[Message]:
    """Always in the prompt, as some endpoints ignore a response format silently; many allow one system message."""
    instruction = SCHEMA_INSTRUCTION + json.dumps(shape.model_json_schema(), ensure_ascii=False)
    if messages and messages[0].role == "system":
        return [Message("system", f"{messages[0].content}\n\n{instruction}"), *messages[1:]]
    return [Message("system", instruction), *messages]


def _response_format(form: str, shape: type[BaseModel]) -> dict[str, Any]:
    if form == "plain":
        return {}
    if form == "json_object":
        return {"response_format": {"type": form}}
    strict = openai.pydantic_function_tool(shape)["function"]["parameters"]
    return {"response_format": {"type": form, form: {"name": shape.__name__, "schema": strict, "strict": True}}}
