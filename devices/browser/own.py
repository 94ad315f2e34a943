"""What the pages of her own things share: the guard, and their context."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone, translation
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from core.access import COMPANION, Purpose, Scope, access_elder
from core.errors import Forbidden, NotFound
from devices import identity
from devices.browser.binding import binding
from devices.models import Device

COOKIE = "weilu_device"
POLICY = "default-src 'self'; media-src 'self' blob:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

View = Callable[..., HttpResponse]


class DeviceRequest(HttpRequest):
    device: Device


def scope_of(device: Device | None) -> Scope | None:
    """None when the device is no one's, or she has died."""
    try:
        return access_elder(COMPANION, device.elder_id, Purpose.CONVERSE) if device and device.elder_id else None
    except (Forbidden, NotFound):
        return None


def her_page(*methods: str) -> Callable[[View], View]:
    """The view gets her Scope, and answers in her language. Whatever is amiss leads back to the call page."""

    def guard(view: View) -> View:
        @wraps(view)
        def guarded(request: DeviceRequest, **arguments: Any) -> HttpResponse:
            device = identity.recognise(request.COOKIES.get(COOKIE, ""))
            # Staff and other residents hold a ward's tablet.
            if device is None or device.ward_id or (scope := scope_of(device)) is None:
                return redirect("talk")
            # A form may have been drawn before the device was handed to someone else.
            if request.method == "POST" and request.POST.get("binding") != binding(scope.elder):
                return redirect("talk")
            request.device = device
            with translation.override(scope.elder.script.lower()), timezone.override(scope.elder.zone):
                try:
                    response = view(request, scope, **arguments)
                except NotFound:
                    response = redirect("mine")
            response["Content-Language"], response["Content-Security-Policy"] = scope.elder.script, POLICY
            return response

        return never_cache(require_http_methods(list(methods))(guarded))

    return guard


def show(request: HttpRequest, scope: Scope, template: str, **context: Any) -> HttpResponse:
    elder = scope.elder
    shared = {"scope": scope, "language": elder.script, "dialect": elder.dialect, "binding": binding(elder)}
    return render(request, f"talk/mine/{template}.html", shared | context)
