"""Opus: bare packets for devices, and Ogg files for keeping."""

import io
from collections.abc import Iterator
from fractions import Fraction

import av
import numpy as np

from providers.ports import SAMPLE_RATE, Samples, Unreadable

PACKET_MS = 60
PACKET_SECONDS = PACKET_MS / 1000
BITS_A_SECOND = 32_000
# The codec holds back the last few milliseconds that it is given.
LOOKAHEAD_SECONDS = 0.007


class Decoder:
    """One stream of packets of any duration, to mono at `rate`."""

    def __init__(self, rate: int = SAMPLE_RATE) -> None:
        self._codec = av.AudioCodecContext.create("libopus", "r")
        assert isinstance(self._codec, av.AudioCodecContext)
        self._codec.layout = "mono"
        self._codec.sample_rate = rate
        self._resampler = av.AudioResampler("flt", "mono", rate)

    def decode(self, packet: bytes) -> Samples:
        """Raises Unreadable, after which the stream can go on."""
        # FFmpeg would take an empty packet for the end of the stream.
        if not packet:
            raise Unreadable("an empty Opus packet")
        try:
            frames = self._codec.decode(av.Packet(packet))
        except av.FFmpegError:
            raise Unreadable("a corrupt Opus packet") from None
        return _joined([mono for frame in frames for mono in self._resampler.resample(frame)])


class Encoder:
    """One stream of packets, each exactly PACKET_MS long at `rate`, which must be one that Opus knows."""

    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._size = rate * PACKET_MS // 1000
        self._sent = 0
        self._codec = av.AudioCodecContext.create("libopus", "w")
        assert isinstance(self._codec, av.AudioCodecContext)
        self._codec.layout, self._codec.format, self._codec.sample_rate = "mono", "flt", rate
        self._codec.bit_rate = BITS_A_SECOND
        # The transform mode at low complexity costs a fraction of the speech mode, and many calls share a core.
        self._codec.options = {"frame_duration": str(PACKET_MS), "application": "lowdelay", "compression_level": "2"}

    def packets(self, samples: Samples, rate: int) -> Iterator[bytes]:
        """Encodes as it is iterated, so that the first is ready at once. The last is padded with silence."""
        samples = resampled(samples, rate, self._rate)
        if len(samples):
            length = len(samples) + round(LOOKAHEAD_SECONDS * self._rate)
            samples = np.pad(samples, (0, length - len(samples) + -length % self._size))
        for start in range(0, len(samples), self._size):
            frame = _frame(samples[start : start + self._size], self._rate, self._sent)
            self._sent += self._size
            yield from map(bytes, self._codec.encode(frame))


def to_ogg(samples: Samples) -> bytes:
    """Mono at SAMPLE_RATE, as an Ogg Opus file."""
    file = io.BytesIO()
    with av.open(file, "w", format="ogg") as ogg:
        stream = ogg.add_stream("libopus", SAMPLE_RATE, {"compression_level": "3"}, layout="mono")
        assert isinstance(stream, av.AudioStream)
        stream.bit_rate = BITS_A_SECOND
        ogg.mux(stream.encode(_frame(samples if len(samples) else np.zeros(1, np.float32), SAMPLE_RATE)))
        ogg.mux(stream.encode(None))
    return file.getvalue()


def resampled(samples: Samples, rate: int, new_rate: int) -> Samples:
    if rate == new_rate or not len(samples):
        return samples
    resampler = av.AudioResampler("flt", "mono", new_rate)
    return _joined([*resampler.resample(_frame(samples, rate)), *resampler.resample(None)])


def _frame(samples: Samples, rate: int, position: int = 0) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples, np.float32)[None], "flt", "mono")
    frame.sample_rate, frame.time_base, frame.pts = rate, Fraction(1, rate), position
    return frame


def _joined(frames: list[av.AudioFrame]) -> Samples:
    parts = [np.frombuffer(frame.planes[0], np.float32, frame.samples) for frame in frames]
    return np.concatenate(parts) if parts else np.zeros(0, np.float32)
