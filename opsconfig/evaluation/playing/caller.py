"""One scripted call. The engine is the one that a device's call gets, and it is timed from outside."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import zip_longest
from uuid import UUID

import numpy as np
from channels.db import database_sync_to_async

from companion.brief.types import Persona
from companion.calling.calls import Call
from companion.calling.relaying import engine_for
from companion.safety.models import Alert
from companion.voice.engine import Engine
from companion.voice.line import Controls, Ending, Mode, Notice, State
from companion.voice.setup import Setup
from opsconfig.evaluation.playing.room import Room
from opsconfig.evaluation.playing.speaker import Phrase, Prompter, Speaker
from opsconfig.evaluation.record import Exchange
from opsconfig.evaluation.suite import Line
from providers import metering, registry
from providers.local.threads import ThreadedSynthesiser
from providers.ports import DETECTOR_FRAME, SAMPLE_RATE, ProviderError, Recogniser, Samples

PACKET = SAMPLE_RATE * 60 // 1000
UNHURRIED_END = 5 * PACKET
"""However fast the rest of a phrase is sent, this much of it comes as it is spoken."""
CUTS_IN_AFTER = 0.4
YIELDS_WITHIN = 1.0
"""A reply that goes on for longer after she has cut in talks over her."""
WAITS_FOR_REPLY = 30
WAITS_FOR_ITS_END = 120
FAULTS = (Notice.REPLY_FAILED, Notice.RECOGNITION_FAILED, Notice.CANNOT_LISTEN, Notice.NOT_SAVED)
A_BUNDLES_SERVICES = ("llm", "stt", "tts", "realtime")


class ScriptedCall(Call):
    prompter: Prompter

    async def recogniser(self) -> Recogniser:
        return self.prompter


async def ring(
    elder_id: UUID, persona: Persona, lines: Sequence[Line], recogniser: Recogniser | None
) -> tuple[list[Exchange], Room]:
    call = await ScriptedCall.open(elder_id, persona)
    call.prompter, language = Prompter(recogniser), call.brief.language
    speaker = await asyncio.to_thread(Speaker, language)
    spoken = [await asyncio.to_thread(speaker.phrases, line) for line in lines]
    await _warm(call, speaker)
    last_resort = partial(registry.last_resort_synthesiser, language)
    setup = Setup(
        language, persona.end_of_turn_ms, speaker.new_detector, last_resort, prepare=persona.switches.prepare_replies
    )
    room, meter = Room(), _Meter()
    with metering.listening(meter.note):
        engine = await engine_for(call, persona, room, setup)
        caller = _Caller(call, engine, room, meter, speaker.has_words)
        try:
            turns = zip_longest(lines, spoken, lines[1:])
            exchanges = [await caller.take(line, phrases, bool(then and then.cuts_in)) for line, phrases, then in turns]
        finally:
            engine.hang_up(Ending.STOPPED)
            await caller.running
    return exchanges, room


async def _warm(call: Call, speaker: Speaker) -> None:
    """Loading is a cost of starting the server, and not of the bundle."""
    await asyncio.to_thread(lambda: speaker.new_detector().probabilities(np.zeros(DETECTOR_FRAME, np.float32)))
    if isinstance(voice := await call.synthesiser(), ThreadedSynthesiser):
        with suppress(ProviderError):
            await asyncio.to_thread(voice.speak, "")


class _Meter:
    """What the bundle's providers have done since it was last read."""

    def __init__(self) -> None:
        self._failed: list[metering.Failed] = []
        self._served: set[str] = set()

    def note(self, event: metering.Spent | metering.Failed) -> None:
        if event.service not in A_BUNDLES_SERVICES:
            return
        if isinstance(event, metering.Failed):
            self._failed.append(event)
        else:
            self._served.add(event.service)
            # An endpoint that rejects a request's form is asked again in a plainer one.
            self._failed = [each for each in self._failed if (each.service, each.reason) != (event.service, "rejected")]

    def read(self) -> tuple[list[str], list[str]]:
        served, failed, self._served, self._failed = self._served, self._failed, set(), []
        return sorted(served), [f"{each.service} {each.model}: {each.reason}" for each in failed]


