"""Reads the WEILU_REALTIME_* variables."""

import math
import os
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from providers.choices import BUILTIN, ENVIRONMENT, INHERITED, Choice
from providers.remote.settings import Misconfigured, named_key

DEFAULTS = {
    "doubao": {
        "URL": "wss://openspeech.bytedance.com/api/v3/realtime/dialogue",
        "MODEL": "1.2.1.1",
        "VOICE": "zh_female_vv_jupiter_bigtts",
    },
    "doubao3": {
        "URL": "wss://openspeech.bytedance.com/api/v3/duplex/realtime/dialogue",
        "MODEL": "1.2.6.1",
        "VOICE": "zh_female_vv_jupiter_bigtts",
    },
    "openai": {
        "URL": "wss://api.openai.com/v1/realtime",
        "MODEL": "gpt-realtime-2.1",
        "VOICE": "marin",
        "TRANSCRIBER": "gpt-transcribe",
    },
    # Each Qwen model has its own voices and transcriber, so those are left to the service.
    "qwen": {"URL": "wss://dashscope.aliyuncs.com/api-ws/v1/realtime", "MODEL": "qwen3.5-omni-plus-realtime"},
}


@dataclass(frozen=True)
class Vendor:
    provider: str
    url: str = field(repr=False)
    api_key: str = field(repr=False)
    app_id: str = field(repr=False)
    model: str
    voice: str
    transcriber: str
    connect_timeout: float
    stall_timeout: float

    @property
    def name(self) -> str:
        """Safe to show: a path might hold a secret, a host does not."""
        return f"{self.provider} {self.model} at {urlsplit(self.url).netloc}"


def vendor(choice: Choice = INHERITED) -> Vendor | None:
    """None when no relay is set up."""
    if choice.provider == BUILTIN:
        return None
    if choice.provider == ENVIRONMENT:
        chosen = _from_environment()
    else:
        usual = DEFAULTS[choice.provider]
        chosen = Vendor(
            provider=choice.provider,
            url=choice.url or usual["URL"],
            api_key=named_key(choice),
            app_id=choice.app_id,
            model=usual["MODEL"],
            voice=usual.get("VOICE", ""),
            transcriber=usual.get("TRANSCRIBER", ""),
            connect_timeout=_seconds("CONNECT_TIMEOUT", 4),
            stall_timeout=_seconds("STALL_TIMEOUT", 5),
        )
    return chosen and replace(chosen, model=choice.model or chosen.model, voice=choice.voice or chosen.voice)


def _from_environment() -> Vendor | None:
    if not (provider := _read("PROVIDER").lower()):
        if stray := next(filter(_read, ("URL", "API_KEY", "APP_ID", "MODEL", "VOICE")), None):
            raise Misconfigured(f"WEILU_REALTIME_{stray} is set, but WEILU_REALTIME_PROVIDER is not.")
        return None
    if provider not in DEFAULTS:
        raise Misconfigured(f"WEILU_REALTIME_PROVIDER must be one of {', '.join(DEFAULTS)}.")
    if not _read("API_KEY"):
        raise Misconfigured("WEILU_REALTIME_PROVIDER is set, but WEILU_REALTIME_API_KEY is not.")
    for part in ("API_KEY", "APP_ID"):
        if not (_read(part).isascii() and _read(part).isprintable()):
            raise Misconfigured(f"WEILU_REALTIME_{part} holds characters that no key has.")
    url, model, voice, transcriber = (
        _read(part) or DEFAULTS[provider].get(part, "") for part in ("URL", "MODEL", "VOICE", "TRANSCRIBER")
    )
    _check_url(url)
    return Vendor(
        provider=provider,
        url=url,
        api_key=_read("API_KEY"),
        app_id=_read("APP_ID"),
        model=model,
        voice=voice,
        transcriber=transcriber,
        connect_timeout=_seconds("CONNECT_TIMEOUT", 4),
        stall_timeout=_seconds("STALL_TIMEOUT", 5),
    )


def _read(part: str) -> str:
    return os.environ.get(f"WEILU_REALTIME_{part}", "").strip()


def _check_url(url: str) -> None:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("ws", "wss") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        usable = False
    if not usable:
        raise Misconfigured("WEILU_REALTIME_URL must be an address such as wss://api.example.com/v1/realtime.")
    if "@" in parts.netloc or "?" in url or "#" in url:
        raise Misconfigured(
            "WEILU_REALTIME_URL may hold no password or query. Use WEILU_REALTIME_API_KEY and WEILU_REALTIME_MODEL."
        )


def _seconds(part: str, default: float) -> float:
    try:
        seconds = float(_read(part) or default)
    except ValueError:
        seconds = 0
    if not 0 < seconds < math.inf:
        raise Misconfigured(f"WEILU_REALTIME_{part} must be a number of seconds above zero.")
    return seconds
