"""What a phone gets when it scans a story's code. No one signs in, and no cookie is set."""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from core.errors import NotFound, Throttled
from core.people.throttle import Limit, client_address
from core.portal.pages import View
from stories.listening import links, sound

# A family at one table shares an address, and a phone asks again at every seek.
REQUESTS = Limit("voice link", 300, timedelta(minutes=5))
MISSES = Limit("voice link that does not play", 30, timedelta(minutes=5))
HEADERS = {
    "X-Robots-Tag": "noindex, nofollow, noarchive",
    "Referrer-Policy": "no-referrer",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
}


def _public(view: Callable[[HttpRequest, str], HttpResponse]) -> View:
    def answered(request: HttpRequest, token: str) -> HttpResponse:
        REQUESTS.spend(client_address(request))
        try:
            return view(request, token)
        except NotFound:
            MISSES.spend(client_address(request))
            return render(request, "listening/silent.html", status=404)

    @wraps(view)
    def guarded(request: HttpRequest, token: str) -> HttpResponse:
        try:
            response = answered(request, token)
        except Throttled as throttled:
            response = render(request, "listening/silent.html", {"is_busy": True}, status=429)
            response["Retry-After"] = throttled.seconds
        for name, value in HEADERS.items():
            response[name] = value
        return response

    return csrf_exempt(never_cache(require_safe(guarded)))


@_public
def listen(request: HttpRequest, token: str) -> HttpResponse:
    """In her script, as the book is."""
    scope, thread, telling = links.opened(token)
    with translation.override(scope.elder.script):
        context = {"elder": scope.elder, "title": thread.title, "telling": telling, "token": token}
        return render(request, "listening/listen.html", context)


@_public
def voice(request: HttpRequest, token: str) -> HttpResponse:
    _scope, _thread, telling = links.opened(token)
    return sound.respond(request, telling.turns)
