"""A scripted call. Speech is a steady level that names a word, so a test can see which audio was recognised."""

import asyncio
import itertools

import numpy as np

from companion.voice.engine import Engine, Setup
from companion.voice.line import Caption, Manner, Notice, Position, State
from companion.voice.partner import Draft, Heard
from providers.ports import DETECTOR_FRAME, SAMPLE_RATE, Recognition, Speech, Unavailable

WORDS = ["", "我修过车床", "後來當了師傅", "再见", "含糊", "坏", "然後", "救命", "大声点"]
NOISE, LATHE, MASTER, GOODBYE, MUMBLE, BROKEN, AND_THEN, HELP, LOUDER = range(9)
PACKET = 960


def sound(word, seconds=0.64):
    return np.full(int(seconds * SAMPLE_RATE), (word + 1) / 10, np.float32)


def silence(seconds=2.0):
    return np.zeros(int(seconds * SAMPLE_RATE), np.float32)


async def until(condition):
    async with asyncio.timeout(10):
        while not condition():
            await asyncio.sleep(0.002)


def is_set():
    event = asyncio.Event()
    event.set()
    return event


class Detector:
    def probabilities(self, audio):
        return (audio.reshape(-1, DETECTOR_FRAME).max(axis=1) > 0.05).astype(np.float32)


class Recogniser:
    def __init__(self):
        self.may_finish = is_set()
        self.received = []

    async def recognise(self, audio, hints=()):
        self.received.append(audio)
        self.hints = hints
        await self.may_finish.wait()
        words = [word for word, _ in itertools.groupby((np.round(audio[audio > 0.05][::64] * 10) - 1).astype(int))]
        if BROKEN in words:
            raise Unavailable("down")
        return Recognition("".join(WORDS[word] for word in words), 0.3 if MUMBLE in words else 0.9, MUMBLE in words)


class Voice:
    def __init__(self, rate=24_000):
        self.rate = rate
        self.asked = []

    async def stream(self, text, speed=1.0):
        self.asked.append((text, speed))
        if not self.rate:
            raise Unavailable("down")
        for _ in range(2):
            yield Speech(np.full(1000, 0.5, np.float32), self.rate)


class Partner:
    names = ()

    def __init__(self):
        self.manner = Manner()
        self.ears = Recogniser()
        self.voice = None
        self.sentences = ["是吗。", "后来呢？"]
        self.may_reply = is_set()
        self.refusal = None
        self.epoch = 0
        self.utterances, self.kept, self.timings, self.drafts = [], [], [], []
        self.voices = {}
        self.open_replies = 0
        self.closed = False

    async def recogniser(self):
        return self.ears

    async def synthesiser(self):
        return self.voice

    def is_urgent(self, text):
        return "救命" in text

    async def hear(self, utterance, timings):
        await asyncio.sleep(0)
        if self.refusal and self.is_urgent(utterance.text):
            self.utterances.append(utterance)
            return Heard("", False, self.manner, kept=False)
        if self.refusal:
            raise self.refusal
        basis = (self.epoch, len(self.kept), utterance)
        self.utterances.append(utterance)
        self.kept.append(utterance.text)
        self.timings.append(timings)
        return Heard(utterance.text, "再见" in utterance.text, self.manner, basis, voice_for=len(self.kept))

    async def draft(self, expected):
        self.drafts.append(expected and expected.text)
        urgent = self.is_urgent((expected or self.utterances[-1]).text)
        return Draft(self._sentences(), self.manner, (self.epoch, len(self.kept), expected), urgent)

    async def _sentences(self):
        self.open_replies += 1
        try:
            await self.may_reply.wait()
            for sentence in self.sentences:
                if isinstance(sentence, Exception):
                    raise sentence
                yield sentence
        finally:
            self.open_replies -= 1

    async def said(self, text, timings, whole):
        await asyncio.sleep(0.005)
        self.kept.append(f"> {text}")
        self.timings.append(timings)

    async def keep_voice(self, turn_id, audio):
        await asyncio.sleep(0.005)
        self.voices[turn_id] = audio

    async def close(self):
        self.closed = True


class Line:
    """Its own playback too. While `may_finish` is clear, a reply stands at `at`."""

    def __init__(self):
        self.has_voice = True
        self.may_finish = is_set()
        self.at = Position(1, 0)
        self.states, self.notices, self.captions, self.manners = [], [], [], []
        self.played, self.audio = [], []
        self.begun = self.stopped = 0

    def tell(self, event):
        lists = {State: self.states, Notice: self.notices, Caption: self.captions, Manner: self.manners}
        lists[type(event)].append(event)

    def speak(self):
        self.begun += 1
        self.finished = False
        return self

    async def add(self, caption, speech):
        if caption:
            self.played.append((caption, speech and speech.rate))
        if speech:
            self.audio.append(speech.samples)

    async def finish(self):
        await self.may_finish.wait()
        self.finished = True

    def stop(self):
        self.stopped += 1

    def position(self):
        return Position(len(self.played)) if self.finished else self.at


class ScriptedCall:
    def __init__(self, partner=None, **setup):
        self.partner, self.line = partner or Partner(), Line()
        defaults = {
            "language": "zh-Hans",
            "end_of_turn_ms": 1500,
            "new_detector": Detector,
            "last_resort": lambda: None,
        }
        self.engine = Engine(self.partner, self.line, Setup(**defaults | setup))
        self.ending = asyncio.create_task(self.engine.run())

    def play(self, *parts):
        """All at once, as after a stall."""
        audio = np.concatenate(parts)
        for start in range(0, len(audio), 5000):
            self.engine.audio(audio[start : start + 5000])

    async def speak(self, *parts):
        """Packet by packet, with the scripted providers answering at once in between."""
        audio, ear = np.concatenate(parts), self.engine._ear
        for start in range(0, len(audio), PACKET):
            self.engine.audio(audio[start : start + PACKET])
            while ear._arrived.is_set() and not self.ending.done():
                await asyncio.sleep(0)
            for _ in range(3):
                await asyncio.sleep(0)

    async def reaches(self, state):
        await until(lambda: self.line.states[-1:] == [state])

    async def keeps(self, count):
        await until(lambda: len(self.partner.kept) >= count)
        return self.partner.kept

    async def hang_up(self, ending):
        self.engine.hang_up(ending)
        return await self.ending
