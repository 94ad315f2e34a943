import asyncio

from channels.db import database_sync_to_async

from core.access import Purpose, access_elder
from devices import live, pairing
from tests.portal.family import paired
from tests.support.factories import ElderFactory, caregiver


def test_revoking_reaches_a_call_in_this_process_without_waiting_for_its_poll(transactional_db):
    elder = ElderFactory()
    scope, revoked, other = access_elder(caregiver(elder), elder.pk, Purpose.MANAGE), paired(elder), paired(elder)

    async def calls_ended():
        ended = []
        with (
            live.ended_by(revoked.pk, lambda: ended.append(revoked)),
            live.ended_by(other.pk, lambda: ended.append(other)),
        ):
            await database_sync_to_async(pairing.revoke)(scope, revoked.pk)
        return ended

    assert asyncio.run(calls_ended()) == [revoked]
