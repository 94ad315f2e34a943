"""A relay on a loopback vendor, with everything on our side scripted. Speech is a steady level."""

import asyncio
import math

import numpy as np

from companion.voice.line import Manner, Position, State
from companion.voice.partner import Draft, Heard
from companion.voice.relay.relay import Relay
from companion.voice.relay.rules import Handling
from companion.voice.setup import Setup
from providers import registry
from providers.ports import DETECTOR_FRAME, SAMPLE_RATE, Recognition, Speech
from providers.realtime.port import Opening

WORDS = ["", "本地一", "本地二"]
COUGH, FIRST, SECOND = range(3)
OURS = "我们的话。"
HANDLINGS = {"别提了": Handling.TAKE_OVER, "你是人吗": Handling.OURS}


def sound(word, seconds=0.64):
    return np.full(int(seconds * SAMPLE_RATE), (word + 1) / 10, np.float32)


def silence(seconds=1.6):
    return np.zeros(int(seconds * SAMPLE_RATE), np.float32)


def words_in(audio):
    return "".join(WORDS[level - 1] for level in np.unique(np.round(audio[audio > 0.05] * 10).astype(int)))


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.005)


class Models:
    def probabilities(self, audio):
        return (audio.reshape(-1, DETECTOR_FRAME).max(axis=1) > 0.05).astype(np.float32)

    async def recognise(self, audio, hints=()):
        return Recognition(words_in(audio), 0.9, False)

    async def stream(self, text, speed):
        yield Speech(silence(0.1), SAMPLE_RATE)


class Partner:
    """And its Rules."""

    opening = Opening("Listen.", "zh-Hans", 500)
    manner = Manner()
    names = ()

    def __init__(self):
        self.kept, self.utterances, self.recordings = [], [], {}
        self.standing = True

    async def stands(self):
        return self.standing

    async def handling(self, text):
        await asyncio.sleep(0.02)
        return HANDLINGS.get(text, Handling.VENDOR)

    async def guide(self, vendor):
        pass

    async def may_say(self, sentence):
        return "密码" not in sentence

    async def hear(self, utterance, timings):
        self.kept.append(utterance.text)
        self.utterances.append(utterance)
        return Heard(utterance.text, utterance.text == "再见", voice_for=utterance.text)

    async def keep_voice(self, turn, audio):
        self.recordings[turn] = words_in(audio)

    async def draft(self, expected):
        async def sentences():
            yield OURS

        return Draft(sentences(), self.manner, None)

    async def said(self, text, timings, whole):
        self.kept.append(f"> {text}")

    async def recogniser(self):
        return Models()

    synthesiser = recogniser


class Playback:
    def __init__(self, line):
        self.line = line
        self.captions, self.lengths = [], []
        self.stopped = False

    async def add(self, caption, speech):
        if caption:
            self.captions.append(caption)
            self.lengths.append(0)
        self.lengths[-1] += len(speech.samples) / speech.rate

    async def finish(self):
        await until(lambda: self.line.stuck_at is None)

    def stop(self):
        self.stopped, self.stopped_at = True, self.position()

    def position(self):
        if self.stopped:
            return self.stopped_at
        left = math.inf if self.line.stuck_at is None else self.line.stuck_at
        for index, length in enumerate(self.lengths):
            if left < length:
                return Position(index, left / length)
            left -= length
        return Position(len(self.lengths))


class Line:
    has_voice = False

    def __init__(self):
        self.events, self.playbacks = [], []
        self.stuck_at = None
        """Seconds into a reply at which playback stands still."""

    def tell(self, event):
        self.events.append(event)

    def speak(self):
        self.playbacks.append(Playback(self))
        return self.playbacks[-1]


class Cascade:
    def __init__(self):
        self.heard, self.orders = silence(0), []
        self.ending = asyncio.get_running_loop().create_future()
        self.running = False

    async def run(self):
        self.running = True
        return await self.ending

    def audio(self, samples):
        self.heard = np.concatenate([self.heard, samples])

    def listen(self, mode):
        self.orders.append(mode)

    def end_turn(self):
        self.orders.append("end_turn")

    def hang_up(self, ending):
        if not self.ending.done():
            self.ending.set_result(ending)


class ScriptedCall:
    def __init__(self, vendor, **setup):
        self.vendor = vendor
        self.partner, self.line, self.cascade = Partner(), Line(), Cascade()
        setup = Setup("zh-Hans", 500, Models, lambda: None, **setup)
        self.relay = Relay(registry.realtime(), self.partner, self.partner, self.line, setup, lambda: self.cascade)
        self.ending = asyncio.create_task(self.relay.run())

    async def connected(self):
        self.peer = await asyncio.to_thread(self.vendor.peer)
        return self

    async def play(self, *parts):
        """Returns when the vendor has it."""
        audio, before = np.concatenate(parts), self.peer.seconds_heard
        self.relay.audio(audio)
        await until(lambda: self.peer.seconds_heard - before > len(audio) / SAMPLE_RATE - 0.05)

    async def says(self, text, word=FIRST):
        await self.play(sound(word), silence())
        self.peer.hears(text)

    async def reaches(self, state):
        await until(lambda: [event for event in self.line.events if isinstance(event, State)][-1] is state)

    async def keeps(self, count):
        await until(lambda: len(self.partner.kept) >= count)
        return self.partner.kept

    async def records(self, turn):
        await until(lambda: turn in self.partner.recordings)
        return self.partner.recordings[turn]

    async def falls_back(self):
        await until(lambda: self.cascade.running and self.peer.closed)
