"""Every websocket path."""

from channels.routing import URLRouter
from django.urls import path, re_path

from devices.browser.consumer import Message, Receive, Send, talk_socket


async def refuse(scope: Message, receive: Receive, send: Send) -> None:
    await receive()
    await send({"type": "websocket.close"})


# Django's types know only views.
sockets = URLRouter([path("ws/talk/", talk_socket), re_path("", refuse)])  # type: ignore[arg-type]
