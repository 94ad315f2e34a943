"""The sound of anything that FFmpeg reads, as a stream."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, cast

import av
import numpy as np
from av.container import InputContainer

from companion.imports.audio.sound.faults import Fault, Unusable
from providers.ports import SAMPLE_RATE, Samples

SELF_CONTAINED = {
    # No playlist is among these, and with no protocol nothing else can be opened either.
    "format_whitelist": "mov,mp3,wav,aac,amr,ogg,flac,matroska,asf,aiff,caf,avi,flv,mpeg,mpegts",
    "protocol_whitelist": "none",
}
STATES_ITS_LENGTH = ("mov", "matroska", "flac")
GUESSED_FROM_BIT_RATE = ("mp3", "aac", "amr")
"""A quiet opening makes the guess several times too long."""
SKIPS_DAMAGE = ("mp3", "flac")
"""FFmpeg passes over what it cannot read in these, with no error."""
MAY_LACK_SECONDS = 3
MAY_BE_CORRUPT = 0.05
"""An old transfer has a bad packet here and there. Beyond this share, too much would be lost unnoticed."""
UNKNOWN_WAV_SIZE = 0x7F00_0000
"""A recorder that writes as it goes claims at least this much."""


class _Nameless:
    """FFmpeg would weigh a file's name when it picks a format."""

    def __init__(self, file: IO[bytes]) -> None:
        self.read, self.tell, self._file = file.read, file.tell, file

    def seek(self, offset: int, whence: int = 0) -> int:
        try:
            return self._file.seek(offset, whence)
        except (OSError, ValueError):  # A damaged index may point anywhere.
            return -1


def seconds(file: IO[bytes], most: float) -> float:
    """As the file states it, once its end is seen to be there. A mere guess of more than `most` is checked."""
    head = _head(file)
    if _wav_is_cut_short(head, file.seek(0, 2)):
        raise Unusable(Fault.CUT_SHORT)
    with _opened(file) as (container, stream):
        length = _length(container, stream)
        if length > most and container.format.name in GUESSED_FROM_BIT_RATE and not _is_stated(container, head):
            return float(sum(packet.duration or 0 for packet in container.demux(stream)) * (stream.time_base or 0))
        # Only the container's length is known for Matroska, where the picture may outlast the sound.
        watched, near_end = stream if stream.duration else None, length - MAY_LACK_SECONDS
        if _is_stated(container, head) and 0 < near_end < most and not _reaches(container, watched, near_end):
            raise Unusable(Fault.CUT_SHORT)
        return length


def samples(file: IO[bytes]) -> Iterator[Samples]:
    head, decoded = _head(file), 0
    with _opened(file) as (container, stream):
        for chunk in _decoded(container, stream):
            decoded += len(chunk)
            yield chunk
        least = (1 - MAY_BE_CORRUPT) * _length(container, stream) - MAY_LACK_SECONDS
        if container.format.name in SKIPS_DAMAGE and _is_stated(container, head) and decoded < least * SAMPLE_RATE:
            raise Unusable(Fault.DAMAGED)


def _decoded(container: InputContainer, stream: av.AudioStream) -> Iterator[Samples]:
    resampler, shape = av.AudioResampler(), None
    packets = corrupt = 0
    for packet in container.demux(stream):
        packets += 1
        try:
            frames = stream.decode(packet)
        except av.FFmpegError:
            corrupt += 1
            # Silence in its place keeps later offsets true.
            lost = float((packet.duration or 0) * (stream.time_base or 0))
            yield np.zeros(round(min(max(lost, 0), 1) * SAMPLE_RATE), np.float32)
            continue
        for frame in frames:
            # Files that were joined end to end may change rate or channels half way.
            if shape != (shape := (frame.sample_rate, frame.layout.name, frame.format.name)):
                yield from _arrays(resampler.resample(None))
                resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE)
            frame.pts = None
            yield from _arrays(resampler.resample(frame))
    yield from _arrays(resampler.resample(None))
    if corrupt > max(2, MAY_BE_CORRUPT * packets) or (corrupt and not shape):
        raise Unusable(Fault.DAMAGED)


@contextmanager
def _opened(file: IO[bytes]) -> Iterator[tuple[InputContainer, av.AudioStream]]:
    file.seek(0)
    try:
        # Tags in GBK or Big5 are common, and of no interest.
        with av.open(cast(IO[bytes], _Nameless(file)), "r", options=SELF_CONTAINED, metadata_errors="ignore") as opened:
            if not opened.streams.audio:
                raise Unusable(Fault.NO_SOUND if opened.streams.video else Fault.DAMAGED)
            # An iPhone's .qta has a spatial track that only Apple decodes, beside an ordinary one.
            stream = next((stream for stream in opened.streams.audio if stream.codec_context), None)
            if stream is None:
                raise Unusable(Fault.UNKNOWN_CODEC)
            yield opened, stream
    except (av.FFmpegError, ValueError, IndexError):
        raise Unusable(Fault.DAMAGED) from None


def _head(file: IO[bytes]) -> bytes:
    """Enough to get past a cover picture."""
    file.seek(0)
    return file.read(256 * 1024)


def _length(container: InputContainer, stream: av.AudioStream) -> float:
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return (container.duration or 0) / av.time_base


def _is_stated(container: InputContainer, head: bytes) -> bool:
    name = container.format.name
    return name.startswith(STATES_ITS_LENGTH) or (name == "mp3" and (b"Xing\0\0\0" in head or b"Info\0\0\0" in head))


def _reaches(container: InputContainer, stream: av.AudioStream | None, second: float) -> bool:
    try:
        container.seek(int(second * av.time_base))
    except av.FFmpegError:
        container.seek(0)
    packets = container.demux(stream) if stream else container.demux()
    return any(p.size and p.pts is not None and (p.pts + (p.duration or 0)) * p.time_base >= second for p in packets)


def _wav_is_cut_short(head: bytes, size: int) -> bool:
    at = 12
    while head[:4] == b"RIFF" and head[8:12] == b"WAVE" and at + 8 <= len(head):
        name, stated = struct.unpack_from("<4sI", head, at)
        if name == b"data":
            return bool(stated < UNKNOWN_WAV_SIZE and size - at < 0.98 * stated)
        at += 8 + stated + stated % 2
    return False


def _arrays(frames: list[av.AudioFrame]) -> Iterator[Samples]:
    return (frame.to_ndarray()[0].astype(np.float32, copy=False) for frame in frames)
