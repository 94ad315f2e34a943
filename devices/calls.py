"""Runs a call for a paired device, whatever its wire format."""

import asyncio
import logging
import os
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Protocol
from uuid import UUID

from channels.db import database_sync_to_async
from django.db import DatabaseError

from companion.brief.types import Persona
from companion.calling.relaying import engine_for
from companion.outages.call import SteadyCall
from companion.voice.engine import Setup
from companion.voice.line import Controls, Ending, Line
from companion.voice.partner import CallEnded
from core.access import COMPANION, Purpose, Scope, access_elder
from core.errors import Forbidden, NotFound
from core.models import Elder
from core.usage import meter
from core.work import tracing
from devices import identity, live, sharing
from devices.models import Device
from opsconfig.releases import persona_for
from providers import registry

logger = logging.getLogger(__name__)

PREPARE = os.environ.get("WEILU_PREPARE") != "0"
RECHECK_SECONDS = 2
MOST_CALLS_A_DEVICE = 3
"""One that is live, and earlier ones whose last words are still being recognised."""

_calls: defaultdict[UUID, list["Edge"]] = defaultdict(list)


class Edge(Line, Protocol):
    def standing(self, scope: Scope) -> None:
        """Her consents, before the call begins and within a few seconds of any change."""

    def begin(self, engine: Controls) -> None:
        """From here on, input goes to this engine."""

    def hang_up(self, ending: Ending) -> None:
        """May come before `begin`."""


async def conduct(device_id: UUID, elder: Elder, edge: Edge) -> Ending:
    """Returns once her last words are kept. Never cancel it."""
    tracing.note(device=device_id, conversation=None)
    calls = _calls[device_id]
    if len(calls) >= MOST_CALLS_A_DEVICE:
        return Ending.OVERLOADED
    for earlier in calls:
        earlier.hang_up(Ending.REPLACED)
    calls.append(edge)
    try:
        with live.ended_by(device_id, partial(edge.hang_up, Ending.REVOKED)):
            ending = await _run(device_id, elder, edge)
    except CallEnded:
        ending = Ending.REVOKED
    except Exception:
        logger.exception("A call failed")
        ending = Ending.FAILED
    finally:
        calls.remove(edge)
        if not calls:
            del _calls[device_id]
    meter.count(meter.Metric.CALL_ENDINGS, ending.value)
    logger.info("A call ended: %s", ending.value)
    return ending


async def _run(device_id: UUID, elder: Elder, edge: Edge) -> Ending:
    still_bound = partial(identity.is_bound, device_id, elder.pk)
    edge.standing(await database_sync_to_async(_scope)(elder.pk, still_bound))
    await database_sync_to_async(sharing.extend_loan)(device_id, elder.pk, in_call=True)
    await database_sync_to_async(_answer)(device_id)
    persona = await database_sync_to_async(_persona)(device_id, elder)
    if persona.bundle:
        await asyncio.to_thread(registry.warm_chosen, persona.providers)
    call = await SteadyCall.open(elder.pk, persona, device_id=device_id, still_bound=still_bound)
    last_resort = partial(registry.last_resort_synthesiser, elder.language)
    prepare = PREPARE and persona.switches.prepare_replies
    setup = Setup(elder.language, persona.end_of_turn_ms, registry.voice_detector, last_resort, prepare=prepare)
    engine = await engine_for(call, persona, edge, setup)
    edge.begin(engine)
    watching = asyncio.create_task(_watch(device_id, elder.pk, still_bound, edge))
    try:
        return await engine.run()
    finally:
        watching.cancel()
        await asyncio.wait([watching])
        await database_sync_to_async(sharing.extend_loan)(device_id, elder.pk, in_call=len(_calls[device_id]) > 1)


def _answer(device_id: UUID) -> None:
    Device.objects.filter(pk=device_id).exclude(answered_by=live.PROCESS).update(answered_by=live.PROCESS)


def _is_answered_elsewhere(device_id: UUID) -> bool:
    return Device.objects.filter(pk=device_id).exclude(answered_by=live.PROCESS).exists()


def _persona(device_id: UUID, elder: Elder) -> Persona:
    """Resolved once, so that a call keeps the release that it began with."""
    return persona_for(elder, Device.objects.filter(pk=device_id).first())


async def _watch(device_id: UUID, elder_id: UUID, still_bound: Callable[[], bool], edge: Edge) -> None:
    """Asks the database, since revoking may happen in any process. The call itself checks before every write."""
    seen = None
    while True:
        await asyncio.sleep(RECHECK_SECONDS)
        try:
            if (signs := await database_sync_to_async(_signs)(device_id, elder_id)) != seen:
                edge.standing(await database_sync_to_async(_scope)(elder_id, still_bound))
                if await database_sync_to_async(_is_answered_elsewhere)(device_id):
                    edge.hang_up(Ending.REPLACED)
                seen = signs
        except CallEnded:
            edge.hang_up(Ending.REVOKED)
            return
        except DatabaseError:
            logger.exception("A call's standing could not be checked")


def _signs(device_id: UUID, elder_id: UUID) -> set[tuple[object, ...]]:
    """One query, whose answer changes with the binding, a later call, a consent or a setting that an edge shows."""
    fields = (f"elder__{field}" for field in ("epoch", "presence", "consents", "script", "dialect", "hold_to_talk"))
    return set(Device.objects.filter(pk=device_id, elder_id=elder_id).values_list("answered_by", *fields))


def _scope(elder_id: UUID, still_bound: Callable[[], bool]) -> Scope:
    if not still_bound():
        raise CallEnded
    try:
        return access_elder(COMPANION, elder_id, Purpose.CONVERSE)
    except (NotFound, Forbidden):
        raise CallEnded from None
