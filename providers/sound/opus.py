"""Opus: bare packets for devices, and Ogg files for keeping."""

import io
from collections.abc import Mapping
from fractions import Fraction
from typing import Literal

import av
import numpy as np

from providers.ports import SAMPLE_RATE, Samples, Unreadable

PACKET_MS = 60
PACKET_SECONDS = PACKET_MS / 1000
BITS_A_SECOND = 32_000
# The codec holds back the last few milliseconds that it is given.
LOOKAHEAD_SECONDS = 0.007
# The transform mode at low complexity costs a fraction of the speech mode, and many calls share a core.
LEAN = {"application": "lowdelay", "compression_level": "2"}


class Decoder:
    """One stream of packets of any duration, to mono at `rate`."""

    def __init__(self, rate: int = SAMPLE_RATE) -> None:
        self._codec = _codec("r", rate)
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

    def __init__(self, rate: int, options: Mapping[str, str] = LEAN) -> None:
        self._rate = rate
        self._size = rate * PACKET_MS // 1000
        self._encoded = 0
        self._waiting = np.zeros(0, np.float32)
        self._source_rate = rate
        self._resampler: av.AudioResampler | None = None
        self.padded = True
        """Whether all that was added is ready to be taken."""
        self._codec = _codec("w", rate)
        self._codec.format, self._codec.bit_rate = "flt", BITS_A_SECOND
        self._codec.options = {"frame_duration": str(PACKET_MS), **options}

    @property
    def seconds(self) -> float:
        """The length of the stream so far, with what has not been taken yet."""
        return (self._encoded + len(self._waiting)) / self._rate

    def add(self, samples: Samples, rate: int) -> None:
        """Chunks of any length and rate join without a seam."""
        if not len(samples):
            return
        if rate != self._source_rate:
            self._drain_resampler()
            self._source_rate = rate
        if rate != self._rate:
            self._resampler = self._resampler or av.AudioResampler("flt", "mono", self._rate)
            samples = _joined(self._resampler.resample(_frame(samples, rate)))
        self._waiting = np.concatenate([self._waiting, samples], dtype=np.float32)
        self.padded = False

    def pad(self) -> None:
        """Fills the last packet with silence. More may be added afterwards."""
        if not self.padded:
            self._drain_resampler()
            held_back = round(LOOKAHEAD_SECONDS * self._rate)
            self._waiting = np.pad(self._waiting, (0, held_back + -(len(self._waiting) + held_back) % self._size))
            self.padded = True

    def take(self) -> bytes | None:
        """The next packet, if a whole one is waiting. It is encoded only now, which spreads the work over time."""
        if len(self._waiting) < self._size:
            return None
        frame = _frame(self._waiting[: self._size], self._rate)
        frame.pts = self._encoded
        self._waiting, self._encoded = self._waiting[self._size :], self._encoded + self._size
        (packet,) = self._codec.encode(frame)
        return bytes(packet)

    def packets(self, samples: Samples, rate: int) -> list[bytes]:
        self.add(samples, rate)
        self.pad()
        return list(iter(self.take, None))

    def _drain_resampler(self) -> None:
        if self._resampler:
            self._waiting = np.concatenate([self._waiting, _joined(self._resampler.resample(None))])
            self._resampler = None


def to_ogg(samples: Samples) -> bytes:
    """Mono at SAMPLE_RATE, as an Ogg Opus file."""
    file = io.BytesIO()
    with av.open(file, "w", format="ogg") as ogg:
        stream = ogg.add_stream("libopus", SAMPLE_RATE, {"compression_level": "3"}, layout="mono")
        assert isinstance(stream, av.AudioStream)
        stream.bit_rate = BITS_A_SECOND
        frame = _frame(samples if len(samples) else np.zeros(1, np.float32), SAMPLE_RATE)
        frame.pts = 0
        ogg.mux(stream.encode(frame))
        ogg.mux(stream.encode(None))
    return file.getvalue()


def _codec(direction: Literal["r", "w"], rate: int) -> av.AudioCodecContext:
    codec = av.CodecContext.create("libopus", direction)
    assert isinstance(codec, av.AudioCodecContext)
    codec.layout, codec.sample_rate = "mono", rate
    return codec


def _frame(samples: Samples, rate: int) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples, np.float32)[None], "flt", "mono")
    frame.sample_rate, frame.time_base = rate, Fraction(1, rate)
    return frame


def _joined(frames: list[av.AudioFrame]) -> Samples:
    parts = [frame.to_ndarray()[0] for frame in frames]
    return np.concatenate(parts, dtype=np.float32) if parts else np.zeros(0, np.float32)
