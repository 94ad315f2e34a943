"""Whether a bundle's providers can work as written. A field that would have no effect is a mistake too."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import asdict
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from opsconfig.publishing.secrets import refuse_secrets
from providers.choices import BUILTIN, ENDPOINT, ENVIRONMENT, KEY_NAME, Choice, Choices
from providers.remote import settings

SERVICES: dict[str, settings.Service] = {"chat": "LLM", "speech_in": "STT", "speech_out": "TTS"}
OUR_OWN_FIELDS = {"model", "messages", "stream", "response_format"}
DEEPEST = 8
_CREDENTIAL = re.compile(r"(^|[_-])(api_?key|key|secret|password|token|authorization)$", re.IGNORECASE)


def check(choices: Choices) -> None:
    """Raises a ValidationError by field. No message repeats what was typed."""
    errors: dict[str, str] = {}
    for job in asdict(choices):
        for part, message in _problems(job, getattr(choices, job)):
            errors.setdefault(f"{job}_{part}", message)
    if errors:
        raise ValidationError(errors)


def _problems(job: str, choice: Choice) -> Iterator[tuple[str, str]]:
    written = {part: value for part, value in asdict(choice).items() if value and part != "provider"}
    if not all(isinstance(value, str) for value in written.values()):
        return
    if choice.key_name and not KEY_NAME.fullmatch(choice.key_name):
        yield "key_name", _("Give the name of an environment variable that begins with WEILU_KEY_, never the key.")
    for part, value in written.items():
        try:
            refuse_secrets(value)
        except ValidationError as error:
            yield part, error.messages[0]
        if part != "extra_body" and not value.isprintable():
            yield part, _("This holds characters that cannot be stored.")
    for part in written.keys() - _in_effect(job, choice):
        yield part, _("This has no effect with the chosen provider. Clear it, or choose another provider.")
    if choice.provider not in (ENVIRONMENT, BUILTIN):
        for part in ("url", "model") if choice.provider == ENDPOINT else ("key_name",):
            if part not in written:
                yield part, _("The chosen provider needs this.")
    if choice.url and (fault := _address_fault(choice.url, ("ws", "wss") if job == "realtime" else ("http", "https"))):
        yield "url", fault
    if choice.extra_body and (fault := _body_fault(choice.extra_body)):
        yield "extra_body", fault
    try:
        settings.named_key(choice)
    except settings.Misconfigured:
        yield "key_name", _("This server has no key in that variable. Set it, and restart Weilu.")


def _in_effect(job: str, choice: Choice) -> set[str]:
    if choice.provider not in (ENVIRONMENT, BUILTIN):
        return set(asdict(choice)) - (set() if choice.provider.startswith("doubao") else {"app_id"})
    if job == "realtime":
        # Hardware that talks to its vendor directly is told these, with or without a relay.
        return {"model", "voice"}
    is_set = choice.provider == ENVIRONMENT and os.environ.get(f"WEILU_{SERVICES[job]}_MODEL", "").strip()
    return {"model", "voice", "extra_body"} if is_set else set()


def _address_fault(url: str, schemes: tuple[str, str]) -> str:
    try:
        parts = urlsplit(url)
        host = parts.hostname if parts.scheme in schemes and parts.port != 0 and " " not in url else None
    except ValueError:
        host = None
    if not host:
        return _("Give an address such as %(example)s.") % {"example": f"{schemes[1]}://api.example.com/v1"}
    if "@" in parts.netloc or "?" in url or "#" in url:
        return _("An address may hold no user name, password or query.")
    allowed = os.environ.get("WEILU_BUNDLE_HOSTS", "").lower().replace(",", " ").split()
    if allowed and host not in allowed:
        return _("This host is not among those in WEILU_BUNDLE_HOSTS.")
    return ""


def _body_fault(text: str) -> str:
    try:
        body = json.loads(text)
        json.dumps(body, allow_nan=False)
        names = set(_names(body, DEEPEST))
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        return _("Give a JSON object, such as %(example)s.") % {"example": '{"temperature": 0.7}'}
    if any(map(_CREDENTIAL.search, names)):
        return _("This seems to hold a key or a password. Keep it in the server's environment.")
    if taken := sorted(OUR_OWN_FIELDS & body.keys()):
        return _("Weilu sets these fields itself: %(names)s.") % {"names": ", ".join(taken)}
    return ""


def _names(value: object, room: int) -> Iterator[str]:
    if room < 0:
        raise ValueError
    if isinstance(value, dict):
        yield from value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _names(inner, room - 1)
