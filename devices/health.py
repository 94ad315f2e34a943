"""Whether this process can take a call."""

import threading

from django.db import DatabaseError, connection
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from companion.replies.intents import detect
from providers import registry, text

warm = threading.Event()


def start_warming() -> None:
    """In a thread, so that pages are served while the models load."""
    threading.Thread(target=_warm_up, name="warm-up", daemon=True).start()


@require_safe
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    parts = {"database": _database_answers(), "models": warm.is_set()}
    return JsonResponse(parts, status=200 if all(parts.values()) else 503)


def _warm_up() -> None:
    text.words(text.in_script("你好", "zh-Hant"))
    detect("你好", "zh-Hans")
    registry.warm()
    warm.set()


def _database_answers() -> bool:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return False
    return True
