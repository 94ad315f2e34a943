"""Passages as bare Opus packets, so that neighbours join into one file without being encoded again."""

import io
from collections.abc import Iterable, Iterator
from fractions import Fraction

import av
import numpy as np

from providers.ports import SAMPLE_RATE, Samples
from providers.sound import opus

PACKET = SAMPLE_RATE * opus.PACKET_MS // 1000


class Packer:
    """One for a run of passages, which then join without a seam."""

    def __init__(self) -> None:
        self._encoder = opus.Encoder(SAMPLE_RATE, {"compression_level": "3"})

    def pack(self, audio: Samples) -> bytes:
        """The audio is a whole number of packets long. Each packet is led by its length."""
        self._encoder.add(np.nan_to_num(audio).clip(-1, 1), SAMPLE_RATE)
        return b"".join(len(packet).to_bytes(2, "big") + packet for packet in iter(self._encoder.take, None))


def samples(packed: bytes) -> Samples:
    decoder = opus.Decoder()
    return np.concatenate([decoder.decode(packet) for packet in _unpacked(packed)])


def to_ogg(packed: Iterable[bytes]) -> bytes:
    file = io.BytesIO()
    # Without bitexact the stream's serial number is random, and a player's two ranges would not fit together.
    with av.open(file, "w", format="ogg", container_options={"fflags": "+bitexact"}) as ogg:
        stream = ogg.add_stream("libopus", SAMPLE_RATE, layout="mono")
        for index, content in enumerate(_unpacked(b"".join(packed))):
            packet = av.Packet(content)
            packet.stream, packet.time_base = stream, Fraction(1, SAMPLE_RATE)
            packet.pts, packet.dts, packet.duration = index * PACKET, index * PACKET, PACKET
            ogg.mux(packet)
    return file.getvalue()


def _unpacked(packed: bytes) -> Iterator[bytes]:
    stream = io.BytesIO(packed)
    while size := int.from_bytes(stream.read(2), "big"):
        yield stream.read(size)
