"""Whatever was taken back after a backup is gone again after the restore, and nothing else is."""

from datetime import timedelta
from types import SimpleNamespace
from typing import get_args
from uuid import uuid4

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import transaction
from django.urls import reverse

from companion import boundaries
from companion.brief import selector
from companion.care import reminders
from companion.guide import family as questions
from companion.imports import undoing
from companion.models import DeclinedTopic
from companion.privacy import choices, moving, wishes
from companion.privacy.models import Wish
from config.backup import media, reapplying
from core import clock, consents
from core.access import COMPANION, Purpose, access_elder
from core.custody import ledger, personal_data
from core.models import Access, Consent, Elder, Mark, Membership, Turn, Ward
from core.notifications import contacts
from core.people import api_tokens, elders, invitations, wards
from core.sources import retraction
from core.support import grants
from core.work import jobs
from devices import pairing
from memory import forgetting
from memory.models import Memory
from memory.observations import keeper as observations
from stories import approval
from stories.album import keeping as album
from stories.album.models import Photo
from stories.family import additions, sharing
from stories.listening import links
from stories.listening.models import VoiceLink
from stories.models import StoryThread
from tests.support.factories import (
    ElderFactory,
    UserFactory,
    caregiver,
    companion_scope,
    remembered,
    talk,
    told,
    voiced,
)
from tests.support.ledger import ledgered

# They are rebuilt under new ids.
REBUILT = ("search", "graph")
DEBT = "我下岗后欠了不少债。"


def rows():
    tables = [table for table in apps.get_models() if table._meta.app_label not in REBUILT]
    return {(table._meta.label, key) for table in tables for key in table._base_manager.values_list("pk", flat=True)}


def standing(backed_up):
    turns = [key for label, key in backed_up if label == "core.Turn"]
    return {
        "rows": rows() & backed_up,
        "files": set(media.held()),
        "turns": set(Turn.objects.filter(pk__in=turns).values_list("pk", "text")),
        "marks": set(Mark.objects.filter(turn__in=turns).values_list("turn", "start", "end", "kind")),
        "memories": set(Memory.objects.values_list("pk", "content", "status")),
        "consents": set(Consent.objects.filter(withdrawn_at=None).values_list("pk")),
        "stories": set(StoryThread.objects.values_list("pk", "her_word")),
        "photos": set(Photo.objects.filter(deleted_at=None).values_list("pk")),
        "links": set(VoiceLink.objects.filter(revoked_at=None).values_list("pk")),
        "grants": set(grants.live().values_list("pk")),
        "presence": set(Elder.objects.values_list("pk", "presence")),
        "declined": set(DeclinedTopic.objects.filter(spans__turn__in=turns).values_list("pk", "spans__turn")),
        "relatives": set(Elder.objects.values_list("pk", "family__elders")),
        "wards": set(Elder.objects.values_list("pk", "ward")) | set(Ward.objects.values_list("pk", "staff")),
    }


def settle_wishes():
    with clock.at(clock.now() + timedelta(hours=1)):
        for job_id in jobs.waiting().filter(kind=wishes.SETTLE).values_list("pk", flat=True):
            jobs.run(job_id)


def neighbour(family):
    elder = ElderFactory(organisation=family.elder.organisation, consents=["conversations", "family", "audio"])
    Access.objects.create(membership=family.daughter.memberships.get(), elder=elder, role="owner")
    remembered(elder, "我爱喝龙井。")
    voiced(elder, "我住在三楼。")
    return access_elder(family.daughter, elder.pk, Purpose.MANAGE)


@pytest.fixture
def more(family):
    """What the portal's family lacks for every kind of taking back to have something to take."""
    elder, member = family.elder, family.daughter.memberships.get()
    scope = access_elder(family.daughter, elder.pk, Purpose.MANAGE)
    elder.organisation.kind = "care_home"
    elder.organisation.save()
    ward = wards.create(member, "二楼")
    nurse = Membership.objects.create(organisation=elder.organisation, user=UserFactory())
    wards.add_staff(ward, nurse)
    wards.place(scope, ward.pk)
    shared = StoryThread.objects.get(pk=family.furnished["shared_thread_id"])
    VoiceLink.objects.create(elder=elder, revision=shared.latest, token="t" * 22)
    regretted, stranger = remembered(elder, "我年轻时跑过船。"), ElderFactory()
    caregiver(stranger)
    choices.forget_memory(access_elder(COMPANION, elder.pk, Purpose.CONVERSE), regretted.pk, family.device.pk)
    neighbours = [neighbour(family) for _ in range(4)]
    sharing.join(neighbours[0], neighbours[1].elder.pk)
    return SimpleNamespace(
        scope=scope,
        grant=grants.grant(scope, hours=24),
        member=member,
        ward=ward,
        nurse=nurse,
        stranger=stranger,
        regret=Wish.objects.get(),
        token=api_tokens.issue(family.daughter, "script")[0],
        debt=remembered(elder, DEBT),
        loan=remembered(elder, "我借给老李三万块。"),
        secret=told(elder, "初恋", "我十八岁喜欢过一个人。"),
        pin=talk(elder, "就是我的生日那几个数。").turns.get(),
        misfiled=talk(elder, "我是隔壁的王奶奶。"),
        neighbours=neighbours,
    )


