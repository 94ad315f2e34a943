"""Chooses the adapter behind each port. Adapters are imported on first use, since their libraries are slow to load.

A first call may import, and may download a model that `prepare` has not, so make it off the event loop.
"""

import gc
import logging
import shutil
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Literal

import numpy as np

from providers.choices import INHERITED, Choice, Choices
from providers.doctor import Check as Check
from providers.doctor import examine
from providers.local import catalogue, store
from providers.ports import (
    DETECTOR_FRAME,
    Chat,
    Dialect,
    Embedder,
    Language,
    ProviderError,
    Recogniser,
    Synthesiser,
    VoiceDetector,
)
from providers.realtime import settings as realtime_settings
from providers.realtime.port import Realtime
from providers.remote import settings
from providers.sound.fallback import FallbackRecogniser, FallbackSynthesiser

if TYPE_CHECKING:
    from providers.local.sensevoice import SenseVoice
    from providers.local.whisper import Whisper

logger = logging.getLogger(__name__)

WHISPER_NOTICE = (
    "SenseVoice, the Chinese speech recogniser, could not be downloaded, so Whisper stands in. It mishears older "
    "and accented speakers far more often: read transcripts with care. Weilu tries the download again on a later day."
)


@cache
def chat(choice: Choice = INHERITED) -> Chat | None:
    """None when no endpoint is configured."""
    if not (endpoint := _endpoint("LLM", choice)):
        return None
    from providers.remote.chat import RemoteChat

    return RemoteChat(endpoint)


@cache
def vision() -> Chat | None:
    """A model that takes pictures. None when no endpoint is configured."""
    if not (endpoint := _endpoint("VISION")):
        return None
    from providers.remote.chat import RemoteChat

    return RemoteChat(endpoint)


@cache
def local_embedder() -> Embedder:
    """Always the pinned model, which the built-in classifiers were trained on."""
    from providers.local.embedder import MiniLM

    return MiniLM()


@cache
def embedder(*, remote_allowed: bool) -> Embedder:
    """Never falls back by itself, as the vectors would not match its id."""
    if not (remote_allowed and (endpoint := _endpoint("EMBEDDING"))):
        return local_embedder()
    from providers.remote.embedder import RemoteEmbedder

    return RemoteEmbedder(endpoint)


@cache
def recogniser(dialect: Dialect, *, remote_allowed: bool, choice: Choice = INHERITED) -> Recogniser:
    if not (remote_allowed and (endpoint := _endpoint("STT", choice))):
        return _local_recogniser(dialect)
    from providers.remote.speech import RemoteRecogniser

    return FallbackRecogniser(RemoteRecogniser(endpoint, dialect), _local_recogniser(dialect))


@cache
def synthesiser(language: Language, *, remote_allowed: bool, choice: Choice = INHERITED) -> Synthesiser | None:
    """None, or a ProviderError from `speak`, means that the client must use its own voice."""
    local = _local_synthesiser(language)
    if not (remote_allowed and (endpoint := _endpoint("TTS", choice))):
        return local
    from providers.remote.speech import RemoteSynthesiser

    remote = RemoteSynthesiser(endpoint)
    return FallbackSynthesiser(remote, local) if local else remote


@cache
def last_resort_synthesiser(language: Language) -> Synthesiser | None:
    """For a client with no voice of its own."""
    if not (program := shutil.which("espeak-ng")):
        return None
    from providers.local.voices import Espeak

    return Espeak(program, language)


def realtime(choice: Choice = INHERITED) -> Realtime | None:
    """The speech-to-speech vendor, for an elder who has agreed to outside providers. None when there is none."""
    try:
        vendor = realtime_settings.vendor(choice)
    except settings.Misconfigured as error:
        logger.error("%s Calls go without a relay.", error)
        return None
    if not vendor:
        return None
    from providers.realtime.session import RemoteRealtime

    return RemoteRealtime(vendor)


def voice_detector() -> VoiceDetector:
    """A new one for each audio stream; they share the model."""
    from providers.local.detector import Silero

    return Silero()


def dialect_fit(dialect: Dialect) -> Literal["good", "rough", "none"]:
    """Judges the local recogniser: a remote one needs her consent, may be down, and is of unknown quality."""
    if dialect == "english":
        return "good"
    if dialect in ("mandarin", "cantonese"):
        return "good" if store.present(catalogue.SENSE_VOICE) else "rough"
    return "rough" if dialect == "sichuanese" else "none"


def prepare(report: Callable[[str], None]) -> None:
    """Fetches the local models. Raises Unavailable for a half-set endpoint or a required model that cannot be had."""
    for service in settings.SERVICES:
        settings.endpoint(service)
    realtime_settings.vendor()
    store.require(catalogue.EMBEDDER, report)
    store.require(catalogue.WHISPER, report)
    if not store.obtain(catalogue.SENSE_VOICE, report, retry=True):
        report(WHISPER_NOTICE)
    for voice in (catalogue.CHINESE_VOICE, catalogue.ENGLISH_VOICE):
        if not store.obtain(voice, report, retry=True):
            report(f"Could not download {voice.title}, so the browser's own voice or espeak-ng stands in.")
    reset()


def warm() -> None:
    """Loads what a call needs. A failure is logged here and met again by the call that needs that model."""
    steps: list[Callable[[], object]] = [
        lambda: voice_detector().probability(np.zeros(DETECTOR_FRAME, np.float32)),
        lambda: local_embedder().embed(["你好"]),
        lambda: _local_recogniser("mandarin").load(),
        chat,
        _warm_remote,
        realtime,
    ]
    for step in steps:
        try:
            step()
        except ProviderError as error:
            logger.error("%s", error)
    # What is loaded by now stays for good. A full collection that walked it would stall every call.
    gc.freeze()


@cache
def warm_chosen(choices: Choices) -> None:
    """Loads the clients of a bundle's endpoints, so that the first reply under it does not. Nothing is sent."""
    own = _endpoint("LLM", choices.chat), _endpoint("STT", choices.speech_in), _endpoint("TTS", choices.speech_out)
    for endpoint in filter(None, own):
        from providers.remote import connection

        connection.warm(endpoint)


def checks() -> list[Check]:
    """Tries every provider for real, with words of its own."""
    return examine()


def reset() -> None:
    """Forgets the configuration, and keeps the models that are loaded."""
    for chosen in (chat, vision, embedder, recogniser, synthesiser, last_resort_synthesiser):
        chosen.cache_clear()


def _endpoint(service: settings.Service, choice: Choice = INHERITED) -> settings.Endpoint | None:
    """A mistake in the settings stops `prepare`. It must not stop a call."""
    try:
        return settings.endpoint(service, choice)
    except settings.Misconfigured as error:
        logger.error("%s The built-in engine stands in.", error)
        return None


def _warm_remote() -> None:
    for endpoint in filter(None, map(_endpoint, settings.SERVICES)):
        from providers.remote import connection

        connection.warm(endpoint)


def _local_recogniser(dialect: Dialect) -> "SenseVoice | Whisper":
    if dialect != "english" and store.obtain(catalogue.SENSE_VOICE):
        from providers.local.sensevoice import SenseVoice

        return SenseVoice()
    from providers.local.whisper import Whisper

    return Whisper("en" if dialect == "english" else "zh")


def _local_synthesiser(language: Language) -> Synthesiser | None:
    voice = catalogue.voice(language)
    if not store.obtain(voice):
        return None
    from providers.local.voices import Piper

    return Piper(voice)
