"""What stands between any recogniser and a turn: only speech goes in, and what it made up does not come out."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from providers.ports import SAMPLE_RATE, Recognition, Samples
from providers.sound.windows import pause_near, speech_windows
from providers.text import HAN, fold

DOUBTFUL_BELOW = 0.65
NO_SPEECH_ABOVE = 0.6
HINT_CHARACTERS = 60
MOST_CUTS = 3

# Whisper learnt from subtitled videos, and recites their credits when it has nothing to hear.
_CREDITS = re.compile(
    r"amara\.org|字幕由.{1,20}提供|^(中文)?字幕(组?$|志愿者|制作|提供|by|[:：])|明镜与点点|优优独播|yoyo television"
    r"|不吝点赞|点赞.?订阅.?转发|^(请|欢迎|记得)订阅(我的|我们的|本)频道"
    r"|^(谢谢|感谢|多谢)(大家|您|你|各位)?的?(观看|收看|收睇)$|^(thanks|thank you)( so much| very much)? for watching$"
    r"|^(subtitles|captions|transcribed) by |^(please )?(like and subscribe|subscribe to (my|our|the) channel)"
)
_MARKS = re.compile(r"<\|[^|]*\|>|♪[^♪]*♪|[♪♫\ufffd\0]")
_ASIDE = re.compile(r"[(（\[【*]([^()（）\[\]【】*]*)[)）\]】*]")
_SOUND = re.compile(
    "音乐|字幕|声$|^(笑|咳嗽?|静音|噪音)$|music|laugh|cough|applause|noise|silence|blank|inaudible|sigh"
)
_SENTENCE = re.compile(r".+?(?:[。！？!?]+|\.(?=\s|$)|$)", re.DOTALL)
# People do say 对对对 and 救命救命救命; a decoder that is stuck goes on for longer. Digits may be a real number.
_LOOPS = (re.compile(r"(\D{1,5}?)\1{7,}"), re.compile(r"(\D{6,60}?)\1{3,}"))
_FULL_WIDTH = {",": "，", "?": "？", "!": "！", ";": "；", ":": "：", ".": "。"}


@dataclass(frozen=True)
class Heard:
    """A recogniser's raw answer for one window."""

    text: str
    confidence: float | None = None
    no_speech: float = 0.0
    doubtful: bool = False
    skipped: tuple[int, int] | None = None
    """Samples of speech that the text does not account for."""

    @property
    def imagined(self) -> bool:
        return self.no_speech > NO_SPEECH_ABOVE and self.confidence is not None and self.confidence < DOUBTFUL_BELOW


def transcribe(audio: Samples, hear: Callable[[Samples], Heard], window_seconds: float) -> Recognition:
    return _joined(
        [part for window in speech_windows(audio, window_seconds) for part in _whole(window, hear, MOST_CUTS)]
    )


def accepted(heard: Heard) -> Recognition:
    """For a single window that is known to hold speech."""
    return _joined([_checked(heard)])


def _joined(parts: list[Recognition]) -> Recognition:
    text = _punctuated(" ".join(part.text for part in parts if part.text))
    if not text:
        return Recognition("", None, doubtful=False)
    confidence = min((part.confidence for part in parts if part.confidence is not None), default=None)
    return Recognition(text, confidence, doubtful=any(part.doubtful for part in parts))


def names(hints: Sequence[str]) -> list[str]:
    """As many as make a short prompt, with nothing that a model could take for a control token."""
    kept: list[str] = []
    for hint in hints:
        name = " ".join(re.findall(r"[\w'·-]+", hint))
        if name and name not in kept and len(", ".join([*kept, name])) <= HINT_CHARACTERS:
            kept.append(name)
    return kept


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", fold(text))


def echoes(text: str, prompt: str) -> bool:
    """Whether the text may be the prompt read back."""
    said, asked = letters(text), letters(prompt)
    return bool(said and asked) and (said in asked or asked in said)


def loops(text: str) -> bool:
    return any(loop.search(text) for loop in _LOOPS)


def _whole(window: Samples, hear: Callable[[Samples], Heard], cuts: int) -> list[Recognition]:
    """Where speech was skipped, cuts the window at its edge and listens to each side alone."""
    heard = hear(window)
    if heard.skipped and cuts:
        inner_edge = max(heard.skipped, key=lambda edge: min(edge, len(window) - edge))
        if SAMPLE_RATE <= inner_edge <= len(window) - SAMPLE_RATE:
            sides = np.split(window, [pause_near(window, inner_edge)])
            return [part for side in sides for part in _whole(side, hear, cuts - 1)]
    return [_checked(heard)]


def _checked(heard: Heard) -> Recognition:
    unsure = heard.confidence is not None and heard.confidence < DOUBTFUL_BELOW
    silent = heard.no_speech > NO_SPEECH_ABOVE
    # Brackets mostly label a sound, but may hold words said aside, which are kept in doubt.
    written, asides = _ASIDE.subn(lambda aside: "" if _SOUND.search(fold(aside[1])) else aside[1], heard.text)
    sentences = _SENTENCE.findall(_MARKS.sub("", written))
    spoken = [sentence for sentence in sentences if not _CREDITS.search(fold(sentence).strip(" \n。！？!?."))]
    text = "".join(spoken).strip()
    if not letters(text) or heard.imagined:
        # The detector heard a voice here, so the words around this window may be missing a part.
        return Recognition("", None, doubtful=True)
    invented = asides > 0 or len(spoken) < len(sentences) or loops(text)
    for loop in _LOOPS:
        text = loop.sub(r"\1\1", text)
    return Recognition(text, heard.confidence, doubtful=any((heard.doubtful, heard.skipped, unsure, silent, invented)))


def _punctuated(text: str) -> str:
    """Whisper marks Chinese pauses with Latin punctuation or a space."""
    text = re.sub(rf"(?<={HAN.pattern})\s*([,?!;:]|\.(?![.\w]))\s*", lambda mark: _FULL_WIDTH[mark[1]], text)
    text = re.sub(rf"(?<={HAN.pattern})\s+(?={HAN.pattern})", "，", text)
    return " ".join(re.sub(r"(?<=[，。！？])\s+", "", text).split())
