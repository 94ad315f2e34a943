"""Pacing and position, for pages that report late, wrongly or never."""

import asyncio
import json

import numpy as np
import pytest

from companion.voice.line import Position
from devices.browser import playback, wire
from devices.browser.edge import BrowserEdge
from providers.ports import Speech

RATE = 16_000


def lasting(seconds):
    return Speech(np.zeros(int(seconds * RATE), np.float32), RATE)


def seconds_in(frames):
    return sum(len(frame) for frame in frames if isinstance(frame, bytes)) / 2 / RATE


async def test_audio_runs_only_so_far_ahead_of_what_has_played():
    frames = []
    reply = BrowserEdge(frames.append).speak()
    await reply.add("一二三四五六七八九十", lasting(100))
    adding = asyncio.create_task(reply.add("后来呢？", lasting(1)))
    await asyncio.sleep(0)
    assert seconds_in(frames) == pytest.approx(playback.AHEAD_SECONDS, abs=0.5)
    reply.report(wire.Playing(type="playing", id=1, ms=2000))
    assert seconds_in(frames) == pytest.approx(playback.AHEAD_SECONDS + 2, abs=0.5)
    reply.stop()
    await adding
    assert json.loads(frames[-1])["type"] == "cut"
    assert reply.position().share == pytest.approx(0.02, abs=0.003)


async def test_the_pages_own_voice_is_given_a_number_to_ring_digit_by_digit():
    frames = []
    await BrowserEdge(frames.append).speak().add("请打120。", None)
    assert json.loads(frames[0]).items() >= {"text": "请打120。", "spoken": "请打幺二零。"}.items()


async def test_a_reply_that_is_never_reported_is_sent_by_the_clock_and_given_up(monkeypatch):
    monkeypatch.setattr(playback, "AHEAD_SECONDS", playback.CHUNK_SECONDS + 0.01)
    monkeypatch.setattr(playback, "GRACE_SECONDS", 0)
    frames = []
    reply = BrowserEdge(frames.append).speak()
    await reply.add("是吗。", lasting(0.3))
    await reply.finish()
    assert seconds_in(frames) == 0.3
    assert json.loads(frames[-1]) == {"type": "cut", "id": 1, "text": ""}
    assert reply.position() == Position(0, 0)


async def test_reports_cannot_claim_another_reply_more_than_was_sent_or_go_back():
    frames = []
    edge = BrowserEdge(frames.append)
    await edge.speak().add("是吗。", None)
    reply = edge.speak()
    for text in ("真好。", "后来呢？"):
        await reply.add(text, lasting(1))
    for stray in (1, 4, -1):
        reply.report(wire.Played(type="played", id=stray))
    assert reply.position() == Position(0, 0)
    reply.report(wire.Playing(type="playing", id=3, ms=1e9))
    reply.report(wire.Playing(type="playing", id=2, ms=0))
    assert reply.position() == Position(1, 1)
    reply.report(wire.Played(type="played", id=3))
    await reply.finish()
    reply.stop()
    assert json.loads(frames[-1]) == {"type": "finished"}
    assert reply.position() == Position(2, 0)
