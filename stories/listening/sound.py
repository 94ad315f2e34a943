"""A telling as one MP3, which every phone and WeChat's browser can play and seek in."""

import io
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import av
import numpy as np
from django.core.files.storage import default_storage

from core.errors import NotFound
from core.models import Turn
from providers.ports import Samples

RATE = 24_000
BIT_RATE = 48_000
PAUSE_MS = 600
FADE_MS = 10
# A decoder needs a run-up after a seek.
RUN_UP_MS = 500
CONTAINERS = "ogg,wav,mp3,flac,aac,mov,amr,matroska"


class Excerpt(NamedTuple):
    file: str
    start_ms: int
    end_ms: int


def mp3(turns: Sequence[Turn]) -> bytes:
    excerpts = (
        Excerpt(turn.recording.file.name or "", turn.audio_start_ms or 0, turn.audio_end_ms or 0)
        for turn in turns
        if turn.recording
    )
    try:
        return _encoded(tuple(excerpts))
    except (OSError, av.FFmpegError):
        raise NotFound from None


@lru_cache(maxsize=16)
def _encoded(excerpts: tuple[Excerpt, ...]) -> bytes:
    """A phone asks for many ranges of it. It is found only by its excerpts, which each request works out anew."""
    encoded = io.BytesIO()
    with av.open(encoded, "w", format="mp3") as file:
        stream = file.add_stream("libmp3lame", rate=RATE, layout="mono", bit_rate=BIT_RATE)
        assert isinstance(stream, av.AudioStream)
        for excerpt in excerpts:
            samples = np.concatenate([_faded(_samples(excerpt)), np.zeros(_count(PAUSE_MS), np.float32)])
            frame = av.AudioFrame.from_ndarray(samples[None, :], format="fltp", layout="mono")
            frame.sample_rate = RATE
            file.mux(stream.encode(frame))
        file.mux(stream.encode(None))
    return encoded.getvalue()


def _samples(excerpt: Excerpt) -> Samples:
    """Only this stretch is decoded, since an imported recording may last hours."""
    start, end = _count(excerpt.start_ms), _count(excerpt.end_ms)
    pieces = [np.zeros(0, np.float32)]
    for at, samples in _decoded_from(excerpt.file, excerpt.start_ms - RUN_UP_MS):
        if at >= end:
            break
        pieces.append(samples[max(start - at, 0) : end - at])
    return np.concatenate(pieces)


def _decoded_from(name: str, from_ms: int) -> Iterator[tuple[int, Samples]]:
    """Each frame, with the place of its first sample."""
    options = {"format_whitelist": CONTAINERS}
    with default_storage.open(name) as stored, av.open(stored, "r", options=options) as file:
        if from_ms > 0:
            file.seek(from_ms * av.time_base // 1000)
        resampler, at = av.AudioResampler("flt", "mono", RATE), None
        for frame in file.decode(audio=0):
            at = round((frame.time or 0) * RATE) if at is None else at
            for mono in resampler.resample(frame):
                yield at, np.asarray(mono.to_ndarray()[0], np.float32)
                at += mono.samples


def _faded(samples: Samples) -> Samples:
    """A cut in the middle of a wave clicks."""
    ramp = np.linspace(0, 1, min(_count(FADE_MS), len(samples) // 2), dtype=np.float32)
    samples[: len(ramp)] *= ramp
    samples[len(samples) - len(ramp) :] *= ramp[::-1]
    return samples


def _count(milliseconds: int) -> int:
    return milliseconds * RATE // 1000
