"""A scripted call. Speech is a steady level that names a word, so a test can see which audio was recognised."""

import asyncio
import itertools
import threading

import numpy as np

from companion.voice.engine import Engine, Setup
from companion.voice.line import Caption, Notice, State
from companion.voice.partner import Heard
from providers.ports import SAMPLE_RATE, Recognition, Speech, Unavailable

WORDS = ["", "我修过车床", "後來當了師傅", "再见", "含糊", "坏"]
NOISE, LATHE, MASTER, GOODBYE, MUMBLE, BROKEN = range(6)


def sound(word, seconds=0.64):
    return np.full(int(seconds * SAMPLE_RATE), (word + 1) / 10, np.float32)


def silence(seconds=2.0):
    return np.zeros(int(seconds * SAMPLE_RATE), np.float32)


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.002)


class Detector:
    def probability(self, frame):
        return float(frame.max() > 0.05)


class Recogniser:
    def __init__(self):
        self.may_finish = threading.Event()
        self.may_finish.set()
        self.received = []

    def transcribe(self, audio, hints=()):
        self.received.append(audio)
        assert self.may_finish.wait(20)
        words = [word for word, _ in itertools.groupby((np.round(audio[audio > 0.05][::64] * 10) - 1).astype(int))]
        if BROKEN in words:
            raise Unavailable("down")
        return Recognition("".join(WORDS[word] for word in words), 0.3 if MUMBLE in words else 0.9, MUMBLE in words)


class Voice:
    def __init__(self, rate):
        self.rate = rate

    def speak(self, text):
        if not self.rate:
            raise Unavailable("down")
        return Speech(silence(0.1), self.rate)


class Partner:
    def __init__(self):
        self.ears = Recogniser()
        self.voice = None
        self.sentences = ["是吗。", "后来呢？"]
        self.may_reply = asyncio.Event()
        self.may_reply.set()
        self.refusal = None
        self.utterances = []
        self.kept = []
        self.replies = self.open_replies = 0
        self.closed = False

    async def recogniser(self):
        return self.ears

    async def synthesiser(self):
        return self.voice

    async def hear(self, utterance):
        await asyncio.sleep(0)
        if self.refusal:
            raise self.refusal
        self.utterances.append(utterance)
        self.kept.append(utterance.text)
        return Heard(utterance.text, farewell="再见" in utterance.text)

    async def reply(self):
        self.replies += 1
        self.open_replies += 1
        try:
            await self.may_reply.wait()
            for sentence in self.sentences:
                if isinstance(sentence, Exception):
                    raise sentence
                yield sentence
        finally:
            self.open_replies -= 1

    async def said(self, text):
        await asyncio.sleep(0.01)
        self.kept.append(f"> {text}")

    async def close(self):
        self.closed = True


class Line:
    def __init__(self):
        self.has_voice = True
        self.may_finish = asyncio.Event()
        self.may_finish.set()
        self.states, self.notices, self.captions, self.played = [], [], [], []

    def tell(self, event):
        {State: self.states, Notice: self.notices, Caption: self.captions}[type(event)].append(event)

    async def play(self, text, speech):
        self.played.append((text, speech and speech.rate))
        await self.may_finish.wait()


class ScriptedCall:
    def __init__(self, **setup):
        self.partner, self.line = Partner(), Line()
        defaults = {
            "language": "zh-Hans",
            "end_of_turn_ms": 1500,
            "new_detector": Detector,
            "last_resort": lambda: None,
        }
        self.engine = Engine(self.partner, self.line, Setup(**defaults | setup))
        self.ending = asyncio.create_task(self.engine.run())

    def play(self, *parts):
        audio = np.concatenate(parts)
        for start in range(0, len(audio), 5000):
            self.engine.audio(audio[start : start + 5000])

    async def reaches(self, state):
        await until(lambda: self.line.states[-1:] == [state])

    async def keeps(self, count):
        await until(lambda: len(self.partner.kept) >= count)
        return self.partner.kept

    async def hang_up(self, ending):
        self.engine.hang_up(ending)
        return await self.ending
