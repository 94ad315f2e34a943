"""Tries each provider for `weilu doctor`. It downloads nothing, and sends only words of its own."""

import asyncio
import io
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from typing import Literal

import numpy as np
from pydantic import BaseModel

from providers.local import catalogue, store
from providers.ports import (
    DETECTOR_FRAME,
    SAMPLE_RATE,
    Embedder,
    Language,
    Message,
    ProviderError,
    Recogniser,
    Samples,
    Synthesiser,
    Unreadable,
)
from providers.realtime import settings as realtime_settings
from providers.realtime.port import Opening
from providers.remote import settings
from providers.viking import settings as viking_settings
from providers.viking import trial as viking_trial

PHRASES: dict[Language, str] = {"en": "Good morning, how are you today?", "zh-Hans": "你好，今天天气很好。"}


@dataclass(frozen=True)
class Check:
    name: str
    status: Literal["verified", "configured", "absent", "failed"]
    detail: str


class _Untried(Exception):
    """It is set up, but there is no way here to try it."""


class _Sum(BaseModel):
    total: int


class _Colour(BaseModel):
    colour: Literal["red", "green", "blue"]


def examine() -> list[Check]:
    return [
        _try("Voice detector", "Silero", _detects),
        _local("Embedder", catalogue.EMBEDDER, _local_embeds),
        _local("Recogniser (Whisper)", catalogue.WHISPER, _whisper_hears),
        _local("Recogniser (SenseVoice)", catalogue.SENSE_VOICE, _sense_voice_hears),
        _local("English voice", catalogue.ENGLISH_VOICE, lambda: _speaks(_piper("en"), "en")),
        _local("Chinese voice", catalogue.CHINESE_VOICE, lambda: _speaks(_piper("zh-Hans"), "zh-Hans")),
        _try("Last-resort voice", "espeak-ng", lambda: _speaks(_espeak("zh-Hans"), "zh-Hans"))
        if shutil.which("espeak-ng")
        else Check("Last-resort voice", "absent", "espeak-ng is not on PATH"),
        _remote("Remote replies", "LLM", _replies),
        _remote("Remote extraction", "LLM", _extracts),
        _remote("Remote embedder", "EMBEDDING", _remote_embeds),
        _remote("Remote recogniser", "STT", _remote_hears),
        _remote("Remote voice", "TTS", _remote_speaks),
        _remote("Remote vision", "VISION", _sees),
        relay(),
        viking(),
    ]


def relay() -> Check:
    name = "Speech-to-speech relay"
    try:
        vendor = realtime_settings.vendor()
    except settings.Misconfigured as error:
        return Check(name, "failed", str(error))
    if not vendor:
        return Check(name, "absent", "WEILU_REALTIME_PROVIDER is not set")
    return _try(name, vendor.name, partial(_opens, vendor))


def viking() -> Check:
    name = "Viking memory"
    try:
        store = viking_settings.store()
    except settings.Misconfigured as error:
        return Check(name, "failed", str(error))
    if not store:
        return Check(name, "absent", "WEILU_VIKING_COLLECTION is not set")
    return _try(name, f"searching {store.name}", partial(viking_trial.answers, store))


def clean_recall() -> Check:
    """Not among the doctor's checks: it writes an invented fact to Viking, and may wait two minutes."""
    name = "Viking clean recall"
    if (reached := viking()).status != "verified" or not (store := viking_settings.store()):
        return Check(name, reached.status, reached.detail)
    result = viking_trial.clean_recall(store)
    return Check(name, "verified" if result.passed else "failed", str(result))


def _try(name: str, what: str, trial: Callable[[], None]) -> Check:
    try:
        trial()
    except _Untried as reason:
        return Check(name, "configured", f"{what}: {reason}")
    except ProviderError as error:
        return Check(name, "failed", str(error))
    except ImportError as error:
        return Check(name, "failed", f"{what}: could not import {error.name}")
    return Check(name, "verified", what)


def _local(name: str, model: catalogue.Model, trial: Callable[[], None]) -> Check:
    if not store.present(model):
        return Check(name, "absent", f"{model.folder} is not downloaded; `weilu up` tries to fetch it")
    return _try(name, model.folder, trial)


