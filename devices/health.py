"""Whether this process can take a call."""

import threading

from django.db import DatabaseError, connection
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from companion.grounding import slips
from companion.grounding.secrets import find_secrets
from companion.privacy import requests
from companion.replies.hearing.intents import detect
from companion.safety.detection import detector
from devices import draining
from memory.ranking import terms
from memory.reconciling import signals
from providers import registry, text
from providers.ports import Language

REHEARSAL: tuple[tuple[str, Language], ...] = (("我昨天和女儿去散步了。", "zh-Hans"), ("I went for a walk.", "en"))

warm = threading.Event()


def start_warming() -> None:
    """In a thread, so that pages are served while the models load."""
    threading.Thread(target=_warm_up, name="warm-up", daemon=True).start()


@require_safe
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    parts = {"database": _database_answers(), "models": warm.is_set()}
    if draining.is_draining():
        return JsonResponse(parts | {"draining": True}, status=503)
    return JsonResponse(parts, status=200 if all(parts.values()) else 503)


def _warm_up() -> None:
    text.words(text.in_script("你好", "zh-Hant"))
    # Lexicons compile on first use, and would hold up every call while they did.
    for words, language in REHEARSAL:
        detect(words, language)
        detector.detect(words)
        requests.find_request(words)
        find_secrets(words)
        signals.change_in(words)
        slips.may_hold_one(words)
        terms.read(words)
    detector.warm()
    requests.warm()
    registry.warm()
    warm.set()


def _database_answers() -> bool:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return False
    return True
