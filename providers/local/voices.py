"""Piper's voices, and eSpeak NG as the last resort."""

import json
import re
import subprocess
from pathlib import Path

import numpy as np
from piper import PiperConfig, PiperVoice, SynthesisConfig

from providers.local import store
from providers.local.catalogue import Model
from providers.local.runtime import THREADS, loading, onnx_session, running
from providers.local.threads import ThreadedSynthesiser
from providers.once import once
from providers.ports import SAMPLE_RATE, Language, Speech
from providers.sound import audio
from providers.text import in_script

UNHURRIED = 1.1
SENTENCE_GAP_SECONDS = 0.25
WORDS_A_MINUTE = 150
ESPEAK_SECONDS = 10


@once
def _load(model: Model) -> PiperVoice:
    folder = store.require(model)
    config, weights = (folder / Path(file).name for file in model.files)
    with loading(folder):
        return PiperVoice(onnx_session(weights, THREADS), PiperConfig.from_dict(json.loads(config.read_bytes())))


class Piper(ThreadedSynthesiser):
    def __init__(self, model: Model) -> None:
        self.id = model.folder
        self._model = model

    def speak(self, text: str, speed: float = 1.0) -> Speech:
        voice = _load(self._model)
        rate = voice.config.sample_rate
        gap = np.zeros(int(rate * SENTENCE_GAP_SECONDS), np.float32)
        with running("Piper"):
            sentences = voice.synthesize(_plain(text), SynthesisConfig(length_scale=UNHURRIED / speed, volume=0.9))
            pieces = [piece for sentence in sentences for piece in (gap, sentence.audio_float_array)]
        return Speech(np.concatenate(pieces[1:] or [gap[:0]]), rate)


class Espeak(ThreadedSynthesiser):
    def __init__(self, program: str, language: Language) -> None:
        # Its plain `cmn` voice reads pinyin as English.
        voice = "en-us" if language == "en" else "cmn-latn-pinyin"
        self.id = f"espeak-ng/{voice}"
        self._command = [program, "-v", voice, "-b", "1", "--stdin", "--stdout"]

    def speak(self, text: str, speed: float = 1.0) -> Speech:
        if not (words := _plain(text)):
            return Speech(np.zeros(0, np.float32), SAMPLE_RATE)
        command = [*self._command, "-s", str(round(WORDS_A_MINUTE * speed))]
        with running("eSpeak NG"):
            done = subprocess.run(
                command, input=words.encode(), capture_output=True, timeout=ESPEAK_SECONDS, check=True
            )
        return audio.decode(done.stdout)


def _plain(text: str) -> str:
    """Both engines read [[...]] as phonemes and control characters as commands, and know Simplified best."""
    words = re.sub(r"[\[\]\x00-\x1f\ud800-\udfff]", " ", text).strip()
    return in_script(words, "zh-Hans") if any(char.isalnum() for char in words) else ""
