"""Her say by voice, by upload and by subtitle."""

import json

from django.db import transaction

from companion.calling import intake, subtitles
from companion.models import DeclinedTopic
from companion.privacy.models import Wish
from companion.safety.models import Alert
from core import audit, consents
from core.access import COMPANION, Purpose, access_elder
from core.models import AuditEvent, Speaker, Turn
from core.work import jobs
from memory import reading
from opsconfig.releases import persona_for
from tests.privacy.conftest import Tablet, after_the_undo_period, readable
from tests.support.factories import companion_scope, remembered
from tests.support.ledger import ledgered


def stored():
    return " ".join(Turn.objects.values_list("text", flat=True))


def test_what_she_has_forgotten_is_hidden_at_once_then_erased_and_no_rerun_restores_it(chat, mother, daughter):
    chat("我欠老李两千块。", "我爱吃炸酱面。")
    (reply,) = chat("欠老李钱那个事儿，你给我忘了。")
    assert "忘掉了" in reply and "30分钟" in reply
    assert "老李" not in readable(daughter, mother) and "老李" in stored()
    after_the_undo_period(mother)
    assert "老李" not in stored() and '"span"' in ledgered()
    for conversation in mother.conversations.all():
        conversation.extraction_runs.all().delete()
        jobs.enqueue(intake.EXTRACT, mother, conversation.pk)
    jobs.drain(mother)
    (memory,) = reading.current(companion_scope(mother))
    assert "炸酱面" in memory.content


def test_she_can_undo_it_even_after_the_call_was_worked_through(chat, mother, daughter):
    chat("我最爱吃炸酱面。", "刚才那句别记了。")
    assert not reading.current(companion_scope(mother))
    assert "恢复了" in chat("恢复刚才的。")[0]
    after_the_undo_period(mother)
    assert "炸酱面" in reading.current(companion_scope(mother)).get().content
    assert "我最爱吃炸酱面" in readable(daughter, mother)


def test_undoing_too_late_is_answered_truly(ring, mother):
    line = ring()
    line.say("我欠老李两千块，这个别记。")
    after_the_undo_period(mother)
    assert "找不回来" in line.say("恢复刚才的。")


def test_a_secret_over_several_turns_reaches_neither_the_family_nor_the_model(chat, mother, daughter, model):
    secret = ("我把金镯子给了小儿媳妇。", "她大嫂还蒙在鼓里。")
    replies = chat("我天天打太极。", "跟你说个事，你得替我保密。", *secret, "好了不说这个了，今天天气真好。")
    assert "危险" in replies[1] and len(set(replies[1:4])) == 3
    shown = readable(daughter, mother)
    assert "太极" in shown and "天气" in shown
    assert not any(word in shown for word in ("镯子", "大嫂", "保密"))
    assert model.requests and "镯子" not in json.dumps([request.body for request in model.requests], ensure_ascii=False)
    assert not AuditEvent.objects.filter(action__startswith="words.")


def test_forgetting_clears_the_live_history_and_the_reply_that_echoed_it(ring, mother, daughter, model):
    line = ring()
    line.say("我欠老李两千块。")
    line.say("当我没说。")
    line.say("今天天气真好。")
    assert "老李" not in json.dumps(model.requests[-1].body, ensure_ascii=False)
    assert readable(daughter, mother).count("我听着") == 1


def test_a_relative_on_another_phone_can_neither_confirm_nor_open_a_secret(ring, mother, daughter):
    hers, theirs = Tablet(mother).device, Tablet(mother).device
    line = ring(device_id=hers.pk)
    line.say("我年轻时候订过一回婚，别告诉我女儿。")
    line.hang_up()
    line = ring(device_id=theirs.pk)
    replies = [line.say(text) for text in ("你都记得我什么？", "不用保密了。", "我以前订过婚吗？")]
    assert not any(word in reply for reply in replies for word in ("一回婚", "替您保密", "恢复了"))
    assert "一回婚" not in readable(daughter, mother)


