"""What every call's websocket does, whatever its wire format.

It is plain ASGI: a Channels consumer visits the database thread before every message, which would hold audio up
behind queries and let Daphne's unbounded inbound queue grow. Run each socket in a ThreadSensitiveContext of its own,
or all of them share one thread for their queries.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Protocol, TypeVar

from companion.voice.line import Ending
from devices import draining

logger = logging.getLogger(__name__)

LINGER_SECONDS = 2

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Post = Callable[[bytes | str | None], None]
"""Queues a frame without waiting. None closes the socket."""


class SocketEdge(draining.Drainable, Protocol):
    def receive(self, frame: bytes | str) -> None: ...


AnyEdge = TypeVar("AnyEdge", bound=SocketEdge)


def headers(scope: Message) -> dict[str, str]:
    return {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}


async def serve(
    receive: Receive, send: Send, new_edge: Callable[[Post], AnyEdge], call: Callable[[AnyEdge], Awaitable[Ending]]
) -> None:
    """Accepts the socket, and returns once the call has. The call is never cancelled."""
    await send({"type": "websocket.accept"})
    outbox: asyncio.Queue[bytes | str | None] = asyncio.Queue()
    edge = new_edge(outbox.put_nowait)

    async def converse() -> None:
        with draining.held(edge):
            edge.close(await call(edge))

    reading = asyncio.create_task(_read(receive, edge))
    finishing = [asyncio.create_task(converse()), asyncio.create_task(_write(outbox, send))]
    while not all(task.done() for task in finishing):
        try:
            await asyncio.wait(finishing)
        except asyncio.CancelledError:
            # Daphne cancels a handler ten seconds after its socket drops, and at shutdown. Her last words come first.
            edge.hang_up(Ending.DROPPED)
    # Whatever the client sends until it has gone would otherwise pile up unread.
    with suppress(TimeoutError, asyncio.CancelledError):
        await asyncio.wait_for(reading, LINGER_SECONDS)


async def _read(receive: Receive, edge: SocketEdge) -> None:
    """It takes all that is waiting before it yields, so that an edge sees a flood as soon as the server has."""
    while (message := await receive())["type"] == "websocket.receive":
        try:
            edge.receive(message.get("bytes") or message.get("text") or b"")
        except Exception:
            logger.exception("A message could not be handled")
            edge.hang_up(Ending.FAILED)
    edge.hang_up(Ending.DROPPED)


async def _write(outbox: asyncio.Queue[bytes | str | None], send: Send) -> None:
    # The socket may be closing already, and servers differ in what they raise then.
    with suppress(Exception):
        while (frame := await outbox.get()) is not None:
            await send({"type": "websocket.send", "bytes" if isinstance(frame, bytes) else "text": frame})
        await send({"type": "websocket.close"})
