"""Hints in the cascade and in a relayed call."""

import asyncio
from datetime import timedelta

import pytest
from asgiref.sync import async_to_sync
from channels.db import database_sync_to_async

from companion.calling.calls import Call
from companion.calling.relaying import engine_for
from companion.hints import ledger
from companion.hints.cues import Cue
from companion.hints.models import Fate, Hint, Trigger
from companion.voice.line import Caption, Ending, State
from companion.voice.partner import Utterance
from companion.voice.setup import Setup
from core import clock, consents
from core.models import Consent, Turn
from tests.hints.conftest import CHANGED, DECLINED, FINISHED, STORY, guided
from tests.realtime import scripted
from tests.realtime.conftest import only
from tests.support.factories import UserFactory

ON_FINISHING, ON_CHANGING = (Cue(cue).text("zh-Hans") for cue in (Trigger.FINISHED_STORY, Trigger.TOPIC_CHANGE))


def hints_sent(model):
    prompts = [request.body["messages"][0]["content"] for request in model.requests if request.route == "chat"]
    return [prompt[prompt.index("刚才：") :] if "刚才：" in prompt else "" for prompt in prompts]


def record():
    return list(Hint.objects.order_by("revision").values_list("revision", "based_on_turn", "trigger", "fate"))


def test_a_hint_is_in_the_prompt_for_one_reply(switched_on, ring, model, client):
    line = ring()
    for text in *STORY, FINISHED, CHANGED, "她对象是个老师。":
        line.say(text)
    assert hints_sent(model) == ["", "", ON_FINISHING, ON_CHANGING, ""]
    first, second = (Turn.objects.get(text=text).sequence for text in (FINISHED, CHANGED))
    assert record() == [(1, first, "finished_story", "applied"), (2, second, "topic_change", "applied")]
    client.force_login(UserFactory(is_staff=True, is_superuser=True))
    for path in "", f"{Hint.objects.first().pk}/change/":
        page = client.get(f"/admin/hints/hint/{path}", headers={"Accept-Language": "en"}).text
        assert "Acknowledged" in page and "孙女" not in page


def test_a_reply_prepared_ahead_has_the_hint_of_its_own_turn_and_not_the_last(switched_on, ring, model):
    line = ring()
    for text in *STORY, DECLINED:
        line.say(text)

    async def ahead():
        reply = "".join([sentence async for sentence in (await line.call.draft(Utterance(CHANGED))).sentences])
        await line.call.hear(Utterance(CHANGED))
        await line.call.said(reply)

    async_to_sync(ahead)()
    assert hints_sent(model)[-1] == ON_CHANGING and [row[3] for row in record()] == ["overtaken", "applied"]


@pytest.mark.parametrize(("seconds", "fate"), [(5, Fate.APPLIED), (91, Fate.EXPIRED)])
def test_a_refusals_hint_is_for_the_reply_after_ours_unless_it_has_expired(switched_on, ring, model, seconds, fate):
    line = ring()
    line.say(DECLINED)
    with clock.at(clock.now() + timedelta(seconds=seconds)):
        line.say("我早上吃了两个包子。")
        line.say("是白菜馅的。")
    assert hints_sent(model) == [Cue(Trigger.REFUSAL, "麻将").text("zh-Hans") * (fate == Fate.APPLIED), ""]
    assert Hint.objects.get().fate == fate


def test_it_is_off_unless_the_bundle_says_so(ring, model):
    line = ring()
    for text in *STORY, FINISHED:
        line.say(text)
    assert not any(hints_sent(model)) and not record()


def test_when_nothing_is_kept_hints_work_and_leave_no_record(switched_on, ring, model, managing):
    consents.withdraw(managing, Consent.Kind.CONVERSATIONS)
    line = ring()
    for text in *STORY, FINISHED:
        line.say(text)
    assert hints_sent(model)[-1] == ON_FINISHING and not record()


def test_the_built_in_listener_is_recorded_as_taking_none_and_a_hint_left_behind_expires(switched_on, ring):
    line = ring()
    for text in *STORY, FINISHED:
        line.say(text)
    async_to_sync(line.call.hear)(Utterance(CHANGED))
    with clock.at(clock.now() + ledger.LIFE):
        ledger.expire()
    assert [row[3] for row in record()] == ["unsupported", "expired"]


class Relayed:
    async def __call__(self, elder, vendor, script):
        persona = await database_sync_to_async(guided)(elder)
        self.call, self.line = await Call.open(elder.pk, persona), scripted.Line()
        setup = Setup("zh-Hans", 500, scripted.Models, lambda: None)
        relay = self.relay = await engine_for(self.call, persona, self.line, setup)
        running = asyncio.create_task(relay.run())
        self.peer = await asyncio.to_thread(vendor.peer)
        try:
            for text in STORY:
                await self.says(text)
            await script(self)
            assert len(vendor.peers) == 1 and not self.peer.closed
        finally:
            relay.hang_up(Ending.DROPPED)
            await running

    async def says(self, text):
        before = len(self.line.events)
        await scripted.ScriptedCall.play(self, scripted.sound(scripted.FIRST), scripted.silence())
        self.peer.hears(text)
        self.peer.answers("嗯。", 0.1)
        await scripted.until(lambda: Caption(text, False) in self.line.events[before:])
        await scripted.until(lambda: self.line.events[-1] is State.LISTENING)

    async def settled(self):
        await scripted.until(lambda: not self.call.guidance.current.is_waiting)


@only("openai", "doubao")
def test_a_vendor_is_updated_in_its_session_and_the_hint_is_taken_out_after_her_next_turn(mother, vendor):
    async def script(call):
        await call.says(FINISHED)
        await call.settled()
        await call.says("嗯。")
        await scripted.until(lambda: len(call.peer.updates) == 2)
        assert call.peer.updates == [f"{call.peer.instructions}\n\n{ON_FINISHING}", call.peer.instructions]

    async_to_sync(Relayed())(mother, vendor, script)
    hint = Hint.objects.get()
    assert hint.fate == Fate.APPLIED and hint.taker.startswith(vendor.provider)


@pytest.mark.parametrize(
    ("vendor", "fate"), [("qwen", "unsupported"), ("doubao3", "unsupported"), ("openai", "failed")], indirect=["vendor"]
)
def test_a_vendor_that_takes_no_update_is_recorded_and_keeps_the_call(mother, vendor, fate):
    async def script(call):
        call.peer.on_update = "refuse"
        await call.says(FINISHED)
        await call.settled()
        await call.says("嗯。")

    async_to_sync(Relayed())(mother, vendor, script)
    assert Hint.objects.get().fate == fate


@only("doubao")
def test_the_call_goes_on_while_an_update_is_owed_and_a_hint_that_goes_stale_behind_it_is_never_sent(mother, vendor):
    async def script(call):
        call.peer.on_update = "ignore"
        await call.says(FINISHED)
        await scripted.until(lambda: call.peer.updates)
        await call.says(CHANGED)
        await call.says("她对象是个老师。")
        call.peer.emit(251)
        await scripted.until(lambda: len(call.peer.updates) == 2)
        assert call.peer.updates[1] == call.peer.instructions

    async_to_sync(Relayed())(mother, vendor, script)
    assert [row[3] for row in record()] == ["overtaken", "overtaken"]
