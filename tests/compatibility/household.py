"""The invented people of a stored release, with rows in every app."""

from datetime import timedelta
from urllib.parse import urlsplit

from asgiref.sync import async_to_sync
from django.db.models import F
from django.test import Client

from companion.calling.calls import Call
from companion.voice.partner import Utterance
from core.access import Purpose, access_elder
from core.models import Conversation
from core.people import api_tokens, tokens
from core.work import jobs
from devices.models import Device
from memory.models import Memory
from opsconfig.releases import persona_for
from stories import review
from stories.listening import links
from stories.models import StoryThread
from stories.prose.revisions import stored_sentences
from tests.compatibility.padding import pad
from tests.listening.test_links import give_voice
from tests.portal.family import settled_family, url
from tests.support.factories import told

SEALED = "我在床底下藏了一个红木匣子。"
CALLS = (
    ("我年轻的时候在码头开吊车。", "有一年夏天台风来了，钢丝绳断了。", "我和班长冒雨爬上去接好了，后来厂里发了奖状。"),
    ("我每个星期三都去老年大学学书法。", "我不想再提那年发大水的事了。"),
    (SEALED, "刚才这句话别告诉我女儿。"),
)


def settle():
    """Returns the family, and what its people hold outside Weilu."""
    family = settled_family()
    elder, daughter = family.elder, family.daughter
    for kind in ("audio", "public_links"):
        elder.consents.create(kind=kind, basis="own")
    scope = access_elder(daughter, elder.pk, Purpose.MANAGE)
    story = told(elder, "落水", "我八岁那年掉进了河里。", "是王德发把我拽上来的。")
    turns = [sentence.spans.get().turn for sentence in stored_sentences(story)]
    for turn in turns:
        give_voice(turn, 300)
    review.confirm(scope, story.pk, version=story.version)
    story.refresh_from_db()
    printed = links.for_print(scope, [story.latest])[story.pk]
    Device.objects.filter(pk=family.device.pk).update(token_digest=tokens.digest(cookie := tokens.new_token()))
    for lines in CALLS:
        async_to_sync(_call)(elder, persona_for(elder), family.device, lines)
    jobs.drain(elder)
    pad()
    _break_ties()
    held = {"email": daughter.email, "api_token": api_tokens.issue(daughter, "脚本")[1], "device_cookie": cookie}
    return family, held | {"printed_link": urlsplit(printed).path, "voice": url("voice", elder, turns[0].pk)}


def signed_in(user):
    client = Client(headers={"accept-language": "zh-hans"})
    client.force_login(user)
    return client


def _break_ties():
    """The family's clock stands still, which would leave it to chance what the first page of a list shows."""
    for model, field in ((Memory, "said_at"), (Conversation, "created_at"), (StoryThread, "last_discussed_at")):
        for place, key in enumerate(model.objects.values_list("pk", flat=True)):
            model.objects.filter(pk=key).update(**{field: F(field) - timedelta(milliseconds=place)})


async def _call(elder, persona, device, lines):
    call = await Call.open(elder.pk, persona, device_id=device.pk)
    for line in lines:
        await call.hear(Utterance(line))
        await call.said("".join([sentence async for sentence in call.reply()]))
    await call.close()
