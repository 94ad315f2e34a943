"""Deadlines, retries and safe errors for every remote request.

All requests run on one event loop in a thread of its own. Callers on any loop or thread then share warm
connections, and a deadline covers the whole exchange, where an HTTP timeout covers only the wait for each byte.
"""

import asyncio
import copy
import threading
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Coroutine
from concurrent.futures import Future
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any, TypeVar

import openai

from providers import metering
from providers.once import once
from providers.ports import ProviderError, Unavailable, Unreadable
from providers.remote.settings import Endpoint

Result = TypeVar("Result")

ATTEMPTS = 3
BACKOFF_SECONDS = 0.2
KEEP_ALIVE_SECONDS = 50
"""The usual five would cost a TLS handshake at nearly every turn of a call."""
TRANSIENT = {408, 429, 500, 502, 503, 504, 529}
ADVICE = {401: "check the key", 403: "check the key", 404: "check the address and model", 429: "rate limit or quota"}


class Rejected(Unavailable):
    """The endpoint did not accept the request's form; a plainer one may do."""


@once
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="remote-providers", daemon=True).start()
    return loop


@once
def _client(base_url: str, api_key: str) -> openai.AsyncOpenAI:
    limits = copy.copy(openai.DEFAULT_CONNECTION_LIMITS)
    limits.keepalive_expiry = KEEP_ALIVE_SECONDS
    http_client = openai.DefaultAsyncHttpxClient(limits=limits)
    # Without some key the client would send OPENAI_API_KEY, which was not meant for this address.
    return openai.AsyncOpenAI(
        base_url=base_url, api_key=api_key or "none", max_retries=0, timeout=None, http_client=http_client
    )


def warm(endpoint: Endpoint) -> None:
    """The client imports each part of the API on first use, which takes a good part of a second. Nothing is sent."""
    client = _client(endpoint.base_url, endpoint.api_key)
    for part in (client.chat.completions, client.audio.transcriptions, client.audio.speech):
        _ = part.with_streaming_response


def start(
    endpoint: Endpoint,
    request: Callable[[openai.AsyncOpenAI], Awaitable[Result]],
    *,
    seconds: float,
    longest_wait: float = 1,
) -> Future[Result]:
    """Fails only with a ProviderError. Cancelling the future closes the request."""
    return asyncio.run_coroutine_threadsafe(_guarded(endpoint, request, seconds, longest_wait), _loop())


def run(
    endpoint: Endpoint,
    request: Callable[[openai.AsyncOpenAI], Awaitable[Result]],
    *,
    seconds: float,
    longest_wait: float = 1,
) -> Result:
    future = start(endpoint, request, seconds=seconds, longest_wait=longest_wait)
    try:
        return future.result()
    finally:
        future.cancel()


def wait_for(work: Coroutine[Any, Any, Result]) -> Result:
    """Lets a caller with no event loop use an adapter's coroutine."""
    return asyncio.run_coroutine_threadsafe(work, _loop()).result()


async def stream(
    endpoint: Endpoint,
    request: Callable[[openai.AsyncOpenAI, Callable[[Result], None]], Awaitable[None]],
    *,
    seconds: float,
) -> AsyncGenerator[Result, None]:
    """Whatever the request hands to its second argument, as it comes. Closing this closes the request."""
    loop, pieces = asyncio.get_running_loop(), asyncio.Queue[Result | None]()

    def deliver(piece: Result | None) -> None:
        with suppress(RuntimeError):  # The caller's loop has closed.
            loop.call_soon_threadsafe(pieces.put_nowait, piece)

    answer = start(endpoint, lambda client: request(client, deliver), seconds=seconds)
    answer.add_done_callback(lambda _: deliver(None))
    try:
        while (piece := await pieces.get()) is not None:
            yield piece
        answer.result()
    finally:
        answer.cancel()


async def _guarded(
    endpoint: Endpoint, request: Callable[[openai.AsyncOpenAI], Awaitable[Result]], seconds: float, longest_wait: float
) -> Result:
    try:
        client, attempt = _client(endpoint.base_url, endpoint.api_key), 0
        give_up = time.monotonic() + seconds
        async with asyncio.timeout(seconds):
            while True:
                attempt += 1
                try:
                    return await request(client)
                except (openai.APIStatusError, openai.APIConnectionError) as error:
                    wait = _wait(error, attempt)
                    if wait is None or wait > min(longest_wait, give_up - time.monotonic()):
                        raise
                await asyncio.sleep(wait)
    except Exception as error:
        failure = _safe(endpoint, error)
        metering.report(metering.Failed(endpoint.service.lower(), endpoint.model, _reason(error)))
    # Raised out here so that it carries no cause: an endpoint's error may quote her words or the key.
    raise failure


def _wait(error: openai.APIError, attempt: int) -> float | None:
    """Seconds until the next attempt, if one is worth making."""
    backoff = BACKOFF_SECONDS * attempt**2
    if attempt >= ATTEMPTS:
        return None
    if not isinstance(error, openai.APIStatusError):
        return backoff
    if error.status_code not in TRANSIENT or _rejected(error):
        return None
    asked = error.response.headers.get("retry-after", "")
    try:
        return max(0.0, float(asked))
    except ValueError:
        pass
    try:
        return max(0.0, parsedate_to_datetime(asked).timestamp() - time.time())
    except ValueError:
        return backoff


def _rejected(error: openai.APIStatusError) -> bool:
    """Some servers answer 500 or 404 to a response format that they lack."""
    names_format = "response_format" in error.message or "json_schema" in error.message
    return error.status_code in (400, 415, 422, 501) or (error.status_code in (404, 500) and names_format)


def _reason(error: Exception) -> metering.Reason:
    if isinstance(error, openai.APIStatusError):
        return metering.reason_for(error.status_code)
    if isinstance(error, Unreadable | ValueError):
        return "unreadable"
    return (
        "timeout" if isinstance(error, TimeoutError) else "server" if isinstance(error, Unavailable) else "connection"
    )


def _safe(endpoint: Endpoint, error: Exception) -> ProviderError:
    if isinstance(error, ProviderError):
        return type(error)(f"{endpoint.name}: {error}")
    if isinstance(error, openai.APIStatusError):
        advice = f" ({ADVICE[error.status_code]})" if error.status_code in ADVICE else ""
        kind = Rejected if _rejected(error) else Unavailable
        return kind(f"{endpoint.name}: HTTP {error.status_code}{advice}")
    if isinstance(error, TimeoutError):
        return Unavailable(f"{endpoint.name}: timed out")
    if isinstance(error, ValueError):
        return Unreadable(f"{endpoint.name}: the answer was not in the API's format")
    return Unavailable(f"{endpoint.name}: the connection failed ({type(error.__cause__ or error).__name__})")
