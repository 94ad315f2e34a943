"""A turn that was not hers, and a call that was not."""

import pytest

from companion.safety.models import Alert
from core import consents
from core.access import Purpose, access_elder
from core.models import Access, Recording, Role, Turn
from core.work import jobs
from tests.api.clients import bearer
from tests.portal.family import url
from tests.privacy.conftest import after_the_undo_period, readable
from tests.support.factories import ElderFactory, caregiver, remembered, voiced


@pytest.fixture
def neighbour(mother, daughter):
    elder = ElderFactory(organisation=mother.organisation, name="王淑兰")
    Access.objects.create(membership=daughter.memberships.get(), elder=elder, role=Role.OWNER, sees_health=True)
    return elder


def test_a_caregiver_takes_out_the_television_and_can_put_it_back_for_a_while(client, mother, daughter):
    turn = remembered(mother, "我每天都喝脑白金").spans.get().turn
    client.force_login(daughter)
    ids = turn.conversation_id, turn.pk
    page = client.post(url("not_hers", mother, *ids), follow=True)
    assert "脑白金" not in readable(daughter, mother) and url("reclaim_turn", mother, *ids) in page.text
    client.post(url("reclaim_turn", mother, *ids))
    assert readable(daughter, mother).count("脑白金") == 2
    client.post(url("not_hers", mother, *ids))
    after_the_undo_period(mother)
    assert set(Turn.objects.get().text) == {"█"}
    assert client.post(url("reclaim_turn", mother, *ids)).status_code == 404


def test_a_caregiver_can_neither_open_nor_erase_what_she_sealed(chat, mother, daughter):
    chat("我爱吃韭菜盒子。对了，我坐过两年牢。这个别告诉我孙子。")
    turn, api = Turn.objects.get(sequence=1), bearer(daughter)
    path = f"conversations/{turn.conversation_id}/turns/{turn.pk}/not-hers"
    api.refused(404, "DELETE", path)
    api.ok("PUT", path, status=204)
    after_the_undo_period(mother)
    turn.refresh_from_db()
    assert "韭菜" not in turn.text and "坐过两年牢" in turn.text


def test_a_call_moves_with_its_memories_and_seals_and_none_of_the_other_persons_life(chat, mother, neighbour, daughter):
    chat("我平常晚上喜欢出去散步。")
    chat("你都记得我什么？", "我最爱吃炸酱面。", "我把金镯子卖了，别告诉我儿子。")
    call = mother.conversations.latest("created_at")
    chat("你都记得我什么？")
    bearer(daughter).ok("POST", f"conversations/{call.pk}/move", {"subject_id": str(neighbour.pk)})
    for elder in mother, neighbour:
        jobs.drain(elder)
    here, there = readable(daughter, mother), readable(daughter, neighbour)
    assert "散步" in here and "炸酱面" not in here
    assert there.count("炸酱面") == 2 and "散步" not in there and "镯子" not in there + here


@pytest.mark.parametrize("keeps_voice", [True, False])
def test_staff_move_a_call_without_seeing_a_word(client, mother, neighbour, daughter, keeps_voice):
    nurse, turn = caregiver(mother, Role.STAFF), voiced(mother, "我老家在宁波")
    client.force_login(nurse)
    form = url("move_conversation", mother, turn.conversation_id)
    assert client.post(form, {"to": neighbour.pk}).status_code == 200 and mother.conversations.exists()
    Access.objects.create(membership=nurse.memberships.get(), elder=neighbour, role=Role.STAFF)
    if not keeps_voice:
        consents.withdraw(access_elder(daughter, neighbour.pk, Purpose.MANAGE), "audio")
    pages = [
        client.get(url("misfiled", mother)),
        client.get(form),
        client.post(form, {"to": neighbour.pk}, follow=True),
    ]
    assert not any("宁波" in page.text for page in pages)
    assert "宁波" in readable(daughter, neighbour) and not mother.conversations.exists()
    assert [kept.conversation.elder for kept in Recording.objects.all()] == [neighbour] * keeps_voice


@pytest.mark.parametrize(("whose", "kind"), [(0, "family"), (1, "conversations")])
def test_a_move_gets_round_no_consent(mother, neighbour, daughter, whose, kind):
    call = voiced(mother, "我老家在宁波").conversation
    consents.withdraw(access_elder(daughter, (mother, neighbour)[whose].pk, Purpose.MANAGE), kind)
    bearer(daughter).refused(400, "POST", f"conversations/{call.pk}/move", {"subject_id": str(neighbour.pk)})
    assert not neighbour.conversations.exists()


def test_an_alert_moves_with_its_call(chat, mother, neighbour, daughter):
    chat("我刚才在厕所摔倒了，起不来了。")
    call = mother.conversations.get()
    bearer(daughter).ok("POST", f"conversations/{call.pk}/move", {"subject_id": str(neighbour.pk)})
    alert = Alert.objects.get()
    assert alert.elder == alert.notice.elder == alert.notice.span.turn.conversation.elder == neighbour
