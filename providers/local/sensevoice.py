"""SenseVoice on sherpa-onnx, for Mandarin and Cantonese."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Any

import sherpa_onnx

from providers.local import store
from providers.local.catalogue import SENSE_VOICE
from providers.local.runtime import THREADS, loading, running
from providers.local.threads import ThreadedRecogniser
from providers.once import once
from providers.ports import SAMPLE_RATE, Recognition, Samples
from providers.sound import hearing

WINDOW_SECONDS = 20
LANGUAGES = {"<|zh|>", "<|yue|>", "<|en|>"}


@once
def _load() -> Any:
    """One copy that detects the language, since many Cantonese speakers move between it and Mandarin."""
    folder = store.require(SENSE_VOICE)
    with loading(folder):
        return sherpa_onnx.OfflineRecognizer.from_sense_voice(
            model=str(folder / "model.int8.onnx"),
            tokens=str(folder / "tokens.txt"),
            num_threads=THREADS,
            language="auto",
            use_itn=True,  # It punctuates only in this mode.
        )


class SenseVoice(ThreadedRecogniser):
    id = "sense-voice-small"

    def load(self) -> None:
        _load()

    def transcribe(self, audio: Samples, hints: Sequence[str] = ()) -> Recognition:
        """The model takes no hints."""
        with running("SenseVoice"):
            return hearing.transcribe(audio, _hear, WINDOW_SECONDS)


def _hear(window: Samples) -> hearing.Heard:
    stream = _load().create_stream()
    stream.accept_waveform(SAMPLE_RATE, window)
    _load().decode_stream(stream)
    result = stream.result
    return hearing.Heard(
        "" if result.lang == "<|nospeech|>" else result.text,
        confidence=math.exp(fmean(result.ys_log_probs)) if result.ys_log_probs else None,
        # Japanese or Korean from a Chinese speaker is a mishearing.
        doubtful=result.lang not in LANGUAGES,
    )