def _remote(name: str, service: settings.Service, trial: Callable[[settings.Endpoint], None]) -> Check:
    try:
        endpoint = settings.endpoint(service)
    except settings.Misconfigured as error:
        return Check(name, "failed", str(error))
    if not endpoint:
        return Check(name, "absent", f"WEILU_{service}_MODEL is not set")
    return _try(name, endpoint.name, partial(trial, endpoint))


def _expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise Unreadable(otherwise)


def _piper(language: Language) -> Synthesiser:
    from providers.local.voices import Piper

    return Piper(catalogue.voice(language))


def _espeak(language: Language) -> Synthesiser:
    from providers.local.voices import Espeak

    return Espeak("espeak-ng", language)


@cache
def _sample(language: Language) -> Samples:
    from providers.sound import audio

    if store.present(catalogue.voice(language)):
        speech = _piper(language).speak(PHRASES[language])
    elif shutil.which("espeak-ng"):
        speech = _espeak(language).speak(PHRASES[language])
    else:
        raise _Untried("there is no local voice to try it with")
    return audio.decode(audio.to_wav(speech.samples, speech.rate), SAMPLE_RATE).samples


def _detects() -> None:
    from providers.local.detector import Silero

    _expect(Silero().probability(np.zeros(DETECTOR_FRAME, np.float32)) < 0.5, "it took silence for speech")
    _expect(Silero().probabilities(_sample("en")).max() > 0.5, "it missed the test phrase")


def _embeds(embedder: Embedder) -> None:
    walk, stroll, lathe = embedder.embed(["我喜欢散步", "我喜欢出去走走", "工厂的车床坏了"])
    _expect(walk @ stroll > walk @ lathe, "its vectors do not tell like from unlike")


def _hears(recogniser: Recogniser) -> None:
    """In English, which every recogniser knows and for which a clear voice can always be had."""
    _expect("morning" in recogniser.transcribe(_sample("en")).text.lower(), "it misheard the test phrase")


def _speaks(synthesiser: Synthesiser, language: Language) -> None:
    _expect(np.abs(synthesiser.speak(PHRASES[language]).samples).max(initial=0) > 0.01, "it made no sound")


def _local_embeds() -> None:
    from providers.local.embedder import MiniLM

    _embeds(MiniLM())


def _whisper_hears() -> None:
    from providers.local.whisper import Whisper

    _hears(Whisper("en"))


def _sense_voice_hears() -> None:
    from providers.local.sensevoice import SenseVoice

    _hears(SenseVoice())


def _replies(endpoint: settings.Endpoint) -> None:
    from providers.remote.chat import RemoteChat

    async def drain() -> None:
        async for _ in RemoteChat(endpoint).stream([Message("user", "Say hello in five words or fewer.")]):
            pass

    with ThreadPoolExecutor(1) as thread:  # The caller may have a loop running.
        thread.submit(asyncio.run, drain()).result()


def _extracts(endpoint: settings.Endpoint) -> None:
    from providers.remote.chat import RemoteChat

    RemoteChat(endpoint).structured([Message("user", "What is the total of 2 and 3?")], _Sum)


def _sees(endpoint: settings.Endpoint) -> None:
    from PIL import Image

    from providers.remote.chat import RemoteChat

    picture = io.BytesIO()
    Image.new("RGB", (64, 64), "blue").save(picture, "JPEG")
    seen = RemoteChat(endpoint).structured([Message("user", "What colour is this?", picture.getvalue())], _Colour)
    _expect(seen.colour == "blue", "it misread the test picture")


def _remote_embeds(endpoint: settings.Endpoint) -> None:
    from providers.remote.embedder import RemoteEmbedder

    _embeds(RemoteEmbedder(endpoint))


def _remote_hears(endpoint: settings.Endpoint) -> None:
    from providers.remote.speech import RemoteRecogniser

    _hears(RemoteRecogniser(endpoint, "english"))


def _remote_speaks(endpoint: settings.Endpoint) -> None:
    from providers.remote.speech import RemoteSynthesiser

    _speaks(RemoteSynthesiser(endpoint), "zh-Hans")


def _opens(vendor: realtime_settings.Vendor) -> None:
    from providers.realtime.session import RemoteRealtime

    async def open_and_close() -> None:
        session = await RemoteRealtime(vendor).open(Opening("Listen, and answer briefly.", "zh-Hans", 1500))
        await session.close()

    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, open_and_close()).result()
    raise _Untried("it accepted the key and a session; no speech was exchanged")
