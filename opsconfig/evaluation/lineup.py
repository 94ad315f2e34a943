"""The providers that a bundle comes to on this server. Nothing here holds a secret."""

from collections.abc import Callable
from functools import partial

from opsconfig.models import AgentBundle
from providers.choices import Choices
from providers.ports import Dialect, Recogniser
from providers.realtime import settings as realtime_settings
from providers.remote import settings


def choices(bundle: AgentBundle | None) -> Choices:
    return bundle.providers if bundle else Choices()


def remote(bundle: AgentBundle | None) -> dict[str, str]:
    """By job, for the jobs that are not left to the built-in engine. Raises Misconfigured."""
    found = {job: resolve() for job, resolve in _resolvers(choices(bundle)).items()}
    voiced = ("speech_out", "realtime")
    return {job: f"{each.name} ({each.voice})" if job in voiced else each.name for job, each in found.items() if each}


def has_model(chosen: Choices) -> bool:
    return settings.endpoint("LLM", chosen.chat) is not None


def remote_recogniser(chosen: Choices, dialect: Dialect) -> Recogniser | None:
    from providers.remote.speech import RemoteRecogniser

    endpoint = settings.endpoint("STT", chosen.speech_in)
    return RemoteRecogniser(endpoint, dialect) if endpoint else None


def fault(bundle: AgentBundle | None) -> str:
    """Why its providers cannot even be tried here, such as a key variable that is not set."""
    try:
        remote(bundle)
    except settings.Misconfigured as error:
        return str(error)
    return ""


def _resolvers(chosen: Choices) -> dict[str, Callable[[], settings.Endpoint | realtime_settings.Vendor | None]]:
    return {
        "chat": partial(settings.endpoint, "LLM", chosen.chat),
        "speech_in": partial(settings.endpoint, "STT", chosen.speech_in),
        "speech_out": partial(settings.endpoint, "TTS", chosen.speech_out),
        "realtime": partial(realtime_settings.vendor, chosen.realtime),
    }
