from datetime import timedelta
from uuid import uuid4

import pytest
from django.urls import reverse

from companion.calling import intake, subtitles
from companion.calling.subtitles import Subtitle
from companion.replies import prompting
from companion.replies.call import Call
from companion.replies.moment import Moment
from companion.safety import alerts, reading
from companion.safety.models import Alert, CrisisNumbers
from companion.voice.partner import CallEnded
from core import clock
from core.access import COMPANION, Purpose, access_elder
from core.custody import personal_data
from core.models import Consent, Conversation, Elder, Role, Turn, User
from core.notifications import contacts, keeper
from core.notifications.models import Delivery, Notice
from core.sources import conversations
from opsconfig.releases import persona_for
from tests.safety.conftest import ABUSE, FALL, deliver
from tests.support.factories import ElderFactory, caregiver
from tests.support.openai_server import OpenAIServer

UNCLEAR = "昨天我摔了一跤。"


def later(**delta):
    return clock.at(clock.now() + timedelta(**delta))


def test_she_hears_that_someone_was_told_only_after_delivery(ring, contact, managing):
    contact("Min")
    line = ring()
    reply = line.say(FALL + "不聊了，再见。")
    assert "120" in reply and "正在给您的联系人发消息" in reply and "Min" not in reply
    assert not line.heard.farewell and "Min" not in line.say("嗯。")
    deliver()
    assert "消息已经送到Min那里了" in line.say("我等着。")
    assert "Min" not in line.say("好的。")
    alerts.acknowledge(managing, Alert.objects.get().pk)
    assert "已经看到消息了" in line.say("还要多久？")


def test_with_no_consent_and_no_contact_only_the_alert_is_kept(ring):
    elder = ElderFactory(consents=[], region="TW", script="zh-Hant")
    CrisisNumbers.objects.create(region="TW", ambulance="112")
    reply = ring(elder).say("我胸口好痛，喘不過氣。")
    assert "112" in reply and "聯絡人" not in reply
    assert Alert.objects.get().kind == "medical" and not Conversation.objects.exists()


def test_secrecy_hides_her_words_and_not_the_alert(ring, contact, receiver, managing):
    contact("Min")
    assert "没法替您保密" in ring().say("我刚才摔倒了，起不来，你别告诉我女儿。")
    deliver()
    assert receiver.requests[0].json["type"] == "alert.fall"
    assert reading.visible(managing).count() == 1


def test_an_unclear_remark_gets_a_question_and_her_answer_decides(ring):
    line = ring()
    assert line.say(UNCLEAR).endswith("吗？") and not Alert.objects.exists()
    assert "那就好" in line.say("没有，没事。") and not Alert.objects.exists()
    line = ring()
    line.say(UNCLEAR)
    assert "120" in line.say("是啊。")
    assert UNCLEAR in Alert.objects.get().notice.quote


def test_a_model_can_add_an_alert_and_cannot_remove_one(ring):
    with OpenAIServer("[alert:scam]") as server, server.configured():
        line = ring()
        assert "诈骗" in line.say("那个事我答应人家了。") and line.call.outcome.alerts == ("scam",)
        server.script("没事的，不用管。")
        assert "120" in line.say(FALL)
    assert sorted(Alert.objects.values_list("kind", flat=True)) == ["fall", "scam"]


def test_repeats_are_grouped_within_a_call_and_with_memory_support_across_calls(ring, mother):
    line = ring()
    line.say(FALL), line.say(FALL), ring().say(FALL)
    assert sorted(Alert.objects.values_list("times", flat=True)) == [1, 2]
    Elder.objects.update(needs_memory_support=True)
    ring().say(FALL)
    assert Alert.objects.count() == 2
    with later(hours=3):
        ring().say(FALL)
    assert Alert.objects.count() == 3


