import asyncio

import pytest

from companion.voice.line import Ending
from tests.voice.fakes import ScriptedCall


@pytest.fixture
async def start():
    """Starts scripted calls. Each must close its conversation and leave no task or reply running."""
    calls = []
    before = asyncio.all_tasks()

    def started(**setup):
        calls.append(ScriptedCall(**setup))
        return calls[-1]

    yield started
    for call in calls:
        call.partner.ears.may_finish.set()
        await call.hang_up(Ending.STOPPED)
        assert call.partner.closed
        assert call.partner.open_replies == 0
    assert asyncio.all_tasks() - before <= {asyncio.current_task()}


@pytest.fixture
async def call(start):
    return start()
