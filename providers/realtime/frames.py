"""Doubao's binary frames: header(4) [error code] [sequence] [event] [id length, id] payload length, payload."""

import io
import zlib
from dataclasses import dataclass, field

from providers.ports import Unreadable
from providers.realtime.wire import MAX_MESSAGE_BYTES

CLIENT_JSON, CLIENT_AUDIO, SERVER_JSON, SERVER_AUDIO, ERROR = 1, 2, 9, 11, 15
_VERSION = 1
_HAS_SEQUENCE, _HAS_EVENT = 0b0001, 0b0100
_JSON, _GZIP = 0x10, 0x01


@dataclass(frozen=True)
class Frame:
    kind: int
    event: int | None
    error_code: int | None
    payload: bytes = field(repr=False)


def pack(kind: int, event: int, session: str | None, payload: bytes) -> bytes:
    header = bytes([_VERSION << 4 | 1, kind << 4 | _HAS_EVENT, _JSON if kind == CLIENT_JSON else 0, 0])
    return header + event.to_bytes(4) + (_sized(session.encode()) if session else b"") + _sized(payload)


def unpack(message: bytes) -> Frame:
    """A frame from the server. Anything else is Unreadable."""
    stream = io.BytesIO(message)

    def take(count: int) -> bytes:
        if len(data := stream.read(count)) < count:
            raise Unreadable("a frame was cut short")
        return data

    def number() -> int:
        return int.from_bytes(take(4))

    first, flags, encoding, _ = take(4)
    kind, header_words, compression = flags >> 4, first & 15, encoding & 15
    if first >> 4 != _VERSION or not header_words or kind not in (SERVER_JSON, SERVER_AUDIO, ERROR):
        raise Unreadable("a frame was of no known kind")
    take(4 * (header_words - 1))
    code = event = None
    if kind == ERROR:
        code = number()
    if flags & _HAS_SEQUENCE:
        number()
    if flags & _HAS_EVENT:
        event = number()
    payload = take(number())
    # What was read is the id if more follows. Frames about the connection come with one and without.
    if stream.tell() < len(message):
        payload = take(number())
    if stream.tell() < len(message) or compression not in (0, _GZIP):
        raise Unreadable("a frame was malformed")
    return Frame(kind, event, code, _unzipped(payload) if compression and payload else payload)


def _sized(data: bytes) -> bytes:
    return len(data).to_bytes(4) + data


def _unzipped(payload: bytes) -> bytes:
    unzipper = zlib.decompressobj(16 + zlib.MAX_WBITS)
    try:
        data = unzipper.decompress(payload, MAX_MESSAGE_BYTES)
    except zlib.error:
        raise Unreadable("a frame's gzip was corrupt") from None
    if not unzipper.eof:
        raise Unreadable("a frame's gzip was cut short or too large")
    return data
