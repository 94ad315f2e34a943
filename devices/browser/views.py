"""Her page. It has no sign-in: the browser is known by its cookie."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from companion.guide import family
from companion.safety import scripts
from companion.voice.partner import MAX_TYPED_CHARACTERS
from core.access import Scope
from core.errors import Throttled
from core.media import photos
from core.people.throttle import client_address
from devices import identity
from devices.browser.binding import binding
from devices.browser.own import COOKIE, scope_of

# The longest that browsers allow. Each visit starts it again.
COOKIE_SECONDS = 400 * 24 * 3600
POLICY = "default-src 'self'; connect-src 'self' ws://{host} wss://{host}; base-uri 'none'; frame-ancestors 'none'"


@require_GET
@never_cache
def talk(request: HttpRequest) -> HttpResponse:
    token = request.COOKIES.get(COOKIE, "")
    device = identity.recognise(token)
    if device is None:
        try:
            device, token = identity.admit(client_address(request))
        except Throttled as error:
            refusal = render(request, "talk/wait.html", {"seconds": error.seconds}, status=429)
            refusal["Retry-After"] = error.seconds
            return refusal
    if scope := scope_of(device):
        response = _call_page(request, scope, is_shared=device.ward_id is not None)
    elif device.elder:
        response = render(request, "talk/closed.html")
    else:
        response = render(request, "talk/pair.html", {"code": device.code})
    # Lax, because under Strict a link from a chat app would arrive without the cookie, and replace it.
    response.set_cookie(COOKIE, token, COOKIE_SECONDS, secure=request.is_secure(), httponly=True, samesite="Lax")
    # Older Safari does not count a page's own websocket as 'self'.
    response["Content-Security-Policy"] = POLICY.format(host=request.get_host())
    return response


@require_GET
@never_cache
def status(request: HttpRequest) -> JsonResponse:
    device = identity.recognise(request.COOKIES.get(COOKIE, ""))
    elder = scope.elder if (scope := scope_of(device)) else None
    code = (device and device.code) or None
    return JsonResponse({"paired": bool(elder), "code": code, "binding": binding(elder) if elder else None})


@require_GET
@never_cache
def photo(request: HttpRequest) -> HttpResponse:
    """The family's photo that she is being asked about. `?which` gives its id alone, for the page to poll."""
    scope = scope_of(identity.recognise(request.COOKIES.get(COOKIE, "")))
    question = family.photo_on_offer(scope) if scope else None
    if "which" in request.GET:
        return JsonResponse({"id": question.pk if question else None})
    return photos.respond(question.photo) if question else HttpResponse(status=404)


def _call_page(request: HttpRequest, scope: Scope, *, is_shared: bool) -> HttpResponse:
    elder = scope.elder
    numbers = scripts.numbers_to_ring(elder.language, elder.region, scripts.corrected_numbers(elder.region))
    context = {
        "ambulance": numbers["ambulance"],
        "lent_to": elder.name if is_shared else "",
        "language": elder.script,
        "dialect": elder.dialect,
        "binding": binding(elder),
        "hold_to_talk": elder.hold_to_talk,
        "keeps_words": scope.keeps_words,
        "keeps_voice": scope.hears_voice,
        "most_characters": MAX_TYPED_CHARACTERS,
        "secure_address": f"{settings.PUBLIC_URL}/talk/" if settings.BEHIND_PROXY else "",
    }
    with translation.override(elder.script.lower()):
        response = render(request, "talk/call.html", context)
    response["Content-Language"] = elder.script
    return response
