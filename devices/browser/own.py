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
from core.models import Consent
from devices import identity
from devices.browser.binding import binding
from devices.models import Device

COOKIE = "weilu_device"
POLICY = "default-src 'self'; media-src 'self' blob:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

View = Callable[..., HttpResponse]


class DeviceRequest(HttpRequest):
    device: Device
    is_later: bool
    """Paired after another browser of hers, so it may be a relative's. It opens nothing that she keeps from them."""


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
            request.device, request.is_later = device, _is_later(device)
            with translation.override(scope.elder.script.lower()), timezone.override(scope.elder.zone):
                try:
                    if request.is_later and Consent.Kind.FAMILY not in scope.consents and scope.keeps_words:
                        response = not_here(request, scope)
                    else:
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


def not_here(request: HttpRequest, scope: Scope) -> HttpResponse:
    return show(request, scope, "not_here")


def _is_later(device: Device) -> bool:
    browsers = Device.objects.filter(elder=device.elder_id, kind=Device.Kind.BROWSER, ward=None)
    return device.paired_at is not None and browsers.filter(paired_at__lt=device.paired_at).exists()
