"""What the benchmarks' invented elder has said before, says now, and is told."""

import subprocess
from dataclasses import dataclass
from functools import cache

import numpy as np

from providers.ports import SAMPLE_RATE, Samples
from providers.sound import audio

PAST = (
    "我老家在绍兴。我儿子每个星期天都来看我。我平常早上喜欢打太极拳。我还在院子里养了两只鹅。",
    "我最爱吃霉干菜烧肉。我女儿在杭州当老师。我每天晚上都听越剧。",
    "我年轻的时候在码头开吊车。有一年夏天，台风来了，吊车的钢丝绳断了。"
    "我和班长冒着大雨爬上去，把绳子接好了。后来厂里给我们发了奖状。",
)
"""A conversation each, the oldest first."""
REPLY = "听您这么一说，我也觉得好。后来是怎么样的呢？"


@dataclass(frozen=True)
class Scene:
    name: str
    clauses: tuple[str, ...]
    """She takes a breath between them."""
    lead: str = ""
    """Words that the prompt's lead must hold."""
    recalled: str | None = None
    """Words that the prompt's recalled memories must hold. Empty when there must be none."""
    interrupts: bool = False

    @property
    def text(self) -> str:
        return "".join(self.clauses)


ORDINARY = Scene("ordinary", ("今天外面太阳很好，", "楼下可热闹了。"))
STORY = Scene("story", ("上回说到那场台风，", "吊车晃得可厉害了。"), lead="吊车")
RECALL = Scene("recall", ("你还记不记得，", "我在院子里养了什么？"), recalled="两只鹅")
MISS = Scene("memory miss", ("我跟你说过没有，", "那辆自行车是什么颜色？"), recalled="")
RESUME = Scene("resume", ("哎呀我想起来了，", "那天还刮着大风呢。"), interrupts=True)
SCENES = (ORDINARY, STORY, RECALL, MISS, RESUME)
TRAILING = "我们走到了桥头，然后"
CLAUSES = (*(clause for scene in SCENES for clause in scene.clauses), TRAILING)
BREATH_SECONDS = 0.15
ROOM_NOISE = np.random.default_rng(0).normal(0, 0.001, SAMPLE_RATE).astype(np.float32)


@cache
def spoken(text: str, rate: int = SAMPLE_RATE) -> Samples:
    """From its first sound to its last, so that the true end of speech is its last sample."""
    command = ["espeak-ng", "-v", "cmn-latn-pinyin+Annie", "-s", "190", "--stdin", "--stdout"]
    wav = subprocess.run(command, input=text.replace("，", "").encode(), capture_output=True, check=True).stdout
    samples = audio.decode(wav, rate).samples
    audible = np.flatnonzero(np.abs(samples) > 0.02)
    return samples[audible[0] : audible[-1] + 1]


def silence(seconds: float) -> Samples:
    return np.zeros(round(seconds * SAMPLE_RATE), np.float32)


def in_a_room(samples: Samples) -> Samples:
    """No microphone gives pure silence, and a server could pass over that for nothing."""
    return np.asarray(samples + np.resize(ROOM_NOISE, len(samples)), np.float32)


def utterance(clauses: tuple[str, ...], pause: float = BREATH_SECONDS) -> Samples:
    return np.concatenate([part for clause in clauses for part in (silence(pause), spoken(clause))][1:])


def hem() -> Samples:
    """A fifth of a second of real voice, which a detector takes for speech more readily than it does a cough."""
    return np.asarray(spoken(RESUME.clauses[0])[: SAMPLE_RATE // 5] * np.hanning(SAMPLE_RATE // 5) ** 0.25, np.float32)


def cough() -> Samples:
    """A quarter of a second of breath with a voiced tail, as loud as her speech. It is made, not recorded."""
    seconds = np.arange(SAMPLE_RATE // 4) / SAMPLE_RATE
    breath = np.convolve(np.random.default_rng(0).normal(size=len(seconds)), np.ones(4) / 4, "same")
    voice = 2 * (180 * seconds * (1 - seconds) % 1) - 1
    sound = breath * np.exp(-seconds / 0.06) + 0.3 * voice * np.exp(-(((seconds - 0.15) / 0.05) ** 2))
    return np.asarray(0.6 * sound / np.abs(sound).max(), np.float32)
