"""Recordings in the formats that families bring, spoken by espeak-ng."""

import io
import subprocess
from functools import cache

import av
import numpy as np
import pysilk

from providers.ports import SAMPLE_RATE
from providers.sound import audio

HER_VOICE, HIS_VOICE = "en-us+f3", "en-gb+m1"


@cache
def spoken(text, voice=HER_VOICE):
    wav = subprocess.run(["espeak-ng", "-v", voice, "-s", "150", "--stdout", text], capture_output=True, check=True)
    return np.trim_zeros(audio.decode(wav.stdout, SAMPLE_RATE).samples)


def silence(seconds):
    return np.zeros(round(seconds * SAMPLE_RATE), np.float32)


def with_pauses(parts, seconds=2.5):
    """The samples, and the second at which each part begins."""
    pieces = [piece for part in parts for piece in (silence(seconds), part)]
    starts = np.cumsum([len(piece) for piece in pieces])[::2] / SAMPLE_RATE
    return np.concatenate([*pieces, silence(0.5)]), starts.tolist()


def encoded(samples, container, codec, rate=SAMPLE_RATE, *, layout="mono", picture=False, options=None):
    """With no codec, a video that has no sound."""
    file = io.BytesIO()
    with av.open(file, "w", format=container, options=options) as output:
        video = output.add_stream("mpeg4", 1, width=64, height=48) if picture else None
        sound = output.add_stream(codec, rate, layout=layout) if codec else None
        if video:
            for _second in range(len(samples) // SAMPLE_RATE):
                output.mux(video.encode(av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), np.uint8))))
            output.mux(video.encode(None))
        if sound:
            sound.bit_rate = 48_000
            frame = av.AudioFrame.from_ndarray(samples[None], "flt", "mono")
            frame.sample_rate, frame.pts = SAMPLE_RATE, 0
            output.mux([*sound.encode(frame), *sound.encode(None)])
    return file.getvalue()


def silk(samples, *, tencent=True):
    file = io.BytesIO()
    pysilk.encode(io.BytesIO((samples * 32767).astype("<i2").tobytes()), file, SAMPLE_RATE, 20_000, tencent=tencent)
    return file.getvalue()


def wav(samples):
    return audio.to_wav(samples, SAMPLE_RATE)
