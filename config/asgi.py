"""The web process: pages, the API and calls."""

import os
from typing import Any

from channels.routing import ProtocolTypeRouter
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
pages: Any = get_asgi_application()

# These import models, so Django has to be set up first.
from core.media import uploads  # noqa: E402
from devices import health, routing  # noqa: E402
from devices.sockets import Message, Receive, Send  # noqa: E402


async def bounded_pages(scope: Message, receive: Receive, send: Send) -> None:
    """Django would copy a whole body to disk before it looked at its size."""
    headers = dict(scope["headers"])
    limit = uploads.limit(headers.get(b"content-type", b""), headers.get(b"cookie", b""))
    received = 0

    async def refuse() -> None:
        await send({"type": "http.response.start", "status": 413, "headers": [(b"content-type", b"text/plain")]})
        await send({"type": "http.response.body", "body": b"A request may be %d bytes at most.\n" % limit})

    async def receive_within_limit() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received <= limit:
            return message
        await refuse()
        return {"type": "http.disconnect"}

    declared = headers.get(b"content-length", b"")
    if declared.isdigit() and float(declared) > limit:
        await refuse()
    else:
        await pages(scope, receive_within_limit, send)


application = ProtocolTypeRouter({"http": bounded_pages, "websocket": routing.sockets})
health.start_warming()
