"""Every websocket path."""

from typing import Any

from channels.routing import URLRouter
from django.urls import re_path

from devices.browser.consumer import talk_socket
from devices.sockets import Message, Receive, Send
from devices.xiaozhi.consumer import device_socket
from devices.xiaozhi.ota import SOCKET_PATH


async def refuse(scope: Message, receive: Receive, send: Send) -> None:
    await receive()
    await send({"type": "websocket.close"})


_routes: list[tuple[str, Any]] = [
    ("^ws/talk/$", talk_socket),
    (f"^{SOCKET_PATH}$", device_socket),
    ("", refuse),
]
sockets = URLRouter([re_path(pattern, socket) for pattern, socket in _routes])
