"""What reaches a daughter who has not opened the portal, and what she sees first when she does."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.test import Client

from companion.care import letters, silence
from core import clock, consents
from core.access import Purpose, access_elder
from core.models import Role
from core.notifications.models import Notice
from core.people import elders
from core.sources import retraction
from core.work import jobs
from tests.portal.family import paired, url
from tests.support.factories import ElderFactory, caregiver, remembered, talk, told

SATURDAY = datetime(2026, 3, 7, 9, 30, tzinfo=ZoneInfo("Asia/Shanghai"))


@pytest.fixture
def mother(db):
    return ElderFactory()


def on(days, hours=0):
    return clock.at(SATURDAY + timedelta(days=days, hours=hours))


def post_letters(elder):
    letters.queue_due()
    jobs.drain(elder)


def test_the_weekly_letter(mother, managing, settings, mailoutbox):
    settings.EMAIL_CONFIGURED = True
    caregiver(mother, Role.STAFF)
    caregiver(mother, Role.READER, wants_weekly_letter=False)
    son = caregiver(mother, Role.READER, language="en")
    with on(-2):
        told(mother, "修车床 <b>&", "我修过车床。")
        remembered(mother, "我喜欢听越剧。", "preference")
        remembered(mother, "这几天睡不好。", "sleep")
        secret = remembered(mother, "我存了一笔私房钱。").spans.get()
    with on(0, -2):
        post_letters(mother)
    assert not mailoutbox
    with on(0):
        letters.queue_due()
        retraction.seal(managing, [retraction.Passage(secret.turn, secret.start, secret.end)])
        jobs.drain(mother)
    with on(1):
        post_letters(mother)
    by_reader = {letter.to[0]: letter.body for letter in mailoutbox}
    assert len(mailoutbox) == 2 and by_reader.keys() == {managing.user.email, son.email}
    assert "Ask to hear more about “修车床 <b>&”." in by_reader[son.email]
    for body in by_reader.values():
        assert "越剧" in body and "私房钱" not in body and "睡不好" not in body


@pytest.mark.parametrize("reason", ["away", "deceased", "family", "conversations"])
def test_no_letter_and_no_notice_of_silence(mother, managing, settings, mailoutbox, reason):
    settings.EMAIL_CONFIGURED = True
    with on(-6):
        talk(mother, "今天天气不错。")
        (elders.set_presence if reason in ("away", "deceased") else consents.withdraw)(managing, reason)
    with on(0):
        post_letters(mother)
        silence.tell_contacts()
    assert not mailoutbox and not Notice.objects.exists()


def test_a_silence_is_told_once_by_day_and_starts_again_when_she_comes_home(mother, managing):
    def notices_on(days, hours=0):
        with on(days, hours):
            silence.tell_contacts()
        return Notice.objects.count()

    assert notices_on(0) == 0
    with on(0, -7):
        talk(mother, "睡不着。")
    assert [notices_on(2), notices_on(3, -6), notices_on(3), notices_on(4)] == [0, 0, 1, 1]
    with on(5):
        elders.set_presence(managing, "away")
    with on(20):
        elders.set_presence(managing, "home")
    assert [notices_on(21), notices_on(24)] == [1, 2]


def test_home_answers_at_a_glance(mother, daughter):
    client = Client(headers={"accept-language": "en"})
    client.force_login(daughter)
    with clock.at(clock.now() - timedelta(days=4)):
        told(mother, "修车床", "我修过车床。")
        paired(mother)
    for words in ("Silent for 4 days", "Device last seen", "Told this week: 修车床", "No one would be told"):
        assert words in client.get("/").text
    talk(mother, "我来了。")
    paired(mother)
    for words in ("Talked today", "Device online"):
        assert words in client.get("/").text


def test_a_memorial_is_read_only_and_still_sealed(client, mother, managing):
    thread, secret = told(mother, "修车床", "我修过车床。"), remembered(mother, "我存了一笔私房钱。").spans.get()
    retraction.seal(managing, [retraction.Passage(secret.turn, secret.start, secret.end)])
    paired(mother)
    editor = caregiver(mother, Role.EDITOR)
    client.force_login(editor)
    assert client.post(url("memorial", mother), {"presence": "deceased"}).status_code == 403
    client.force_login(managing.user)
    client.post(url("memorial", mother), {"presence": "deceased"})
    assert not mother.devices.exists()
    assert "我修过车床" in client.get(url("story", mother, thread.pk)).text
    assert "私房钱" not in client.get(url("conversation", mother, secret.turn.conversation_id)).text
    for page in (url("revise_story", mother, thread.pk), url("add_reminder", mother), url("presence", mother)):
        assert client.post(page).status_code == 403
    client.post(url("memorial", mother), {"presence": "home"})
    assert access_elder(editor, mother.pk, Purpose.EDIT).may_edit
