"""The page's websocket. It is known by its cookie, so its origin is checked."""

from functools import partial

from asgiref.sync import ThreadSensitiveContext
from channels.db import database_sync_to_async
from django.conf import settings
from django.http.cookie import parse_cookie
from django.http.request import split_domain_port, validate_host

from devices import calls, identity, sockets
from devices.browser.edge import BrowserEdge
from devices.browser.own import COOKIE
from devices.sockets import Message, Receive, Send


async def talk_socket(scope: Message, receive: Receive, send: Send) -> None:
    await receive()
    headers = sockets.headers(scope)
    token = parse_cookie(headers.get("cookie", "")).get(COOKIE)
    async with ThreadSensitiveContext():
        device = await database_sync_to_async(identity.recognise)(token) if token and _is_ours(headers) else None
        if device is None or device.elder is None:
            await send({"type": "websocket.close"})
        else:
            await sockets.serve(receive, send, BrowserEdge, partial(calls.conduct, device.pk, device.elder))


def _is_ours(headers: dict[str, str]) -> bool:
    """Any site, and any other port of this host, could otherwise call with her cookie."""
    origin, host = headers.get("origin"), headers.get("host", "")
    if settings.PUBLIC_URL and origin == settings.PUBLIC_URL:
        return True
    allowed = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
    return allowed and origin in (f"http://{host}", f"https://{host}")
