"""The firmware's websocket. It is known by its token, and sends no origin."""

from functools import partial
from uuid import UUID

from asgiref.sync import ThreadSensitiveContext
from channels.db import database_sync_to_async
from django.conf import settings

from companion.voice.line import Ending
from core.models import Elder
from devices import calls, identity, sockets
from devices.models import Device
from devices.sockets import Message, Receive, Send
from devices.xiaozhi import ota, wire
from devices.xiaozhi.edge import XiaozhiEdge


async def device_socket(scope: Message, receive: Receive, send: Send) -> None:
    await receive()
    headers = sockets.headers(scope)
    scheme, _, token = headers.get("authorization", "").partition(" ")
    token = token.strip() if scheme.lower() == "bearer" else ""
    version = {str(version): version for version in wire.VERSIONS}.get(headers.get("protocol-version", ""))
    hardware = ota.hardware_in(headers)
    async with ThreadSensitiveContext():
        device = await database_sync_to_async(identity.recognise)(token) if token else None
        if device and device.elder and device.kind == Device.Kind.XIAOZHI:
            new_edge = partial(XiaozhiEdge, version=version, language=device.elder.language)
            await sockets.serve(receive, send, new_edge, partial(_call, device.pk, device.elder))
        elif device is None and hardware and hardware.was_given(token):
            new_edge = partial(XiaozhiEdge, version=version, language=settings.LANGUAGE_CODE)
            await sockets.serve(receive, send, new_edge, _send_for_a_new_code)
        else:
            await send({"type": "websocket.close"})


async def _call(device_id: UUID, elder: Elder, edge: XiaozhiEdge) -> Ending:
    if ending := await edge.await_hello():
        return ending
    edge.greet()
    return await calls.conduct(device_id, elder, edge)


async def _send_for_a_new_code(edge: XiaozhiEdge) -> Ending:
    """A revoked device asks for a code only at boot. Merely refused, it would blame the network for ever."""
    if ending := await edge.await_hello():
        return ending
    edge.say("system", command="reboot")
    return Ending.REVOKED
