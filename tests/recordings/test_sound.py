import base64
import io
import random

import numpy as np
import pytest

from companion.imports.audio.sound import cutting, decoding
from companion.imports.audio.sound.faults import Fault, Unusable
from companion.imports.audio.sound.signatures import is_recording
from providers.ports import SAMPLE_RATE
from tests.support.recordings import encoded, silence, silk, spoken, wav, with_pauses

FORMATS = {
    "m4a": lambda sound: encoded(sound, "ipod", "aac", 44_100, layout="stereo"),
    "qta": lambda sound: encoded(sound, "mov", "aac"),
    "mp3": lambda sound: encoded(sound, "mp3", "libmp3lame"),
    "bare mp3": lambda sound: encoded(sound, "mp3", "libmp3lame", options={"id3v2_version": "0", "write_xing": "0"}),
    "wav": wav,
    "aac": lambda sound: encoded(sound, "adts", "aac"),
    "3gp": lambda sound: encoded(sound, "3gp", "aac", 8000),
    "opus": lambda sound: encoded(sound, "ogg", "libopus"),
    "flac": lambda sound: encoded(sound, "flac", "flac"),
    "wma": lambda sound: encoded(sound, "asf", "wmav2"),
    "mp4": lambda sound: encoded(sound, "mp4", "aac", picture=True),
    "mkv": lambda sound: encoded(sound, "matroska", "libopus", picture=True),
    "wechat": silk,
    "silk": lambda sound: silk(sound, tencent=False) + b"\xff\xff",
    "base64": lambda sound: base64.encodebytes(silk(sound)),
    "data address": lambda sound: b"data:audio/silk;base64," + base64.b64encode(silk(sound, tencent=False)).strip(b"="),
}


@pytest.fixture(scope="module")
def talk():
    return with_pauses([spoken("I grew up by the river."), spoken("My father had a boat.")], 1.5)


def passages(content):
    file = io.BytesIO(content)
    decoding.seconds(file)
    return [cut for found in cutting.cuts(decoding.blocks(file)) for cut in found]


def fault(content):
    with pytest.raises(Unusable) as refusal:
        passages(content)
    return refusal.value.fault


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_is_known_by_content_and_cut_where_she_speaks(talk, name):
    sound, starts = talk
    content = FORMATS[name](sound)
    assert is_recording(content[:4096])
    assert decoding.seconds(io.BytesIO(content)) == pytest.approx(len(sound) / SAMPLE_RATE, rel=0.3)
    assert [cut.start_ms / 1000 + 0.2 for cut in passages(content)] == pytest.approx(starts, abs=0.25)


@pytest.mark.parametrize(
    "head",
    [
        "我小时候".encode("utf-16"),
        "我小时候".encode("gb18030"),
        b"ID3 is what we called him",
        b"The free school",
        b"\0\0\0\x18ftypheic",
        b"\xff\xd8\xff\xe0",
        b"RIFF\0\0\0\0WEBP",
        b"#EXTM3U\n#EXTINF:5,\nother.wav\n",
        b"ffconcat version 1.0\nfile other.wav\n",
    ],
)
def test_text_pictures_and_playlists_are_not_recordings(head):
    assert not is_recording(head)


@pytest.mark.parametrize("lead", [b"", b"ID3\x04\0\0\0\0\0\0"])
def test_a_playlist_is_never_followed(talk, tmp_path, monkeypatch, lead):
    (tmp_path / "other.wav").write_bytes(wav(talk[0]))
    monkeypatch.chdir(tmp_path)
    assert fault(lead + b"ffconcat version 1.0\nfile other.wav\n") == Fault.DAMAGED
    assert fault(lead + b"#EXTM3U\n#EXT-X-TARGETDURATION:5\n#EXTINF:5,\nother.wav\n#EXT-X-ENDLIST\n") == Fault.DAMAGED


@pytest.mark.parametrize("name", ["m4a", "mp3", "wav", "flac", "mkv"])
def test_half_a_file_is_refused(talk, name):
    content = FORMATS[name](np.tile(talk[0], 2))
    assert fault(content[: len(content) // 2]) in (Fault.DAMAGED, Fault.CUT_SHORT)


def test_a_video_without_sound_and_a_recording_past_the_limit(talk, monkeypatch):
    assert fault(encoded(talk[0], "mp4", None, picture=True)) == Fault.NO_SOUND
    monkeypatch.setattr(decoding, "MOST_HOURS", 1 / 3600)
    assert fault(wav(talk[0])) == Fault.TOO_LONG


@pytest.mark.parametrize("name", ["qta", "mp3", "wav", "opus", "wechat", "base64"])
def test_scrambled_bytes_are_read_or_refused_and_nothing_else(talk, name):
    whole, chance, outcomes = FORMATS[name](talk[0][-2 * SAMPLE_RATE :]), random.Random(7), []
    for _trial in range(12):
        content = bytearray(whole)
        for _byte in range(chance.choice([1, 5, 200])):
            content[chance.randrange(16, chance.choice([64, len(content)]))] = chance.randrange(256)
        try:
            outcomes.append(decoding.seconds(io.BytesIO(content)) >= 0 and list(decoding.blocks(io.BytesIO(content))))
        except Unusable as refusal:
            outcomes.append(refusal.fault)
    assert all(isinstance(outcome, list | Fault) for outcome in outcomes)


def test_silence_noise_and_a_tune_hold_no_passage():
    time = np.arange(SAMPLE_RATE // 2) / SAMPLE_RATE
    tune = [0.2 * np.exp(-4 * time) * np.sin(2 * np.pi * pitch * time) for pitch in (262, 330, 392, 440, 392, 330) * 3]
    hiss = np.random.default_rng(1).normal(0, 0.02, 5 * SAMPLE_RATE)
    assert passages(wav(np.concatenate([silence(20), hiss, *tune]))) == []


def test_speech_without_a_pause_is_split_with_no_sound_lost_or_doubled():
    sound = np.tile(spoken("and then we walked along the river to the mill"), 18)
    found = passages(silk(sound))
    assert len(found) > 2
    assert max(len(cut.audio) for cut in found) <= 20 * SAMPLE_RATE
    assert [cut.start for cut in found] == [0, *(cut.start + len(cut.audio) for cut in found[:-1])]
    assert found[-1].end_ms == pytest.approx(len(sound) / 16, abs=100)


def test_amr_is_decoded():
    """PyAV has no AMR encoder, so these are 12.2 kbit/s frames of noise."""
    content = b"#!AMR\n" + b"".join(b"\x3c" + random.Random(frame).randbytes(31) for frame in range(100))
    for form in (content, base64.b64encode(content)):
        assert is_recording(form)
        assert sum(map(len, decoding.blocks(io.BytesIO(form)))) == 2 * SAMPLE_RATE


def test_a_hole_in_the_middle_is_not_passed_over(talk):
    content = bytearray(FORMATS["mp3"](np.tile(talk[0], 2)))
    third = len(content) // 3
    content[third : 2 * third] = bytes(third)
    with pytest.raises(Unusable, match="damaged"):
        list(decoding.blocks(io.BytesIO(content)))


def test_a_length_that_is_only_guessed_refuses_nothing(talk, monkeypatch):
    quiet_opening = encoded(silence(10), "adts", "aac") + FORMATS["aac"](talk[0])
    assert decoding.seconds(io.BytesIO(quiet_opening)) > 30
    monkeypatch.setattr(decoding, "MOST_HOURS", 30 / 3600)
    assert len(passages(quiet_opening)) == 2