def take_back_words(family, more):
    scope, hers = more.scope, access_elder(COMPANION, family.elder.pk, Purpose.CONVERSE)
    choices.restore(hers, more.regret.pk, family.device.pk)
    choices.forget_memory(hers, more.loan.pk, family.device.pk)
    choices.disown(scope, family.furnished["stray_conversation_id"], family.furnished["stray_turn_id"])
    retraction.seal(hers, [wishes.whole(more.secret.spans.get().turn)])
    with transaction.atomic():
        retraction.mask_afterwards(family.elder, [retraction.Passage(more.pin, 4, 6)])
    settle_wishes()
    boundaries.note_refusal(hers, talk(family.elder, "下岗的事别再提了。").turns.get())
    approval.withhold(hers, family.thread.pk)
    forgetting.delete(scope, Memory.objects.get(content="最爱听越剧。").pk)
    personal_data.erase_conversation(scope, family.conversation.pk)
    observations.remove(scope, family.furnished["observation_id"])
    undoing.undo(scope, family.furnished["import_id"])
    additions.remove(scope, family.furnished["addition_id"])
    questions.withdraw(scope, family.furnished["question_id"])
    reminders.remove(scope, family.furnished["reminder_id"])
    album.delete(scope, family.furnished["photo_id"])
    erasers = (forgetting.clear, personal_data.erase_recordings, personal_data.erase_words, personal_data.erase_elder)
    moving.move_conversation(scope, more.misfiled.pk, more.neighbours[0])
    for erase, other in zip(erasers, more.neighbours, strict=True):
        erase(other)
    personal_data.erase_organisation(more.stranger.organisation)


def take_back_rights(family, more):
    scope = more.scope
    links.revoke(scope, family.furnished["shared_thread_id"])
    consents.withdraw(scope, Consent.Kind.HEALTH)
    invitations.remove_caregiver(scope, family.brother.pk)
    invitations.withdraw(scope, invitations.unused(scope).first().pk)
    grants.revoke(scope, more.grant.pk)
    sharing.leave(more.neighbours[1])
    pairing.revoke(scope, family.device.pk)
    api_tokens.revoke(family.daughter, more.token.pk)
    contacts.remove(scope, family.furnished["contact_id"])
    wards.remove_staff(more.member, more.ward.pk, more.nurse.pk)
    wards.place(scope, None)
    elders.set_presence(scope, Elder.Presence.AWAY)


def test_every_kind_of_taking_back_survives_a_restore(family, more, back_up, move_to_an_empty_database):
    backed_up, path = rows(), back_up()
    before = standing(backed_up)
    take_back_words(family, more)
    take_back_rights(family, more)
    expected = standing(backed_up)
    assert [aspect for aspect in before if before[aspect] == expected[aspect]] == []
    kinds = {entry["what"] for entry in ledger.entries()}
    assert kinds | {"viking"} == set(get_args(ledger.Kind)) == {*reapplying.BY_ROW, *reapplying.BY_ELDER}
    assert ledgered().isascii() and "\\u" not in ledgered()

    move_to_an_empty_database()
    call_command("restore", path, "--replace")
    settle_wishes()
    found = standing(backed_up)
    assert {aspect: found[aspect] ^ expected[aspect] for aspect in found if found[aspect] != expected[aspect]} == {}
    assert reapplying.reapply() == (0, [])


def test_an_erasure_from_before_the_backup_spares_what_she_said_since(apart, back_up, move_to_an_empty_database):
    elder = ElderFactory()
    scope = access_elder(caregiver(elder), elder.pk, Purpose.MANAGE)
    personal_data.erase_words(scope)
    talk(elder, "我们从头说起。")
    with pytest.raises(ZeroDivisionError), transaction.atomic():
        personal_data.erase_words(scope)
        raise ZeroDivisionError
    path = back_up()
    move_to_an_empty_database()
    call_command("restore", path)
    assert Turn.objects.get().text == "我们从头说起。"


def test_a_refusal_since_the_backup_holds_though_its_words_are_lost(apart, back_up, move_to_an_empty_database):
    elder = ElderFactory()
    thread = told(elder, "下岗那年", "九八年我下岗了。", "下岗以后我摆过地摊。")
    remembered(elder, DEBT)
    liking = remembered(elder, "我爱喝龙井。")
    path = back_up()
    refusal = talk(elder, "下岗的事别再提了。").turns.get()
    for _reading in range(2):
        boundaries.note_refusal(companion_scope(elder), refusal)
    assert [entry["what"] for entry in ledger.entries()].count("refusal") == 1
    move_to_an_empty_database()
    call_command("restore", path)
    scope = companion_scope(elder)
    assert not Turn.objects.filter(pk=refusal.pk).exists()
    assert StoryThread.objects.get(pk=thread.pk).state == StoryThread.State.PAUSED
    assert list(boundaries.sayable(scope)) == [liking]
    brief = selector.select(scope).brief
    assert brief.lead is None and "下岗那年" in brief.avoid


def test_an_account_that_ops_closed_stays_closed(apart, client, back_up, move_to_an_empty_database):
    client.force_login(UserFactory(is_staff=True, is_superuser=True))
    leaver, path = UserFactory(is_staff=True), back_up()
    assert client.post(reverse("admin:core_user_change", args=[leaver.pk])).status_code == 302
    move_to_an_empty_database()
    call_command("restore", path)
    leaver.refresh_from_db()
    assert not (leaver.is_active or leaver.is_staff)


def test_a_ledger_from_another_machine_is_applied_and_an_unknown_entry_is_reported(apart, tmp_path):
    elder = ElderFactory()
    talk(elder, "这句要删掉。")
    line = f'{{"id": "%s", "at": "2026-01-01T00:00:00+00:00", "what": "%s", "elder": "{elder.pk}"}}\n'
    (brought := tmp_path / "brought.jsonl").write_text(line % (uuid4(), "to come") + line % (uuid4(), "words"))
    with pytest.raises(CommandError, match="1 entries could not be reapplied"):
        call_command("reapply_erasures", brought)
    assert not Turn.objects.exists() and "to come" in ledgered()
