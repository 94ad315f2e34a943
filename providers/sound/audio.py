"""Audio files to samples and back."""

import asyncio
import io
import struct
import wave
from collections.abc import AsyncIterator

import av
import numpy as np

from providers.ports import Samples, Speech, Unreadable

MOST_STREAMED_BYTES = 8 * 1024 * 1024
"""Minutes of speech, where a sentence was asked for."""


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


async def decode_stream(chunks: AsyncIterator[bytes]) -> AsyncIterator[Speech]:
    """Plain 16-bit mono WAV as it arrives; any other format once it is whole."""
    data, rate, read, end = bytearray(), 0, 0, 0
    spoke = False
    async for chunk in chunks:
        data += chunk
        if len(data) > MOST_STREAMED_BYTES:
            raise Unreadable("the audio is far too long")
        if not rate:
            rate, read, end = _plain_wav(data)
        if rate and (count := (min(len(data), end) - read) // 2):
            samples = np.frombuffer(data[read : read + 2 * count], "<i2")
            read, spoke = read + 2 * count, True
            yield Speech(samples.astype(np.float32) / np.float32(32768), rate)
    if not spoke:
        yield await asyncio.to_thread(decode, bytes(data))


def _plain_wav(data: bytearray) -> tuple[int, int, int]:
    """Its rate, and where its samples begin and end. Zeros until the header is whole, and for other formats."""
    rate, at = 0, 12
    while data[:4] == b"RIFF" and at + 8 <= len(data):
        name, size = struct.unpack_from("<4sI", data, at)
        at += 8
        if name == b"data":
            # A streamed header cannot know the length, and gives none or a huge one.
            return rate, at, at + (size or MOST_STREAMED_BYTES)
        if name == b"fmt " and at + 16 <= len(data):
            coding, channels, stated, _, _, bits = struct.unpack_from("<HHIIHH", data, at)
            rate = stated if (coding, channels, bits) == (1, 1, 16) and 8000 <= stated <= 96_000 else 0
        at += size + size % 2
    return 0, 0, 0
