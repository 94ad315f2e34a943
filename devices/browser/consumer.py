"""The page's websocket.

It is plain ASGI: a Channels consumer visits the database thread before every message, which would hold audio up
behind queries and let Daphne's unbounded inbound queue grow.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from asgiref.sync import ThreadSensitiveContext
from channels.db import database_sync_to_async
from django.conf import settings
from django.http.cookie import parse_cookie
from django.http.request import split_domain_port, validate_host

from companion.voice.line import Ending
from core.models import Elder
from devices import calls, identity
from devices.browser.edge import BrowserEdge
from devices.browser.views import COOKIE
from devices.models import Device

LINGER_SECONDS = 2

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]


async def talk_socket(scope: Message, receive: Receive, send: Send) -> None:
    await receive()
    headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
    token = parse_cookie(headers.get("cookie", "")).get(COOKIE)
    # Without a context of its own, every socket in the process would share one thread for its queries.
    async with ThreadSensitiveContext():
        device = await database_sync_to_async(identity.recognise)(token) if token and _is_ours(headers) else None
        if device is None or device.elder is None:
            await send({"type": "websocket.close"})
            return
        await send({"type": "websocket.accept"})
        await _serve(device, device.elder, receive, send)


async def _serve(device: Device, elder: Elder, receive: Receive, send: Send) -> None:
    outbox: asyncio.Queue[bytes | str | None] = asyncio.Queue()
    edge = BrowserEdge(outbox.put_nowait)

    async def read() -> None:
        while (message := await receive())["type"] == "websocket.receive":
            edge.receive(message.get("bytes") or message.get("text") or b"")
        edge.hang_up(Ending.DROPPED)

    async def write() -> None:
        # The socket may be closing already, and servers differ in what they raise then.
        with suppress(Exception):
            while (frame := await outbox.get()) is not None:
                await send({"type": "websocket.send", "bytes" if isinstance(frame, bytes) else "text": frame})
            await send({"type": "websocket.close"})

    async def call() -> None:
        edge.close(await calls.conduct(device.pk, elder, edge))

    reading = asyncio.create_task(read())
    finishing = [asyncio.create_task(call()), asyncio.create_task(write())]
    while not all(task.done() for task in finishing):
        try:
            await asyncio.wait(finishing)
        except asyncio.CancelledError:
            # Daphne cancels a handler ten seconds after its socket drops, and at shutdown. Her last words come first.
            edge.hang_up(Ending.DROPPED)
    # Whatever the client sends until it has gone would otherwise pile up unread.
    with suppress(TimeoutError, asyncio.CancelledError):
        await asyncio.wait_for(reading, LINGER_SECONDS)


def _is_ours(headers: dict[str, str]) -> bool:
    """Any site, and any other port of this host, could otherwise call with her cookie."""
    origin, host = headers.get("origin"), headers.get("host", "")
    if settings.PUBLIC_URL and origin == settings.PUBLIC_URL:
        return True
    allowed = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
    return allowed and origin in (f"http://{host}", f"https://{host}")
