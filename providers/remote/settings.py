"""Reads the WEILU_LLM_*, WEILU_EMBEDDING_*, WEILU_STT_*, WEILU_TTS_* and WEILU_VISION_* variables."""

import json
import math
import os
from dataclasses import dataclass, field, replace
from typing import Literal
from urllib.parse import urlsplit

from providers.choices import BUILTIN, ENVIRONMENT, INHERITED, Choice
from providers.ports import Unavailable

Service = Literal["LLM", "EMBEDDING", "STT", "TTS", "VISION"]
SERVICES: tuple[Service, ...] = ("LLM", "EMBEDDING", "STT", "TTS", "VISION")
TIMEOUTS: dict[Service, float] = {"LLM": 120, "EMBEDDING": 10, "STT": 10, "TTS": 8, "VISION": 60}
VOICE = "alloy"


class Misconfigured(Unavailable):
    """The message names the variable to mend, never its value."""


@dataclass(frozen=True)
class Endpoint:
    service: Service
    model: str
    base_url: str = field(repr=False)
    api_key: str = field(repr=False)
    timeout: float
    """Seconds for a whole request, retries included."""
    first_word_timeout: float
    reply_timeout: float
    voice: str
    extra_body: dict[str, object] = field(repr=False)

    @property
    def name(self) -> str:
        """Safe to show: a path might hold a secret, a host does not."""
        return f"{self.model} at {urlsplit(self.base_url).netloc}"


def endpoint(service: Service, choice: Choice = INHERITED) -> Endpoint | None:
    """None when the service is switched off. The environment's key and extra fields go to its own address only."""
    if choice.provider == BUILTIN:
        return None
    if choice.provider != ENVIRONMENT:
        chosen = _at(service, choice.model, choice.url, named_key(choice), {})
    elif inherited := _from_environment(service):
        chosen = replace(inherited, model=choice.model or inherited.model, voice=_read(service, "VOICE") or VOICE)
    else:
        return None
    extra_body = chosen.extra_body | json.loads(choice.extra_body or "{}")
    return replace(chosen, voice=choice.voice or chosen.voice, extra_body=extra_body)


def named_key(choice: Choice) -> str:
    key = choice.key
    if choice.key_name and not (key and key.isascii() and key.isprintable()):
        raise Misconfigured(f"The bundle names {choice.key_name}, which holds no key.")
    return key


def _from_environment(service: Service) -> Endpoint | None:
    model, own_url, own_key = (_read(service, part) for part in ("MODEL", "BASE_URL", "API_KEY"))
    if not model:
        lent = service == "LLM" and any(_read(other, "MODEL") and not _read(other, "BASE_URL") for other in SERVICES)
        stray = [part for part in ("BASE_URL", "API_KEY", "VOICE") if _read(service, part)]
        if stray and not lent:
            raise Misconfigured(f"WEILU_{service}_{stray[0]} is set, but WEILU_{service}_MODEL is not.")
        return None

    url = own_url or _read("LLM", "BASE_URL")
    if not url:
        raise Misconfigured(f"WEILU_{service}_MODEL is set, but WEILU_{service}_BASE_URL is not.")
    _check_url(url, service if own_url else "LLM")
    # The language model's key goes to no address but the language model's.
    shares_key = url.rstrip("/") == _read("LLM", "BASE_URL").rstrip("/")
    key = own_key or (_read("LLM", "API_KEY") if shares_key else "")
    if not (key.isascii() and key.isprintable()):
        raise Misconfigured(f"WEILU_{service if own_key else 'LLM'}_API_KEY holds characters that no key has.")
    return _at(service, model, url, key, _extra_body(service))


def _at(service: Service, model: str, url: str, key: str, extra_body: dict[str, object]) -> Endpoint:
    return Endpoint(
        service=service,
        model=model,
        base_url=url,
        api_key=key,
        timeout=_seconds(service, "TIMEOUT", TIMEOUTS[service]),
        first_word_timeout=_seconds(service, "FIRST_WORD_TIMEOUT", 5),
        reply_timeout=_seconds(service, "REPLY_TIMEOUT", 20),
        voice=VOICE,
        extra_body=extra_body,
    )


def _read(service: Service, part: str) -> str:
    return os.environ.get(f"WEILU_{service}_{part}", "").strip()


def _check_url(url: str, service: Service) -> None:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        usable = False
    if not usable:
        raise Misconfigured(f"WEILU_{service}_BASE_URL must be an address such as https://api.example.com/v1.")
    # HTTP clients log addresses.
    if "@" in parts.netloc or parts.query:
        raise Misconfigured(
            f"WEILU_{service}_BASE_URL may hold no password or query. Put the key in WEILU_{service}_API_KEY."
        )


def _seconds(service: Service, part: str, default: float) -> float:
    try:
        seconds = float(_read(service, part) or default)
    except ValueError:
        seconds = 0
    if not 0 < seconds < math.inf:
        raise Misconfigured(f"WEILU_{service}_{part} must be a number of seconds above zero.")
    return seconds


def _extra_body(service: Service) -> dict[str, object]:
    try:
        body = json.loads(_read(service, "EXTRA_BODY") or "{}")
    except ValueError:
        body = None
    if not isinstance(body, dict):
        raise Misconfigured(f"WEILU_{service}_EXTRA_BODY must be a JSON object.")
    return body
