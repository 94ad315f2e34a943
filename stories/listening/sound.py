"""A telling as one MP3, which every phone and WeChat's browser can play and seek in."""

import io
from collections.abc import Sequence
from functools import lru_cache

import av
import numpy as np
from django.core.files.storage import default_storage
from django.http import HttpRequest, HttpResponse

from core.errors import NotFound
from core.media import playback
from core.models import Turn
from providers.ports import Unreadable
from providers.sound import audio

RATE = 24_000
# Constant, so that a phone can tell from a time which bytes to ask for.
BIT_RATE = 48_000
PAUSE = np.zeros(RATE // 2, np.float32)


def respond(request: HttpRequest, turns: Sequence[Turn]) -> HttpResponse:
    names = tuple(turn.recording.file.name or "" for turn in turns if turn.recording)
    if not names:
        raise NotFound
    try:
        return playback.ranged(request, _joined(names), "audio/mpeg")
    except (FileNotFoundError, Unreadable):
        raise NotFound from None


@lru_cache(maxsize=16)
def _joined(names: tuple[str, ...]) -> bytes:
    """A phone asks for many ranges of it. It is found only by its recordings, which each request works out anew."""
    encoded = io.BytesIO()
    with av.open(encoded, "w", format="mp3") as file:
        stream = file.add_stream("libmp3lame", rate=RATE, layout="mono", bit_rate=BIT_RATE)
        assert isinstance(stream, av.AudioStream)
        for name in names:
            with default_storage.open(name) as stored:
                samples = np.concatenate([audio.decode(stored.read(), RATE).samples, PAUSE])
            frame = av.AudioFrame.from_ndarray(samples[None, :], format="fltp", layout="mono")
            frame.sample_rate = RATE
            file.mux(stream.encode(frame))
        file.mux(stream.encode(None))
    return encoded.getvalue()
