"""Audio files to samples and back."""

import io
import wave

import av
import numpy as np

from providers.ports import Samples, Speech, Unreadable


def to_wav(samples: Samples, rate: int) -> bytes:
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((1, 2, rate, 0, "NONE", ""))
        wav.writeframes((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())
    return file.getvalue()


def decode(data: bytes, rate: int | None = None) -> Speech:
    """WAV, MP3, Ogg, FLAC or AAC, as mono at `rate` or else at its own."""
    try:
        # Only plain audio containers: FFmpeg would follow a playlist to other files and addresses.
        with av.open(io.BytesIO(data), "r", options={"format_whitelist": "wav,mp3,ogg,flac,aac"}) as file:
            rate = rate or file.streams.audio[0].rate
            resampler = av.AudioResampler("flt", "mono", rate)
            frames = [mono for frame in (*file.decode(audio=0), None) for mono in resampler.resample(frame)]
            return Speech(np.concatenate([frame.to_ndarray()[0] for frame in frames], dtype=np.float32), rate)
    except (av.FFmpegError, IndexError, ValueError):
        raise Unreadable("the audio is empty or in no known format") from None
