import numpy as np
import pytest
from hypothesis import given, settings, strategies

from devices.simulator.audio import DTX, packet_seconds
from providers.ports import Unreadable
from providers.sound import audio, opus


def tone(seconds, rate):
    return (0.4 * np.sin(2 * np.pi * 440 * np.arange(int(seconds * rate)) / rate)).astype(np.float32)


@pytest.mark.parametrize("rate", [8000, 16_000, 22_050, 24_000, 44_100])
def test_chunks_at_any_rate_become_whole_packets_with_no_seam_and_nothing_lost(rate):
    encoder, decoder = opus.Encoder(24_000), opus.Decoder(24_000)
    for chunk in np.array_split(tone(0.6, rate), 37):
        encoder.add(chunk, rate)
    encoder.pad()
    packets = list(iter(encoder.take, None))
    assert [packet_seconds(packet) for packet in packets] == [0.06] * 11
    heard = np.concatenate([decoder.decode(packet) for packet in packets])
    assert np.ptp(np.flatnonzero(np.abs(heard) > 0.1)) / 24_000 == pytest.approx(0.6, abs=0.003)
    assert np.abs(np.fft.rfft(heard[:12_000])).argmax() * 2 == 440
    assert np.abs(np.diff(heard[500:14_000])).max() < 0.08


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(strategies.binary(max_size=400))
def test_a_stream_goes_on_after_any_bytes(junk):
    decoder = opus.Decoder()
    try:
        assert np.isfinite(decoder.decode(junk)).all()
    except Unreadable as error:
        assert "Opus" in str(error)
    decoder.decode(DTX)
    assert len(decoder.decode(DTX)) == 960


def test_a_turn_is_kept_as_ogg_of_the_same_length():
    ogg = opus.to_ogg(tone(1.23, 16_000))
    assert ogg.startswith(b"OggS")
    assert len(audio.decode(ogg, 16_000).samples) == pytest.approx(1.23 * 16_000, abs=20)
