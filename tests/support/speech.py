"""Mandarin test speech from espeak-ng, as mono float samples at SAMPLE_RATE.

Whisper mishears much of what espeak-ng says (车床 in every voice tried), so try a new line before relying on it.
"""

import subprocess
from functools import cache

import numpy as np

from providers.ports import SAMPLE_RATE
from providers.sound import audio

WALK = "我平常晚上喜欢出去散步"
FACTORY_STORY = "我年轻的时候在工厂工作，负责修理机器。有一次机器坏了，我和师傅一起把它修好了。"
IDLE_EVENING = "今天晚上不知道要做什么"
VOICE = "cmn-latn-pinyin+Annie"
# In the usual voice, 晚上 comes through as 晚饭 here.
OTHER_VOICES = {IDLE_EVENING: "cmn-latn-pinyin+m3"}
WORDS_A_MINUTE = 150


@cache
def _wav(text):
    command = ["espeak-ng", "-v", OTHER_VOICES.get(text, VOICE), "-s", str(WORDS_A_MINUTE), "--stdin", "--stdout"]
    return subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout


def say(text):
    return audio.decode(_wav(text), SAMPLE_RATE).samples


def silence(seconds):
    return np.zeros(int(seconds * SAMPLE_RATE), np.float32)


def recording(lines, pause=3.0):
    """A second of silence, then each line followed by a pause long enough to end a turn."""
    return np.concatenate([silence(1), *(part for line in lines for part in (say(line), silence(pause)))])


def pcm(samples):
    """Signed 16-bit, little-endian."""
    return (np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes()


def write_wav(path, samples):
    """For Chromium's --use-file-for-fake-audio-capture=PATH%noloop."""
    path.write_bytes(audio.to_wav(samples, SAMPLE_RATE))
    return path
