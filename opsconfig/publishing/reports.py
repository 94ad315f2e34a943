"""A bundle as plain data that is safe to show and to keep: no key, and of the environment's addresses only hosts."""

from typing import Any
from urllib.parse import urlsplit

from opsconfig.models import AgentBundle
from opsconfig.publishing import bundles
from opsconfig.publishing.validation import SERVICES
from providers.choices import Choices
from providers.realtime import settings as realtime_settings
from providers.remote import settings


def describe(bundle: AgentBundle | None) -> dict[str, Any]:
    return {
        "bundle": bundle.number if bundle else 0,
        "settings": bundles.settings_of(bundle),
        "personas": bundles.rules_of(bundle),
        "providers": resolved(bundle),
    }


def resolved(bundle: AgentBundle | None) -> dict[str, dict[str, str]]:
    """What each job comes to on this server. Empty where it is built in; an `error` where it cannot work."""
    choices = bundle.providers if bundle else Choices()
    found: dict[str, dict[str, str]] = {}
    for job in (*SERVICES, "realtime"):
        try:
            found[job] = _relay(choices) if job == "realtime" else _endpoint(job, choices)
        except settings.Misconfigured as error:
            found[job] = {"error": str(error)}
    return found


def _endpoint(job: str, choices: Choices) -> dict[str, str]:
    if not (endpoint := settings.endpoint(SERVICES[job], getattr(choices, job))):
        return {}
    voice = {"voice": endpoint.voice} if job == "speech_out" else {}
    return {"model": endpoint.model, "host": urlsplit(endpoint.base_url).netloc, **voice}


def _relay(choices: Choices) -> dict[str, str]:
    if not (vendor := realtime_settings.vendor(choices.realtime)):
        return {}
    host = urlsplit(vendor.url).netloc
    return {"vendor": vendor.provider, "model": vendor.model, "host": host, "voice": vendor.voice}
