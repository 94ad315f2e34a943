"""WeChat's SILK v3, which FFmpeg cannot decode."""

import io
from collections.abc import Iterator
from itertools import islice
from typing import IO

import numpy as np
import pysilk

from companion.imports.audio.sound.faults import Fault, Unusable
from companion.imports.audio.sound.signatures import HEAD_BYTES, SILK
from providers.ports import SAMPLE_RATE, Samples

PACKET_SECONDS = 0.02
LARGEST_PACKET = 250
END = b"\xff\xff"
BATCH = 1500
WARM_UP = 25
"""pysilk decodes only whole files, so each batch is one, led by enough of the last to settle the decoder."""


def seconds(file: IO[bytes]) -> float:
    return sum(1 for _packet in _packets(file)) * PACKET_SECONDS


def samples(file: IO[bytes]) -> Iterator[Samples]:
    packets, before = _packets(file), list[bytes]()
    while batch := list(islice(packets, BATCH)):
        pcm = io.BytesIO()
        try:
            pysilk.decode(io.BytesIO(b"".join([SILK, *before, *batch])), pcm, SAMPLE_RATE)
        except pysilk.SilkError:
            raise Unusable(Fault.DAMAGED) from None
        decoded = np.frombuffer(pcm.getvalue(), "<i2")[round(len(before) * PACKET_SECONDS * SAMPLE_RATE) :]
        yield decoded.astype(np.float32) / np.float32(32768)
        before = batch[-WARM_UP:]


def _packets(file: IO[bytes]) -> Iterator[bytes]:
    """Each with its length. They are checked here, since pysilk would hand a negative length to C."""
    file.seek(0)
    file.seek(file.read(HEAD_BYTES).index(SILK) + len(SILK))
    while len(prefix := file.read(2)) == 2 and prefix != END:
        size = int.from_bytes(prefix, "little")
        if size > LARGEST_PACKET:
            raise Unusable(Fault.DAMAGED)
        if len(packet := file.read(size)) < size:
            raise Unusable(Fault.CUT_SHORT)
        yield prefix + packet