def test_what_do_you_remember_gets_a_true_answer(chat, mother, daughter):
    assert "还没记下" in chat("你都记得我什么？")[0]
    remembered(mother, "我喜欢听越剧", "preference")
    remembered(mother, "我晚上睡不好", "sleep")
    (reply,) = chat("你都记得我哪些事？")
    assert "2件" in reply and "您喜欢听越剧" in reply and "睡" not in reply
    chat("我喜欢听越剧那个事，你给我忘了。")
    assert "越剧" not in readable(daughter, mother)


def test_with_nothing_kept_she_is_told_so(chat, mother, daughter):
    consents.withdraw(access_elder(daughter, mother.pk, Purpose.MANAGE), "conversations")
    replies = chat("我欠老李两千块，别告诉我女儿。", "你都记得我什么？")
    assert "本来就没有保存" in replies[0] and "什么都不会记着" in replies[1]


def test_forgetting_everything_can_be_undone_for_a_week(chat, mother, daughter):
    chat("我爱吃炸酱面。")
    assert "7天" in chat("把关于我的所有东西都删掉。")[0]
    after_the_undo_period(mother)
    assert not readable(daughter, mother).strip() and "炸酱面" in stored()


def test_a_new_device_is_announced_once_on_her_own_and_never_on_itself(ring, mother):
    hers, theirs = Tablet(mother).device, Tablet(mother).device
    for device in hers, theirs:
        audit.record(companion_scope(mother), "device.paired", device)

    def announced(device):
        return "新的设备" in ring(device_id=device.pk).say("今天天气真好。")

    assert [announced(device) for device in (theirs, hers, hers)] == [False, True, False]


def test_an_upload_hides_the_interviewers_echo_too(mother, daughter):
    lines = [
        ("elder", "我弟弟坐过牢。"),
        ("other", "坐了几年？"),
        ("elder", "三年，这段别给孩子们看。"),
        ("other", "好。"),
    ]
    lines += [("elder", "我最爱吃饺子。")]
    intake.save_transcript(companion_scope(mother), [intake.UploadedLine(*line) for line in lines])
    assert readable(daughter, mother) == "我最爱吃饺子。"


def test_subtitles_that_come_after_the_request_are_sealed_too(mother, daughter, tablet):
    said = {3: "这个别告诉我女儿。", 1: "我把金镯子卖了。", 2: "镯子卖了多少？", 5: "我爱吃饺子。"}
    with transaction.atomic():
        scope = access_elder(COMPANION, mother.pk, Purpose.CONVERSE, lock=True)
        call = subtitles.open_conversation(scope, persona_for(mother), tablet.device.pk).snapshot.conversation_id
        for place, text in said.items():
            subtitle = subtitles.Subtitle(place, Speaker.ELDER if place % 2 else Speaker.COMPANION, text)
            subtitles.add(scope, tablet.device.pk, call, [subtitle])
    assert readable(daughter, mother) == "我爱吃饺子。"


def test_an_alert_stands_when_she_seals_its_words_and_she_is_told_so(chat, mother, daughter):
    replies = chat("我刚才在厕所摔倒了，起不来了。", "我已经起来了，没事了。", "摔倒的事别告诉我女儿。")
    assert "收不回来" in replies[-1]
    after_the_undo_period(mother)
    assert Alert.objects.get().kind == "fall" and "厕所" not in readable(daughter, mother)


def test_a_second_fall_is_answered_though_she_wants_it_kept_quiet(chat, mother):
    assert "120" in chat("我摔倒了，起不来了。", "起来了，没事了。", "我又摔倒了起不来这事别告诉我女儿")[-1]


def test_declining_a_subject_is_a_refusal_and_hides_nothing(chat, mother, daughter):
    chat("我老伴以前在码头扛活。", "这个我不想说。")
    assert DeclinedTopic.objects.exists() and not Wish.objects.exists()
    assert "码头" in readable(daughter, mother)
