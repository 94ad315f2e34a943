"""Draining, on the real socket code and call engine. check_layout.py does it with signals and a proxy."""

import asyncio
import json
from unittest.mock import Mock
from uuid import uuid4

import pytest
from asgiref.sync import sync_to_async
from django.db import connections

from companion.outages import call as outages
from config.embedded import stopping
from core.models import Speaker, Turn
from devices import calls, draining, sockets
from devices.browser.edge import BrowserEdge
from devices.models import Device
from tests.portal.family import paired
from tests.support.factories import ElderFactory


class Page:
    def __init__(self, device):
        self.inbox, self.outbox = asyncio.Queue(), asyncio.Queue()

        def conduct(edge):
            return calls.conduct(device.pk, device.elder, edge)

        self.serving = asyncio.create_task(sockets.serve(self.inbox.get, self.outbox.put, BrowserEdge, conduct))
        self.send(type="voice", available=True)

    def send(self, **message):
        self.inbox.put_nowait({"type": "websocket.receive", "text": json.dumps(message)})

    async def expect(self, kind):
        async with asyncio.timeout(120):
            while (message := json.loads((await self.outbox.get()).get("text", "{}"))).get("type") != kind:
                assert message.get("type") != "ended", message
        return message

    async def leave(self):
        self.inbox.put_nowait({"type": "websocket.disconnect"})
        await self.serving
        await sync_to_async(connections.close_all)()


@pytest.fixture
def device(transactional_db, monkeypatch):
    monkeypatch.setattr(draining, "_deadline", None)
    return paired(ElderFactory())


async def test_a_call_goes_on_until_near_the_limit_and_then_ends_in_a_pause(device, async_client):
    page = Page(device)
    await page.expect("ready")
    draining.begin(3600)
    drained = asyncio.create_task(draining.drained())
    health = await async_client.get("/healthz")
    assert (health.status_code, health.json()["draining"]) == (503, True)
    page.send(type="text", text="我小时候住在河边。")
    sentence = await page.expect("sentence")

    draining.begin(draining.PAUSE_SECONDS)
    await asyncio.sleep(3 * draining.LOOK_SECONDS)
    assert not drained.done()
    for number in range(sentence["id"], sentence["id"] + 5):
        page.send(type="played", id=number)
    assert (await page.expect("ended"))["reason"] == "restarting"
    await drained
    assert await Turn.objects.filter(speaker=Speaker.COMPANION, conversation__ended_at__isnull=False).aexists()
    await page.leave()


async def test_at_the_limit_what_she_has_said_is_kept(device):
    page = Page(device)
    await page.expect("ready")
    page.send(type="text", text="我小时候住在河边。")
    await asyncio.sleep(0)
    draining.begin(0)
    await draining.drained()
    assert (await page.expect("ended"))["reason"] == "restarting"
    assert (await Turn.objects.aget(speaker=Speaker.ELDER)).text == "我小时候住在河边。"
    await page.leave()


async def test_a_call_gives_way_to_one_that_another_process_took(device, monkeypatch):
    monkeypatch.setattr(calls, "RECHECK_SECONDS", 0.02)
    page = Page(device)
    await page.expect("ready")
    await Device.objects.aupdate(answered_by=uuid4())
    assert (await page.expect("ended"))["reason"] == "replaced"
    await page.leave()


async def test_a_process_that_holds_an_unstored_emergency_stays_until_it_is_stored(monkeypatch):
    monkeypatch.setattr(stopping, "NOTICE_SECONDS", 0)
    monkeypatch.setattr(outages, "_retrying", held := {"a cry"})
    stopper = asyncio.create_task(stopping.Stopper(server := Mock(connections={}), seconds=3600)._stop())
    await asyncio.sleep(2 * draining.LOOK_SECONDS)
    assert not server.stop.called
    held.clear()
    await stopper
    assert server.stop.called
