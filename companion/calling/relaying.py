"""Decides whether a call goes through a speech-to-speech vendor, and what the vendor is trusted with."""

import asyncio
from dataclasses import replace
from functools import partial

from channels.db import database_sync_to_async

from companion.brief.types import Persona
from companion.calling.calls import Call
from companion.hints import vendors
from companion.replies import call as reading
from companion.replies import prompting
from companion.replies.hearing.intents import Intent
from companion.replies.moment import Moment
from companion.replies.responder import may_say
from companion.replies.scripts import scripted_reply
from companion.voice.engine import Engine
from companion.voice.line import Controls, Line
from companion.voice.relay.relay import Relay
from companion.voice.relay.rules import Handling, Updatable
from companion.voice.setup import Setup
from core.models import Elder
from providers.realtime.port import Opening


async def engine_for(call: Call, persona: Persona, line: Line, setup: Setup) -> Controls:
    """For a call that has just been opened."""
    cascade = partial(Engine, call, line, setup)
    if not (vendor := await call.realtime()):
        return cascade()
    return Relay(vendor, call, await asyncio.to_thread(CallRules, call, persona), line, setup, cascade)


class CallRules:
    """Building one blocks."""

    def __init__(self, call: Call, persona: Persona) -> None:
        brief, elder = call.brief, call.scope.elder
        self._call, self._pace = call, call.manner.pace
        self._unchanged = Elder.objects.filter(pk=elder.pk, epoch=elder.epoch)
        self._reading = reading.Call(Moment(persona, brief, (), "", False, (), brief.generated_at))
        instructions = prompting.instructions(persona, brief)
        self.opening = Opening(instructions, brief.language, persona.end_of_turn_ms, call.manner.speed)

    async def stands(self) -> bool:
        return bool(await database_sync_to_async(self._unchanged.exists)())

    async def handling(self, text: str) -> Handling:
        self._reading = await asyncio.to_thread(reading.Call, replace(self._reading.moment, text=text))
        intent = self._reading.intent
        # A vendor cannot be made to forget a topic in its brief, nor to change its pace in mid-call.
        if intent in (Intent.EMERGENCY, Intent.REFUSAL) or self._call.manner.pace != self._pace:
            return Handling.TAKE_OVER
        if self._call.in_danger or self._call.acts_on(text) or not await self.stands():
            return Handling.TAKE_OVER
        if await self._call.has_own_words():
            return Handling.OURS
        return Handling.OURS if intent is not Intent.FAREWELL and scripted_reply(self._reading) else Handling.VENDOR

    async def guide(self, vendor: Updatable) -> None:
        await vendors.guide(self._call.guidance, vendor, self.opening)

    async def may_say(self, sentence: str) -> bool:
        return await asyncio.to_thread(may_say, self._reading, sentence)
