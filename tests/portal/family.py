"""An invented family some weeks in, with one of everything that the portal shows."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

from django.urls import reverse

from companion.models import ExtractionRun, SummarySentence
from core import clock
from core.access import Purpose, access_elder
from core.models import Access, Conversation, Elder, Role, Speaker, User
from core.people import invitations, tokens
from core.sources import conversations
from devices.models import Device
from memory import review as memory_review
from memory.models import Memory
from stories import reading, review
from stories.models import StoryThread
from tests.support import furnishings
from tests.support.factories import ElderFactory, caregiver, companion_scope, remembered, talk, told, whole

LATHE = (
    "我十九岁进的机械厂，分在修理车间。",
    "那时候厂里有一台老车床，三天两头出毛病，别人都不愿意碰。",
    "我师傅姓周，话不多，教我拿一把螺丝刀顶在床头箱上，贴着耳朵听。",
    "有一年冬天赶任务，半夜车床又停了，我打着手电筒拆开一看，是齿轮崩了一个牙。",
    "我们两个人一直修到天亮，手都冻僵了。",
    "机器转起来的时候，师傅把他的烤红薯掰了一半给我。",
)


@dataclass
class Family:
    elder: Elder
    daughter: User
    brother: Access
    conversation: Conversation
    memory: Memory
    thread: StoryThread
    device: Device

    @cached_property
    def furnished(self):
        """Something on every feature's pages. It takes a while, so only the tests that ask get it."""
        with days_ago(1):
            return furnishings.furnish(self.elder, self.daughter)

    def pages(self):
        """Every page that the daughter can open, by route."""
        plain = "overview stories memories conversations more consents devices people invite_relative settings"
        plain += " call_settings history data erase_recordings erase_words erase_elder"
        arguments = {route: [] for route in plain.split()}
        arguments |= {route: [self.thread.pk] for route in ("story", "revise_story")}
        arguments |= {route: [self.memory.pk] for route in ("correct_memory", "delete_memory")}
        arguments |= {route: [self.conversation.pk] for route in ("conversation", "delete_conversation")}
        arguments |= {route: [self.device.pk] for route in ("device", "revoke_device")}
        arguments |= {"remove_person": [self.brother.pk]}
        arguments |= {route: [self.furnished[n] for n in names] for route, (_, *names) in furnishings.PAGES.items()}
        return {
            **{route: reverse(route) for route in ("home", "account", "password_change", "new_organisation")},
            "enrol": reverse("enrol", args=[self.elder.organisation_id]),
            **{route: url(route, self.elder, *ids) for route, ids in arguments.items()},
        }


def url(route, elder, *ids):
    return reverse(route, args=[elder.pk, *ids])


def scope_of(user, elder):
    return access_elder(user, elder.pk, Purpose.VIEW)


def paired(elder, name="客厅的平板"):
    digest = tokens.digest(tokens.new_token())
    return Device.objects.create(elder=elder, name=name, token_digest=digest, last_seen_at=clock.now())


def worked_through(conversation, *summary_turns):
    place = {"conversation": conversation, "generation": conversation.generation}
    ExtractionRun.objects.create(**place, format_version=1, engine="test")
    for position, turn in enumerate(summary_turns):
        row = SummarySentence.objects.create(elder=conversation.elder, **place, position=position, text=turn.text)
        row.spans.add(whole(conversation.elder, turn))


def days_ago(days):
    return clock.at(clock.now() - timedelta(days=days))


def settled_family():
    family = plain_family()
    assert family.furnished
    return family


def plain_family():
    elder = ElderFactory(address="林奶奶", birth_year=1943, consents=["conversations", "family", "health"])
    daughter = caregiver(elder)
    brother = Access.objects.get(membership__user=caregiver(elder, Role.READER, False, name="建国"))
    scope = scope_of(daughter, elder)
    invitations.invite_to_elder(scope, role=Role.READER)
    with days_ago(12):
        festival = told(
            elder,
            "外婆家的年糕",
            "小时候过年，外婆天不亮就起来蒸年糕。",
            "我们几个小的围着灶台不肯走。",
            topic="childhood",
        )
        review.confirm(scope, festival.pk, version=festival.version)
        remembered(elder, "我明天要去社区量血压。", "plan", valid_until=clock.now() + timedelta(days=2))
    with days_ago(5):
        remembered(elder, "小芳每个星期六都来看我。", "family", about="other", subject="小芳")
        opera = remembered(elder, "我最爱听粤剧。", "preference")
        memory_review.correct(scope, opera.pk, "最爱听越剧。")
        remembered(elder, "这几天晚上都睡不太好。", "sleep")
        remembered(elder, "我早上都喝豆浆，不喝牛奶。", status="review", doubt="misheard")
    with days_ago(2):
        thread = told(elder, "修车床的那个冬夜", *LATHE, topic="work")
        wordings = [review.Wording(row.text, row.pk) for row in reading.sentences(scope, thread.latest_id)]
        wordings.append(review.Wording("那把螺丝刀，妈妈到现在还收在抽屉里。"))
        thread = review.revise(scope, thread.pk, version=thread.version, title=thread.title, sentences=wordings)
    for earlier in conversations.talks(scope):
        worked_through(earlier, earlier.turns.first())
    conversation, memory = _evening_call(elder)
    return Family(elder, daughter, brother, conversation, memory, thread, paired(elder))


def _evening_call(elder):
    conversation = talk(
        elder,
        "吃过啦。我平常晚上喜欢出去散步，今天下雨就没去。",
        (Speaker.COMPANION, "下雨天路滑，在家歇歇也好。平常都往哪儿走呀？"),
        "就沿着河边走，走到桥头再折回来，那边有棵老桂花树。",
        (Speaker.COMPANION, "桂花开的时候，一路上应该很香。"),
        "香得很，老远就闻到了。",
    )
    conversation.turns.filter(sequence=5).update(doubtful=True)
    first = conversation.turns.first()
    memory = Memory.objects.create(
        elder=elder, content="平常晚上喜欢出去散步", type="general", category="habit", said_at=first.said_at
    )
    memory.spans.add(conversations.cite(companion_scope(elder), first, 4, 15))
    worked_through(conversation, conversation.turns.get(sequence=3))
    return conversation, memory