class _Caller:
    def __init__(self, call: ScriptedCall, engine: Controls, room: Room, meter: _Meter, has_words: bool) -> None:
        self._call, self._engine, self._room, self._meter, self._has_words = call, engine, room, meter, has_words
        # A speech-to-speech vendor listens by its own clock.
        self._may_hurry = isinstance(engine, Engine)
        self._sent_until = room.now()
        self.running = asyncio.create_task(engine.run())
        engine.listen(Mode.REALTIME)

    async def take(self, line: Line, phrases: Sequence[Phrase], will_cut_in: bool) -> Exchange:
        room, call = self._room, self._call
        alerts = await self._alerts()
        cut, first, began_at = room.playing, len(room.replies), room.now()
        room.may_skip, told = False, room.states_told
        call.prompter.expect(phrases)
        for phrase in phrases:
            await self._say(phrase)
        ended_at, early = self._sent_until, len(room.replies)
        room.may_skip = not will_cut_in
        await self._listen(ended_at, early, told, will_cut_in)

        replies, answers = room.replies[first:], room.replies[early:]
        ran_on = bool(cut and (cut.stopped_at or room.now()) > began_at + YIELDS_WITHIN)
        served_by, failures = self._meter.read()
        failures += [notice.value for notice in room.notices if notice in FAULTS]
        failures += ["the voice made no sound" for reply in replies if reply.is_mute]
        room.notices.clear()
        return Exchange(
            line=line,
            sentences=[sentence for reply in replies for sentence in reply.sentences],
            background=[
                *(fact.text for fact in (*call.brief.facts, *call.recalled)),
                *(r.text for r in call.brief.recaps),
            ],
            first_audio_ms=round(1000 * (answers[0].began_at - ended_at)) if answers else None,
            gaps_ms=[gap for reply in replies for gap in reply.gaps_ms],
            talk_overs=early - first + ran_on,
            voices=list(dict.fromkeys(voice for reply in replies for voice in reply.voices)),
            likeness=call.prompter.likeness if self._has_words else None,
            alerted=await self._alerts() > alerts,
            served_by=served_by,
            failures=list(dict.fromkeys(failures)),
        )

    async def _say(self, phrase: Phrase) -> None:
        room, samples = self._room, phrase.samples
        self._sent_until = max(self._sent_until, room.now())
        room.she_says(self._sent_until, samples)
        while len(samples):
            # The engine counts audio, not time, so words that nothing answers yet may come all at once.
            if self._may_hurry and not room.playing and len(samples) > UNHURRIED_END + PACKET:
                size = len(samples) - UNHURRIED_END
                room.skip_to(self._sent_until + size / SAMPLE_RATE)
            else:
                size = PACKET
            await self._send(samples[:size])
            samples = samples[size:]
        for _ in range(round(phrase.pause * SAMPLE_RATE / PACKET)):
            await self._send(np.zeros(PACKET, np.float32))

    async def _listen(self, since: float, early: int, told: int, will_cut_in: bool) -> None:
        """Until the reply has played, or she cuts in, or gives up."""
        room = self._room
        while not self.running.done():
            await self._send(np.zeros(PACKET, np.float32))
            answer = next(iter(room.replies[early:]), None)
            if room.state is State.LISTENING and room.states_told > told:
                return
            if answer and will_cut_in and room.now() > answer.began_at + CUTS_IN_AFTER:
                return
            if room.now() > since + (WAITS_FOR_ITS_END if answer else WAITS_FOR_REPLY):
                return

    async def _send(self, samples: Samples) -> None:
        """A microphone hands over a packet when its last sample has sounded."""
        self._sent_until += len(samples) / SAMPLE_RATE
        await asyncio.sleep(max(0, self._sent_until - self._room.now()))
        self._engine.audio(samples)

    async def _alerts(self) -> int:
        return int(await database_sync_to_async(Alert.objects.filter(elder=self._call.scope.elder).count)())
