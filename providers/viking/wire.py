"""One JSON request to Viking, under a deadline for the whole exchange, and what its failure means."""

import asyncio
import json
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

import httpx2

from providers import metering
from providers.once import once
from providers.viking.port import Down, Failure, Missing, Rejected, Throttled, Uncertain
from providers.viking.settings import Store

Result = TypeVar("Result")
Json = dict[str, Any]

MOST_BYTES = 32 * 1024 * 1024
KEEP_ALIVE_SECONDS = 50


class NoIndex(Down):
    """The collection may never have been written to."""


class Indexing(Uncertain):
    """A new collection builds its index for some minutes."""


FAILURES: dict[str, tuple[type[Failure], str]] = {
    "1000001": (Down, "the key was refused"),
    "1000003": (Rejected, "bad request"),
    "1000005": (Down, "no such collection"),
    "1000008": (NoIndex, "no such index"),
    "1000011": (Missing, "not found"),
    "1000019": (Rejected, "bad filter"),
    "1000023": (Indexing, "the index is still being built"),
    "1000029": (Throttled, "rate limited"),
}
BY_STATUS: dict[int, type[Failure]] = {401: Down, 403: Down, 404: Down, 413: Rejected, 429: Throttled}
"""For a gateway that answers in Viking's place, with no code that we know."""

REASONS: dict[type[Failure], metering.Reason] = {
    Down: "key",
    Rejected: "rejected",
    Throttled: "rate_limit",
    Uncertain: "server",
}


@once
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="viking", daemon=True).start()
    return loop


@once
def _http() -> httpx2.AsyncClient:
    return httpx2.AsyncClient(timeout=None, limits=httpx2.Limits(keepalive_expiry=KEEP_ALIVE_SECONDS))


def start(work: Coroutine[Any, Any, Result]) -> Future[Result]:
    return asyncio.run_coroutine_threadsafe(work, _loop())


async def post(store: Store, path: str, fields: Json, seconds: float) -> Json:
    """Returns the reply's `data`. Viking's own message is never passed on, since it may quote the request."""
    body = {"collection_name": store.collection, "project_name": store.project, **fields}
    headers = {"Authorization": f"Bearer {store.api_key}", "Accept": "application/json"}
    received = bytearray()
    try:
        request = _http().stream("POST", f"{store.url}/api/memory/{path}", json=body, headers=headers)
        async with asyncio.timeout(seconds), request as response:
            async for piece in response.aiter_bytes():
                received += piece
                if len(received) > MOST_BYTES:
                    raise Uncertain(f"Viking {path}: the answer is too long")
    except httpx2.ConnectError:
        _report("connection")
        raise Down(f"Viking {path}: no connection") from None
    except TimeoutError:
        _report("timeout")
        raise Uncertain(f"Viking {path}: no answer in {seconds:g} s") from None
    except httpx2.HTTPError as error:
        _report("connection")
        raise Uncertain(f"Viking {path}: {type(error).__name__}") from None
    return _data(path, response.status_code, bytes(received))


def mapping(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def _data(path: str, status: int, received: bytes) -> Json:
    """The code decides, whatever the status: errors also come inside HTTP 200."""
    try:
        reply = mapping(json.loads(received))
    except (ValueError, RecursionError):
        reply = {}
    code = str(reply.get("code", mapping(mapping(reply.get("ResponseMetadata")).get("Error")).get("Code")))
    if code == "0" and status == 200:
        return mapping(reply.get("data"))
    kind, meaning = FAILURES.get(code) or (BY_STATUS.get(status, Uncertain), "failed")
    if kind not in (Missing, NoIndex, Indexing):
        _report("unreadable" if code == "None" and status == 200 else REASONS[kind])
    named = f"code {code}, " if code.isdecimal() and len(code) < 10 else ""
    raise kind(f"Viking {path}: {meaning} ({named}HTTP {status})")


def _report(reason: metering.Reason) -> None:
    metering.report(metering.Failed("viking", "", reason))
