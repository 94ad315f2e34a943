"""What the firmware asks at boot: where to call, with what token, and which code to show until it is paired."""

import json
import re
import secrets
from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST

from companion.calling import subtitles
from core import clock
from core.errors import Throttled
from core.people.throttle import client_address
from devices import identity
from devices.identity import Hardware
from devices.models import Device

SOCKET_PATH = "ws/device/"
BINARY_VERSION = 1
LONGEST_LABEL = 60
NAMELESS = "Send the headers Device-Id and Client-Id."


@csrf_exempt
@never_cache
@require_http_methods(["GET", "POST"])
def check_in(request: HttpRequest) -> JsonResponse:
    hardware = hardware_in(request.headers)
    if hardware is None:
        return JsonResponse({"error": NAMELESS}, status=400)
    try:
        device, token = identity.boot(hardware, client_address(request), *_board_and_firmware(request))
    except Throttled as error:
        refusal = {"error": "Too many new devices have come from this address."}
        return JsonResponse(refusal, status=429, headers={"Retry-After": str(error.seconds)})
    with transaction.atomic():
        subtitles.close_all(device.pk)
    answer = {
        # The firmware keeps each of these in flash, so one left out would stay as an earlier server set it.
        "websocket": {"url": _socket_url(request), "token": token, "version": BINARY_VERSION},
        "server_time": _time(device),
    }
    if device.elder_id is None:
        answer["activation"] = {
            "code": device.code,
            # The firmware speaks the code, but shows only the message.
            "message": f"{_('Pair this device')}\n{device.code}",
            # Without one it would not poll. The answer proves nothing to us, who hold no vendor's keys.
            "challenge": secrets.token_hex(16),
        }
    return JsonResponse(answer, json_dumps_params={"ensure_ascii": False})


@csrf_exempt
@never_cache
@require_POST
def activate(request: HttpRequest) -> JsonResponse:
    hardware = hardware_in(request.headers)
    if hardware is None:
        return JsonResponse({"error": NAMELESS}, status=400)
    device = identity.find(hardware)
    if device is None:
        return JsonResponse({"error": "Ask at /ota/ first."}, status=404)
    return JsonResponse({"paired": bool(device.elder_id)}, status=200 if device.elder_id else 202)


def hardware_in(headers: Mapping[str, str]) -> Hardware | None:
    mac, client_id = headers.get("device-id", "").strip().lower(), headers.get("client-id", "").strip()
    return Hardware(mac, client_id) if all(re.fullmatch(r"[!-~]{1,128}", part) for part in (mac, client_id)) else None


def _socket_url(request: HttpRequest) -> str:
    """A proxy may hide the address that the device asked for. With none, that address is known to reach us."""
    origin = settings.PUBLIC_URL or f"{request.scheme}://{request.get_host()}"
    return f"ws{origin.removeprefix('http')}/{SOCKET_PATH}"


def _time(device: Device) -> dict[str, Any]:
    now = clock.now()
    offset = now.astimezone(device.elder.zone).utcoffset() if device.elder else None
    return {
        "timestamp": int(now.timestamp() * 1000),
        "timezone_offset": (offset or timedelta()) // timedelta(minutes=1),
    }


def _board_and_firmware(request: HttpRequest) -> tuple[str, str]:
    """Nothing in the body is required, and a device is not turned away for what it puts there."""
    try:
        body = json.loads(request.body)
    except (ValueError, RecursionError):
        body = None
    board, slash, firmware = request.headers.get("User-Agent", "").partition("/")
    return (
        _label(body, "board", "type") or _label(board if slash else ""),
        _label(body, "application", "version") or _label(firmware),
    )


def _label(value: object, *keys: str) -> str:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return "".join(filter(str.isprintable, value[:LONGEST_LABEL])).strip() if isinstance(value, str) else ""
