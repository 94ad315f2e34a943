"""Files and samples to the packets that a microphone would send, and packets back to sound."""

from contextlib import suppress
from functools import cache
from pathlib import Path

import av
import numpy as np

from devices.simulator import SimulatorError
from providers.ports import SAMPLE_RATE, Samples, Unreadable
from providers.sound import opus
from providers.sound.audio import to_wav

AS_THE_FIRMWARE = {"application": "voip", "compression_level": "3"}
SILENT_BELOW = 1e-3
DTX = bytes([11 << 3])
"""Sixty milliseconds of wideband speech, with nothing in it."""
PACKETS_BEFORE_DTX = 3
SAVED_RATE = 24_000
LONGEST_FILE_SECONDS = 3600


def read(path: Path) -> Samples:
    """Mono at SAMPLE_RATE, without the silence at its end."""
    parts, length = [np.zeros(0, np.float32)], 0
    try:
        # No protocol is allowed, or FFmpeg would follow a playlist to other files and addresses.
        with path.open("rb") as file, av.open(file, "r", options={"protocol_whitelist": "none"}) as container:
            resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE)
            for frame in container.decode(audio=0):
                parts += [mono.to_ndarray()[0] for mono in resampler.resample(frame)]
                length += frame.samples * SAMPLE_RATE // frame.sample_rate
                if length > LONGEST_FILE_SECONDS * SAMPLE_RATE:
                    raise SimulatorError(f"{path} is longer than an hour.")
            parts += [mono.to_ndarray()[0] for mono in resampler.resample(None)]
    except (av.FFmpegError, IndexError, ValueError):
        raise SimulatorError(f"{path} is not audio in any known format.") from None
    except OSError as error:
        raise SimulatorError(f"Cannot read {path}: {error.strerror}.") from None
    samples = np.clip(np.nan_to_num(np.concatenate(parts, dtype=np.float32)), -1, 1)
    if not len(samples):
        raise SimulatorError(f"{path} holds no audio.")
    sound = np.flatnonzero(np.abs(samples) > SILENT_BELOW)
    return samples[: sound[-1] + 1] if len(sound) else samples


def encode(samples: Samples) -> list[bytes]:
    """From mono at SAMPLE_RATE. Any number of sessions can share the result."""
    packets = opus.Encoder(SAMPLE_RATE, AS_THE_FIRMWARE).packets(samples, SAMPLE_RATE)
    # The firmware sends one byte for silence. FFmpeg's encoder does not, so that is put in here.
    size = round(opus.PACKET_SECONDS * SAMPLE_RATE)
    for index in range(PACKETS_BEFORE_DTX, len(packets)):
        if np.abs(samples[(index - PACKETS_BEFORE_DTX) * size : (index + 1) * size]).max() < SILENT_BELOW:
            packets[index] = DTX
    return packets


@cache
def silence() -> list[bytes]:
    """What follows speech. The last packet is repeated for as long as the silence lasts."""
    return encode(np.zeros(SAMPLE_RATE, np.float32))[: PACKETS_BEFORE_DTX + 1]


def wav(packets: list[bytes]) -> bytes:
    decoder, parts = opus.Decoder(SAVED_RATE), [np.zeros(0, np.float32)]
    for packet in packets:
        with suppress(Unreadable):
            parts.append(decoder.decode(packet))
    return to_wav(np.concatenate(parts), SAVED_RATE)


def packet_seconds(packet: bytes) -> float:
    """Read from its first bytes (RFC 6716, section 3.1), which costs far less than decoding. 0 if they are missing."""
    if not packet:
        return 0
    config, code = packet[0] >> 3, packet[0] & 3
    sizes = (10, 20, 40, 60) if config < 12 else (10, 20) if config < 16 else (2.5, 5, 10, 20)
    frames = (1, 2, 2, packet[1] & 63 if len(packet) > 1 else 0)[code]
    return frames * sizes[config % len(sizes)] / 1000
