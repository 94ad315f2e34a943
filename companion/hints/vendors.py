"""Keeps a speech-to-speech vendor's instructions in step with the newest hint, in a task beside the audio."""

import asyncio

from channels.db import database_sync_to_async

from companion.hints.guidance import Guidance
from companion.hints.models import Fate
from companion.voice.relay.rules import Updatable, Update
from providers.realtime.port import Opening

POLL_SECONDS = 0.1
_FATES = {Update.TAKEN: Fate.APPLIED, Update.FAILED: Fate.FAILED, Update.UNSUPPORTED: Fate.UNSUPPORTED}


async def guide(guidance: Guidance, vendor: Updatable, opening: Opening) -> None:
    """Runs until cancelled. One update is under way at a time, so a hint that goes stale behind it is never sent."""
    is_hinted = False
    while guidance.switched_on:
        hint = guidance.current
        is_fresh = hint is not None and hint.seconds_left > 0
        if hint and is_fresh and hint.is_waiting:
            update = await vendor.update(f"{opening.instructions}\n\n{hint.cue.text(opening.language)}")
            is_hinted = update is not Update.UNSUPPORTED
            await database_sync_to_async(hint.settle)(_FATES[update], vendor.id)
        elif is_hinted and not is_fresh:
            is_hinted = False
            await vendor.update(opening.instructions)
        else:
            await asyncio.sleep(POLL_SECONDS)
