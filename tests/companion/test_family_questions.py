import re

import pytest
from asgiref.sync import async_to_sync
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from companion.guide import family, listed
from companion.voice.partner import Utterance
from core.access import COMPANION, Purpose, access_elder
from core.models import Mark, Role, Turn
from core.sources import recordings
from tests.support.factories import ElderFactory, caregiver
from tests.support.furnishings.guide import picture


def progress(scope):
    return family.progress(scope, list(family.questions(scope)))[0]


def test_a_reader_asks_and_reads_her_answer_unless_it_is_sealed(client, mother, chat):
    client.force_login(caregiver(mother, Role.READER))
    page = reverse("questions", args=[mother.pk])
    client.post(page, {"asker": "小芳", "text": "您第一次坐火车去了哪儿？跟谁去的？"})

    replies = chat("你好", "让我想想", "去的是保定，跟我二姨一起", "对了，今天楼下在修路", "聊点什么呢")
    assert "小芳托我问您，您第一次坐火车去了哪儿，跟谁去的？" in replies[0]
    assert "小芳" not in "".join(replies[1:] + chat("你好"))
    shown = client.get(page).text
    assert "去的是保定" in shown
    assert not re.search("让我想想|修路", shown)

    turn = Turn.objects.get(text__contains="保定，")
    Mark.objects.create(turn=turn, start=0, end=len(turn.text), kind=Mark.Kind.SEALED)
    assert "保定" not in client.get(page).text
    assert client.get(page).context["sent"][0].state == "offered"


def test_her_answer_is_heard_in_her_voice_when_the_sound_was_kept(client, mother, managing, chat):
    family.send(managing, "小芳", "您最爱什么花？")
    chat("你好", "最爱的是院子里那棵腊梅")
    turn = Turn.objects.get(text__contains="最爱的是院子里那棵腊梅", speaker="elder")
    client.force_login(managing.user)
    page, voice = reverse("questions", args=[mother.pk]), reverse("voice", args=[mother.pk, turn.pk])
    assert voice not in client.get(page).text

    recordings.keep(access_elder(COMPANION, mother.pk, Purpose.CONVERSE), turn, b"OggS", 1000)
    assert voice in client.get(page).text


@pytest.mark.parametrize("answer", ["这个我不想说", "改天吧"])
def test_she_may_decline_and_is_not_asked_again(managing, chat, answer):
    family.send(managing, "小芳", "您当年为什么离开老家？")
    replies = chat("你好", answer, "聊点什么呢") + chat("你好")
    assert progress(managing).state == "declined"
    assert not re.search("小芳|老家", "".join(replies[1:]))


def test_it_waits_through_a_story_and_a_sorrow(managing, chat):
    family.send(managing, "小芳", "您最爱什么花？")
    replies = chat("我以前在码头扛过包", "有一回绳子断了", "我大哥就是那年去世的", "嗯", "嗯")
    assert "小芳" not in "".join(replies)
    assert progress(managing).state == "waiting"


def test_an_offer_that_was_cut_off_was_not_made(managing, ring):
    family.send(managing, "小芳", "您最爱什么花？")
    line = ring()
    async_to_sync(line.call.hear)(Utterance("你好"))
    async_to_sync(line.call.said)("您好。")
    assert progress(managing).state == "waiting"
    assert "您最爱什么花" in line.say("聊点什么呢")
    assert progress(managing).state == "offered"


def test_code_makes_the_offer_when_a_model_replies(managing, chat, model):
    family.send(managing, "小芳", "您最爱什么花？")
    assert "小芳托我问您" in chat("你好")[0]


def test_a_question_on_an_avoided_topic_is_held(managing, chat):
    listed.add(managing, "topic", "离婚")
    family.send(managing, "小芳", "您跟前夫是怎么认识的？")
    assert "小芳" not in chat("你好")[0]
    assert progress(managing).held


def test_a_photo_is_on_offer_until_she_moves_on_and_is_only_her_familys(client, mother, managing, ring):
    question = family.send(managing, "小芳", photo=picture())
    line, hers = ring(), access_elder(COMPANION, mother.pk, Purpose.CONVERSE)
    assert family.photo_on_offer(hers) is None
    assert "小芳发来一张照片" in line.say("你好")
    assert family.photo_on_offer(hers) == question
    line.say("这是在老家门口照的")
    line.say("就这些了")
    assert family.photo_on_offer(hers) is None

    address = reverse("question_photo", args=[mother.pk, question.pk])
    for viewer, status in ((managing.user, 200), (caregiver(ElderFactory()), 404)):
        client.force_login(viewer)
        assert client.get(address).status_code == status


@pytest.mark.parametrize(
    "fields", [{"text": "？？"}, {"text": "问" * 201}, {"photo": SimpleUploadedFile("a.jpg", b"no picture")}]
)
def test_what_cannot_be_asked_is_refused(client, managing, fields):
    client.force_login(managing.user)
    response = client.post(reverse("questions", args=[managing.elder.pk]), {"asker": "小芳", **fields})
    assert response.context["form"].errors.keys() == fields.keys()
    assert not family.questions(managing).exists()
