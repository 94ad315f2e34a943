"""Five days of one invented elder, lived through the real services. The whole crowd is copied from her rows."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import cycle, islice
from uuid import UUID, uuid4

import numpy as np
from asgiref.sync import async_to_sync
from django.db import transaction

from benchmarks.size.home import NEWCOMER
from companion.brief.types import Persona
from companion.calling.calls import Call
from companion.safety import alerts
from companion.safety.detection.detector import Finding
from companion.voice.partner import Utterance
from config.demo import household
from core import clock, consents
from core.access import COMPANION, Purpose, Scope, access_elder
from core.models import Consent, Elder, Organisation, Speaker, Turn, User, Visit
from core.notifications import contacts
from core.notifications.models import Notice
from core.people import accounts, elders, tokens
from core.sources import recordings
from core.work import jobs
from devices.models import Device
from memory.graph import upkeep
from opsconfig.releases import persona_for
from providers.sound import opus
from stories import reading, review

DAYS = 5
LINES_A_CALL = 12
"""Hers. Each has a reply, which makes 120 turns in all."""
FACTS = (
    ("我女儿小芳每个星期六都来看我。", "我最爱吃她带的桂花糕。"),
    ("我孙女晓文在杭州念大学。", "我邻居老陈送来一篮橘子。"),
    ("我平常晚上喜欢出去散步。", "我走路的时候膝盖疼。"),
    ("我老家在宁波。", "我每天晚上都听越剧。"),
    ("我明天要去社区量血压。", "我还在阳台上养了三盆茉莉。"),
)
SMALL_TALK = (
    "吃过啦，今天吃得早。",
    "今天外面太阳很好，楼下可热闹了。",
    "嗯，是啊。",
    "也没什么事，就是想说说话。",
    "你说得对。",
    "外面风有点大，窗户响个不停。",
    "让我想一想啊。",
)


def live() -> Elder:
    daughter = User.objects.create_user("daughter@example.org", name="小芳")
    accounts.create_organisation(daughter, name="我们家", kind=Organisation.Kind.HOUSEHOLD)
    life = household.read("demo")
    with clock.at(clock.now() - timedelta(days=DAYS)):
        scope = elders.enrol(daughter.memberships.get(), **life["elder"])
        for kind in household.AGREED:
            consents.grant(scope, kind, basis=Consent.Basis.OWN)
        _equip(access_elder(daughter, scope.elder.pk, Purpose.MANAGE))
    elder, chat = scope.elder, cycle(SMALL_TALK)
    for day, facts in enumerate(FACTS):
        lines = [*facts, *(life["stories"][day]["lines"] if day % 3 == 0 else ())]
        with clock.at(clock.now() - timedelta(days=DAYS - 1 - day, hours=2)):
            async_to_sync(_call)(elder.pk, persona_for(elder), [*islice(chat, LINES_A_CALL - len(lines)), *lines])
            jobs.drain(elder)
            Visit.objects.create(elder=elder, user=daughter, route="conversations", hour=clock.now())
    _keep_voice(access_elder(COMPANION, elder.pk, Purpose.EXTRACT))
    scope = access_elder(daughter, elder.pk, Purpose.EDIT)
    for thread in reading.standing(scope)[:1]:
        review.confirm(scope, thread.pk, version=thread.version)
    jobs.enqueue(upkeep.SNAPSHOT, elder)
    jobs.drain(elder)
    Elder.objects.filter(pk=elder.pk).update(handle=NEWCOMER)
    return elder


def _equip(scope: Scope) -> None:
    """A device, a contact, and an alert that was answered."""
    now, words = clock.now(), "我在厨房滑倒了，起不来。"
    Device.objects.create(
        elder=scope.elder, token_digest=tokens.digest(tokens.new_token()), paired_at=now, last_seen_at=now
    )
    contacts.add(scope, name="小芳", relation="daughter")
    alerts.raise_alert(scope, Finding("fall", True, "stuck", 0, len(words)), alerts.Origin(uuid4(), words))
    Notice.objects.update(acknowledged_at=now, acknowledged_by="小芳")


async def _call(elder_id: UUID, persona: Persona, lines: Sequence[str]) -> None:
    call = await Call.open(elder_id, persona)
    for line in lines:
        await call.hear(Utterance(line, typed=True))
        await call.said("".join([sentence async for sentence in call.reply()]))
    await call.close()


@transaction.atomic
def _keep_voice(scope: Scope) -> None:
    sound = opus.to_ogg((0.3 * np.sin(np.arange(16_000) / 9)).astype(np.float32))
    for turn in Turn.objects.filter(speaker=Speaker.ELDER).order_by("said_at")[::2]:
        recordings.keep(scope, turn, sound, 1000)
