"""Whisper small on CTranslate2."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any, Literal

import ctranslate2
import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from tokenizers import Tokenizer

from providers.local import store
from providers.local.catalogue import WHISPER
from providers.local.runtime import THREADS, loading, running
from providers.local.threads import ThreadedRecogniser, stop_if_abandoned
from providers.once import once
from providers.ports import SAMPLE_RATE, Recognition, Samples
from providers.sound import hearing
from providers.sound.hearing import Heard
from providers.sound.windows import voiced
from providers.text import fold

WINDOW_SECONDS = 20
"""Fast speech for any longer could overrun the decoder's 224 tokens."""
SHORTEST_SECONDS, FULL_SECONDS = 10, 30
TRAILING_SECONDS = 3
TOKENS_A_SECOND, MOST_TOKENS = 14, 224
BEAM = 3
FEATURE_STEP = 160
"""Samples to a spectrogram frame; the encoder has one position for two frames."""
LONGEST_TOKEN = int(1.5 * SAMPLE_RATE)
STYLES = {"zh": "以下是普通话的句子，有标点。", "en": ""}
"""Whisper writes as its prompt does: in Simplified characters, with punctuation."""
STYLE_ECHO = re.compile("以下是|普通话的句|有标点")


@once
def _load() -> tuple[Any, Tokenizer]:
    folder = store.require(WHISPER)
    with loading(folder):
        # The workers share the weights. With two, a piece need not wait for an abandoned one to finish its step.
        model = ctranslate2.models.Whisper(str(folder), compute_type="int8", intra_threads=THREADS, inter_threads=2)
        return model, Tokenizer.from_file(str(folder / "tokenizer.json"))


class Whisper(ThreadedRecogniser):
    id = "whisper-small"

    def __init__(self, language: Literal["zh", "en"]) -> None:
        self._language = language
        self._task = f"<|startoftranscript|><|{language}|><|transcribe|>"

    def load(self) -> None:
        _load()

    def transcribe(self, audio: Samples, hints: Sequence[str] = ()) -> Recognition:
        with running("Whisper"):
            return hearing.transcribe(audio, partial(self._hear, hearing.names(hints)), WINDOW_SECONDS)

    def _hear(self, names: list[str], window: Samples) -> Heard:
        """A short window is several times faster than the 30 s that Whisper was trained on, but can derail it."""
        seconds = len(window) / SAMPLE_RATE
        encoded = _encode(window, max(SHORTEST_SECONDS, math.ceil(seconds) + TRAILING_SECONDS))
        heard = self._with_names(encoded, seconds, names)
        if heard.imagined:
            return heard
        if heard.doubtful or _stutters(heard.text) or STYLE_ECHO.search(fold(heard.text)):
            encoded = _encode(window, FULL_SECONDS)
            heard = self._decode(encoded, seconds, "")
        return replace(heard, skipped=self._skipped(encoded, window, heard.text))

    def _skipped(self, encoded: Any, window: Samples, text: str) -> tuple[int, int] | None:
        """Whisper can pass over whole sentences, confidently, as when the voice changes.

        Aligned with the audio, one token of its text then has to stretch over seconds of speech.
        """
        model, tokenizer = _load()
        start, tokens = (tokenizer.encode(part, add_special_tokens=False).ids for part in (self._task, text))
        speech = voiced(window)
        if not tokens or speech.sum() <= LONGEST_TOKEN:
            return None
        stop_if_abandoned()
        [aligned] = model.align(encoded, start, [tokens[:MOST_TOKENS]], len(window) // FEATURE_STEP)
        spans = []
        for _, steps in groupby(aligned.alignments, key=lambda pair: pair[0]):
            frames = [frame for _, frame in steps]
            spans.append((frames[0] * 2 * FEATURE_STEP, (frames[-1] + 1) * 2 * FEATURE_STEP))
        first, last = max(spans, key=lambda span: speech[span[0] : span[1]].sum())
        return (first, last) if speech[first:last].sum() > LONGEST_TOKEN else None

    def _with_names(self, encoded: Any, seconds: float, names: list[str]) -> Heard:
        """A hint may respell a name that was heard without it. It may never add one."""
        style, listed = STYLES[self._language], ", ".join(names)
        hinted = self._decode(encoded, seconds, f"{listed}. {style}".strip() if names else style)
        said = hearing.letters(hinted.text)
        used = [name for name in map(hearing.letters, names) if name and name in said]
        if not used:
            return hinted
        plain = self._decode(encoded, seconds, style)
        slack = 0 if self._language == "zh" else 2 * len(used)
        respelt = abs(len(said) - len(hearing.letters(plain.text))) <= slack
        if respelt and said not in hearing.letters(listed):
            return replace(plain, text=hinted.text)
        return plain

    def _decode(self, encoded: Any, seconds: float, prompt: str) -> Heard:
        stop_if_abandoned()
        model, tokenizer = _load()
        before = f"<|startofprev|> {prompt}" if prompt else ""
        prefix = tokenizer.encode(f"{before}{self._task}<|notimestamps|>", add_special_tokens=False).ids
        limit = min(MOST_TOKENS, int(seconds * TOKENS_A_SECOND) + 10)
        [result] = model.generate(
            encoded,
            [prefix],
            beam_size=BEAM,
            # CTranslate2 writes at most half of max_length, and no more than the prompt leaves.
            max_length=min(2 * MOST_TOKENS, max(2 * limit, len(prefix) + limit)),
            return_scores=True,
            return_no_speech_prob=True,
        )
        tokens = result.sequences_ids[0]
        text = tokenizer.decode(tokens).strip()
        return Heard(
            text,
            confidence=math.exp(result.scores[0] * len(tokens) / (len(tokens) + 1)),
            no_speech=result.no_speech_prob,
            doubtful=len(tokens) >= limit - 1 or hearing.loops(text),
        )


def _encode(window: Samples, seconds: int) -> Any:
    stop_if_abandoned()
    padded = np.pad(window, (0, seconds * SAMPLE_RATE - len(window)))
    features = FeatureExtractor()(padded)[np.newaxis, :, : len(padded) // FEATURE_STEP]
    return _load()[0].encode(ctranslate2.StorageView.from_array(np.ascontiguousarray(features)))


def _stutters(text: str) -> bool:
    """Whether it ends by saying the same words twice, as Whisper does when it misses the end of a short window."""
    said = hearing.letters(text)
    return any(said[-size:] == said[-2 * size : -size] for size in range(4, len(said) // 2 + 1))
