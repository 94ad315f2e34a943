"""Reads the WEILU_VIKING_* variables."""

import hashlib
import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from providers.remote.settings import Misconfigured

SERVICE_URL = "https://api-knowledgebase.mlp.cn-beijing.volces.com"
LOOPBACK = ("127.0.0.1", "::1", "localhost")


@dataclass(frozen=True)
class Store:
    url: str
    api_key: str = field(repr=False)
    collection: str
    project: str
    assistant_id: str
    event_type: str
    profile_type: str
    sends_transcripts: bool
    leaving: bool
    """Nothing more is sent, and all that was sent is deleted."""
    rate: float
    """Writes a second."""
    timeout: float
    recall_timeout: float
    least_score: float

    @property
    def name(self) -> str:
        return f"{self.project}/{self.collection} at {urlsplit(self.url).netloc}"

    @property
    def setup(self) -> str:
        """Changes with any setting that changes what should be where."""
        place = (self.url, self.project, self.collection, self.event_type, self.profile_type)
        return hashlib.sha256(repr((place, self.sends_transcripts, self.leaving)).encode()).hexdigest()[:16]


def store() -> Store | None:
    """None when Viking is switched off."""
    collection, key = _read("COLLECTION"), _read("API_KEY")
    if not (collection or key):
        return None
    if not (collection and key):
        raise Misconfigured("WEILU_VIKING_COLLECTION and WEILU_VIKING_API_KEY must be set together.")
    if not (key.isascii() and key.isprintable()):
        raise Misconfigured("WEILU_VIKING_API_KEY holds characters that no key has.")
    return Store(
        url=_url(),
        api_key=key,
        collection=collection,
        project=_read("PROJECT") or "default",
        assistant_id=_read("ASSISTANT_ID") or "weilu",
        event_type=_read("EVENT_TYPE") or "event_v1",
        profile_type=_read("PROFILE_TYPE") or "profile_v1",
        sends_transcripts=_switch("TRANSCRIPTS", "never", "kept-by-viking"),
        leaving=_switch("LEAVING", "false", "true"),
        rate=_number("RATE", 10, 1, 100_000),
        timeout=_number("TIMEOUT", 5, 0.05, 20),
        recall_timeout=_number("RECALL_TIMEOUT", 0.8, 0.05, 1.5),
        least_score=_number("MIN_SCORE", 0.5, 0, 1),
    )


def usable() -> Store | None:
    """For whatever must go on without Viking. `weilu doctor` and the admin name the mistake."""
    try:
        return store()
    except Misconfigured:
        return None


def _read(part: str) -> str:
    return os.environ.get(f"WEILU_VIKING_{part}", "").strip()


def _switch(part: str, off: str, on: str) -> bool:
    if (value := _read(part) or off) not in (off, on):
        raise Misconfigured(f"WEILU_VIKING_{part} must be `{off}` or `{on}`.")
    return value == on


def _url() -> str:
    url = _read("URL").rstrip("/") or SERVICE_URL
    try:
        parts = urlsplit(url)
        private = parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in LOOPBACK)
        plain = parts.hostname and parts.port != 0 and "@" not in parts.netloc and not (parts.query or parts.fragment)
        if private and plain and url.isprintable():
            return url
    except ValueError:
        pass
    raise Misconfigured("WEILU_VIKING_URL must be an https address with no password or query.")


def _number(part: str, default: float, least: float, most: float) -> float:
    try:
        if least <= (number := float(_read(part) or default)) <= most:
            return number
    except ValueError:
        pass
    raise Misconfigured(f"WEILU_VIKING_{part} must be a number from {least:g} to {most:g}.")
