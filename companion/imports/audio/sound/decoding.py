"""Any recording as a stream of mono samples. Memory does not grow with its length."""

import binascii
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import numpy as np

from companion.imports.audio.sound import containers, silk
from companion.imports.audio.sound.faults import Fault, Unusable
from companion.imports.audio.sound.signatures import BASE64, HEAD_BYTES, is_silk
from providers.ports import SAMPLE_RATE, Samples

MOST_HOURS = 12
BLOCK = 8 * SAMPLE_RATE


def seconds(file: IO[bytes]) -> float:
    """Quick, and a guess for formats that state no length."""
    with _binary(file) as (source, head):
        length = silk.seconds(source) if is_silk(head) else containers.seconds(source, MOST_HOURS * 3600)
    if length > MOST_HOURS * 3600:
        raise Unusable(Fault.TOO_LONG)
    return length


def blocks(file: IO[bytes], start: int = 0) -> Iterator[Samples]:
    """From the sample `start` on. What comes before it is decoded too, since few formats seek exactly."""
    waiting: list[Samples] = []
    held = total = 0
    with _binary(file) as (source, head):
        for chunk in silk.samples(source) if is_silk(head) else containers.samples(source):
            if len(wanted := chunk[max(0, start - total) :]):
                waiting.append(wanted)
            held, total = held + len(wanted), total + len(chunk)
            if total > MOST_HOURS * 3600 * SAMPLE_RATE:
                raise Unusable(Fault.TOO_LONG)
            while held >= BLOCK:
                joined = np.concatenate(waiting)
                waiting, held = [joined[BLOCK:]], held - BLOCK
                yield joined[:BLOCK]
    if held:
        yield np.concatenate(waiting)


@contextmanager
def _binary(file: IO[bytes]) -> Iterator[tuple[IO[bytes], bytes]]:
    """The file and its first bytes, out of base64 if it was in it."""
    file.seek(0)
    head = file.read(HEAD_BYTES)
    if not (preamble := BASE64.match(head)):
        yield file, head
        return
    file.seek(preamble.end())
    with tempfile.TemporaryFile() as decoded:
        text = b""
        try:
            while chunk := file.read(1024 * 1024):
                text += b"".join(chunk.split())
                whole = len(text) // 4 * 4
                decoded.write(binascii.a2b_base64(text[:whole]))
                text = text[whole:]
            decoded.write(binascii.a2b_base64(text + b"=="))
        except binascii.Error:
            raise Unusable(Fault.DAMAGED) from None
        decoded.seek(0)
        yield decoded, decoded.read(HEAD_BYTES)
