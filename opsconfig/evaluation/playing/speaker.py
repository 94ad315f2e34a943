"""The scripted elder's voice, and the recogniser that knows her lines."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np

from companion.voice.sentences import joined, usual_seconds
from companion.voice.turns import as_pcm
from opsconfig.evaluation.suite import PAUSE, Line
from providers import registry
from providers.ports import (
    DETECTOR_FRAME,
    SAMPLE_RATE,
    Language,
    ProviderError,
    Recogniser,
    Recognition,
    Samples,
    Speech,
    Synthesiser,
    VoiceDetector,
)
from providers.sound.audio import decode, to_wav
from providers.text import fold

AUDIBLE = 0.01
SIGNATURE_SAMPLES = 64


@dataclass(frozen=True)
class Phrase:
    """What she says in one breath."""

    text: str
    samples: Samples
    pause: float
    """Seconds of silence after it."""

    @property
    def signature(self) -> bytes:
        """Its loudest moment near its end, as the engine will hold it."""
        start = len(self.samples) * 2 // 3
        peak = start + int(np.abs(self.samples[start:]).argmax())
        return as_pcm(self.samples[peak - SIGNATURE_SAMPLES : peak]).tobytes()


class Speaker:
    """She speaks with a local voice. On a machine with none she hums, and loudness stands in for the detector."""

    def __init__(self, language: Language) -> None:
        self._voice = registry.last_resort_synthesiser(language) or registry.synthesiser(language, remote_allowed=False)
        self.has_words = self._voice is not None

    def phrases(self, line: Line) -> list[Phrase]:
        parts = [*PAUSE.split(line.say), "0"]
        return [
            Phrase(text, _spoken(self._voice, text), float(pause))
            for text, pause in zip(parts[::2], parts[1::2], strict=True)
        ]

    def new_detector(self) -> VoiceDetector:
        return registry.voice_detector() if self.has_words else _Loudness()


class Prompter:
    """Finds her phrases in the audio that the engine cuts, so that a verdict does not hang on a synthetic accent.

    A bundle's own recogniser is still sent every piece and waited for.
    """

    id = "script"

    def __init__(self, real: Recogniser | None) -> None:
        self._real = real
        self._phrases: Sequence[Phrase] = ()
        self.likeness: float | None = None
        """Of what the real recogniser last heard of this line to what she said, from 0 to 1."""

    def expect(self, phrases: Sequence[Phrase]) -> None:
        self._phrases, self.likeness = phrases, None

    def transcribe(self, audio: Samples, hints: Sequence[str] = ()) -> Recognition:
        pcm = np.round(audio * 32767).astype(np.int16).tobytes()
        return Recognition(joined(phrase.text for phrase in self._phrases if phrase.signature in pcm), None, False)

    async def recognise(self, piece: Samples, hints: Sequence[str] = ()) -> Recognition:
        known = self.transcribe(piece)
        if self._real:
            with suppress(ProviderError):  # The meter has told the caller.
                heard = await self._real.recognise(piece, hints)
                said, written = (re.findall(r"[a-z]+|\w", fold(each.text)) for each in (known, heard))
                self.likeness = SequenceMatcher(None, said, written).ratio() if said else self.likeness
        return known


class _Loudness:
    def probability(self, frame: Samples) -> float:
        return float(self.probabilities(frame)[0])

    def probabilities(self, audio: Samples) -> Samples:
        frames = audio[: len(audio) - len(audio) % DETECTOR_FRAME].reshape(-1, DETECTOR_FRAME)
        loud: Samples = (np.abs(frames).max(axis=1) > AUDIBLE).astype(np.float32)
        return loud


def resampled(speech: Speech) -> Samples:
    if speech.rate == SAMPLE_RATE or len(speech.samples) < DETECTOR_FRAME:
        return speech.samples
    return decode(to_wav(speech.samples, speech.rate), SAMPLE_RATE).samples


def _spoken(voice: Synthesiser | None, text: str) -> Samples:
    """With no silence at either end, since first audio is timed from her last sound."""
    if voice is None:
        time = np.arange(int(usual_seconds(text) * SAMPLE_RATE)) / SAMPLE_RATE
        pitch = 150 + sum(map(ord, text)) % 997 / 10
        return (0.2 * np.sin(2 * np.pi * pitch * time)).astype(np.float32)
    samples = resampled(voice.speak(text))
    audible = np.flatnonzero(np.abs(samples) > AUDIBLE)
    return samples[audible[0] : audible[-1] + 1]
