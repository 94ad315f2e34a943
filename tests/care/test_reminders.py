from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.core.exceptions import ValidationError

from companion.care import days, reminders, requests
from companion.care.models import Reminder
from core import clock
from core.access import Purpose, access_elder
from core.custody import personal_data
from core.models import Role
from core.sources import retraction
from tests.support.factories import ElderFactory, caregiver

MONDAY = datetime(2026, 3, 2, 10, tzinfo=ZoneInfo("Asia/Shanghai"))


def on(day):
    return clock.at(MONDAY + timedelta(days=day))


@pytest.mark.parametrize(
    ("language", "said", "what", "day", "repeat"),
    [
        ("zh-Hans", "明天提醒我去取药。", "去取药", 3, "once"),
        ("zh-Hans", "你记得星期五提醒我给老李打电话啊", "给老李打电话", 6, "once"),
        ("zh-Hans", "后天下午三点要去社区量血压你到时候提醒我一下", "下午三点要去社区量血压", 4, "once"),
        ("zh-Hans", "我星期四要去理发。别忘了提醒我。", "我要去理发", 5, "once"),
        ("zh-Hans", "每个礼拜三提醒我浇花", "浇花", 4, "weekly"),
        ("zh-Hant", "麻煩妳三月十號提醒我繳電費，好嗎？", "繳電費", 10, "once"),
        ("zh-Hans", "农历二月初二是我孙子生日，到时候提醒我。", "我孙子生日", 20, "lunar"),
        ("en", "Could you remind me on Friday to ring my sister?", "ring my sister", 6, "once"),
        ("en", "Remind me tomorrow that the plumber is coming, please.", "the plumber is coming", 3, "once"),
        ("en", "Remind me on Friday about the parcel I mentioned", "the parcel I mentioned", 6, "once"),
        ("en", "Please remind me every Tuesday to put the bins out.", "put the bins out", 3, "weekly"),
    ],
)
def test_what_she_asks_for(language, said, what, day, repeat):
    assert requests.find(said, language, MONDAY) == requests.Request(what, date(2026, 3, day), repeat)


@pytest.mark.parametrize(
    ("language", "said"),
    [
        ("zh-Hans", "医生提醒我明天要空腹。"),
        ("zh-Hans", "女儿每天都打电话提醒我吃药"),
        ("zh-Hans", "你提醒我了，我还有衣服没收。"),
        ("zh-Hans", "谢谢你提醒我。"),
        ("zh-Hant", "以前都是老伴提醒我帶傘"),
        ("en", "You remind me of my sister."),
        ("en", "The roses remind me that spring is coming."),
        ("en", "Remind me, what were we saying?"),
        ("en", "Can you remind me about the book I mentioned?"),
        ("zh-Hant", "提醒我一下上次講的那家餐廳"),
    ],
)
def test_talk_of_reminding_is_no_request(language, said):
    assert requests.find(said, language, MONDAY) is None


def test_a_daughters_reminder_is_said_once_on_its_day(ring, chat, managing):
    with on(0):
        reminders.add(managing, text="下午（三点）有人来理发！", day=date(2026, 3, 3))
        assert "理发" not in chat("今天天气不错。")[0]
    with on(1):
        line = ring()
        replies = [line.say(words) for words in ("今天天气不错。", "出去走了走。", "挺暖和的。", "就在楼下。")]
        line.hang_up(extract=False)
        assert sum("小芳让我今天提醒您：下午 三点 有人来理发。" in reply for reply in replies) == 1
        assert "理发" not in "".join(chat("我又来了。", "没什么事。"))
    with on(2):
        assert [(each.heard, each.undelivered) for each in reminders.occasions(managing)] == [(True, False)]


def test_one_that_she_never_heard_is_undelivered_and_dropped(client, chat, managing):
    with on(0):
        reminders.add(managing, text="收被子", day=date(2026, 3, 2))
    with on(1):
        assert "被子" not in "".join(chat("你好。", "今天天气不错。"))
        client.force_login(managing.user)
        page = client.get(f"/elders/{managing.elder.pk}/", headers={"accept-language": "en"})
        assert "Not delivered" in page.text


def test_hers_is_taken_over_two_turns_and_is_kept_like_her_other_words(chat, managing):
    with on(0):
        replies = chat("提醒我给我妹妹打电话。", "后天吧。")
        assert "哪一天" in replies[0] and "3月4日" in replies[1] and "给您妹妹打电话" in replies[1]
        nurse = access_elder(caregiver(managing.elder, Role.STAFF), managing.elder.pk, Purpose.VIEW)
        assert (reminders.visible(managing).count(), reminders.visible(nurse).count()) == (1, 0)
    with on(2):
        assert "您让我今天提醒您：给您妹妹打电话。" in "".join(chat("早上好。", "今天天气不错。", "是啊。"))
    asking = managing.turns().order_by("said_at", "sequence").first()
    retraction.retract(managing, [retraction.Passage(asking, 0, len(asking.text))], erase=True)
    assert not Reminder.objects.exists()
    assert "妹妹打电话" not in str(personal_data.export(access_elder(managing.user, managing.elder.pk, Purpose.MANAGE)))


def test_it_promises_nothing_that_it_cannot_do(ring):
    with on(0):
        line = ring()
        for words in ("每天早上提醒我吃药。", "下午三点提醒我关火。"):
            assert "不会自己响" in line.say(words)
        assert "再说一遍" in line.say("明天提醒我去取药。", doubtful=True)
        line.say("明天提醒我去取药。")
        assert "不提醒了" in line.say("算了，不用提醒了。")
        assert "记不住" in ring(ElderFactory(consents=[])).say("明天提醒我去取药。")
    assert not Reminder.objects.exists()


def test_birthdays_follow_their_own_calendar(chat, managing):
    with on(0):
        lunar = reminders.add_birthday(managing, whose="", month=8, day=15, lunar=True)
        eve = reminders.add_birthday(managing, whose="建国", month=12, day=30, lunar=True)
        leap = reminders.add_birthday(managing, whose="小宝", month=2, day=29, lunar=False)
        with pytest.raises(ValidationError):
            reminders.add_birthday(managing, whose="小宝", month=2, day=30, lunar=False)
    until = date(2028, 3, 1)
    assert list(days.between(lunar, MONDAY.date(), until)) == [date(2026, 9, 25), date(2027, 9, 15)]
    assert list(days.between(eve, MONDAY.date(), until)) == [date(2027, 2, 5), date(2028, 1, 25)]
    assert list(days.between(leap, MONDAY.date(), until)) == [date(2027, 2, 28), date(2028, 2, 29)]
    with clock.at(MONDAY.replace(month=9, day=25)):
        assert "生日快乐" in "".join(chat("早上好。", "今天天气不错。", "是啊。"))