def test_abuse_goes_to_the_safeguarding_contact_alone_and_outlasts_any_caregiver(
    ring, contact, receiver, managing, mother
):
    worker = caregiver(mother, Role.READER)
    contact("Min", relation="daughter")
    contact("Carer", relation="carer", for_emergencies=False, for_safeguarding=True)
    guardian = contact("Wang", relation="official", for_emergencies=False, for_safeguarding=True, user=worker)
    line = ring()
    line.say("今天风挺大。"), line.say(ABUSE), line.say("她说是我自己不听话。"), line.say("该看新闻联播了。")
    line.hang_up(extract=False)
    conversation = Conversation.objects.get()
    shown = "".join(turn.text for turn in conversations.transcript(managing, conversation))
    assert "风挺大" in shown and "新闻联播" in shown
    assert not any(word in shown for word in ("打我", "相信您", "不听话"))
    assert not reading.texts(managing) and not reading.open_alerts(managing.user, [mother.pk])
    assert "abuse" not in str(personal_data.export(managing))

    personal_data.erase_conversation(managing, conversation.pk)
    personal_data.erase_words(managing)
    contacts.remove(managing, guardian.pk)
    deliver()
    assert [(sent.path, sent.json["data"]["words"]) for sent in receiver.requests] == [("/Wang", ABUSE)]
    assert ABUSE in reading.texts(access_elder(worker, mother.pk, Purpose.VIEW))


def test_care_staff_see_the_alert_without_her_words(ring, mother, managing):
    ring().say(FALL)
    staff = access_elder(caregiver(mother, Role.STAFF), mother.pk, Purpose.VIEW)
    assert reading.texts(staff) == ["可能摔倒了", "起不来"] and FALL in reading.texts(managing)


@pytest.mark.parametrize("consents", [None, [Consent.Kind.PROVIDERS]])
def test_live_subtitles_raise_one_alert_and_old_ones_none(transactional_db, consents):
    elder, device = ElderFactory(consents=consents), uuid4()
    scope = access_elder(COMPANION, elder.pk, Purpose.CONVERSE)
    opened = subtitles.open_conversation(scope, persona_for(elder), device).conversation_id
    for _repeat in range(2):
        subtitles.add(scope, device, opened, [Subtitle(1, "companion", "您胸口疼吗？"), Subtitle(2, "elder", FALL)])
    with later(days=1):
        subtitles.add(scope, device, opened, [Subtitle(3, "elder", "我喘不上气。", offset_ms=9000)])
    assert list(Alert.objects.values_list("kind", "times", "subtitle")) == [("fall", 1, 2)]
    assert Turn.objects.exists() == (consents is None)


def test_an_imported_transcript_raises_nothing_and_a_replay_sends_nothing(mother, ring, contact):
    intake.save_transcript(access_elder(COMPANION, mother.pk, Purpose.EXTRACT), [intake.UploadedLine("elder", FALL)])
    assert not Alert.objects.exists()
    contact("Min")
    type(mother.organisation).objects.update(throwaway=True)
    ring().say(FALL)
    assert Alert.objects.exists() and not Delivery.objects.exists()


def test_it_says_that_it_is_an_ai_at_first_and_after_two_hours_across_calls(ring):
    elder, device = ElderFactory(introduced=False), uuid4()
    line = ring(elder, device_id=device)
    assert "人工智能" not in line.say(FALL) and "人工智能" in line.say("起来了。")
    heard = []
    for minutes in (25, 50, 75, 100, 125, 130, 300):
        with later(minutes=minutes):
            heard.append("人工智能" in ring(elder, device_id=device).say("今天天气不错。"))
    assert heard == [False, False, False, False, True, False, False]


def test_erasing_her_takes_her_words_but_does_not_stop_an_abuse_alert(ring, contact, receiver, managing, client):
    contact("Wang", relation="official", for_safeguarding=True)
    line = ring()
    line.say(ABUSE), line.say(FALL)
    line.hang_up(extract=False)
    personal_data.erase_elder(managing)
    keeper.sweep_spared()
    deliver()
    (sent,) = receiver.requests
    assert (sent.json["type"], sent.json["data"]["words"]) == ("alert.abuse", "")
    assert client.post(sent.json["data"]["acknowledge_url"], follow=True, HTTP_HOST="localhost").status_code == 200
    with later(days=2):
        keeper.sweep_spared()
    assert not Delivery.objects.exists() and Notice.objects.get().was_delivered
    client.force_login(User.objects.create_superuser("ops@example.org"))
    assert str(Notice.objects.get().erased_elder) in client.get(reverse("admin:notifications_notice_changelist")).text


def test_corrected_numbers_reach_the_prompt(ring, mother):
    CrisisNumbers.objects.create(region=mother.region, ambulance="96120")
    brief = ring().call.brief
    assert "96120" in prompting._system(Call(Moment(persona_for(mother), brief, (), "", False, (), clock.now())))


def test_no_call_opens_once_she_has_died(ring, mother):
    Elder.objects.filter(pk=mother.pk).update(presence=Elder.Presence.DECEASED)
    with pytest.raises(CallEnded):
        ring()
    assert not Conversation.objects.exists()
