"""Ops staff read an elder's pages only while her family lets them, and the family sees every look."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext

from config.backup import reapplying
from core import clock, consents
from core.access import Purpose, access_elder
from core.custody import ledger
from core.errors import Forbidden
from core.models import Mark, Role
from core.support import grants
from core.support.models import Grant, Look
from tests.portal.family import scope_of, settled_family, url
from tests.support.factories import ElderFactory, UserFactory, caregiver, talk


def signed_in(user):
    client = Client(headers={"Accept-Language": "en"})
    client.force_login(user)
    return client


def test_she_lets_one_person_in_sees_what_he_opens_and_ends_it(ops, operator, mother, daughter):
    hers, colleague = signed_in(daughter), signed_in(UserFactory(is_staff=True, is_superuser=True))
    call = talk(mother, "我修过车床。", "我借过他三百块。")
    secret = call.turns.get(text__contains="三百块")
    Mark.objects.create(turn=secret, start=0, end=len(secret.text), kind=Mark.Kind.SEALED)
    page = url("conversation", mother, call.pk)
    assert ops.get(page).status_code == 404

    assert "has that address" in hers.post(url("grant_support", mother), {"hours": 1, "email": daughter.email}).text
    hers.post(url("grant_support", mother), {"hours": 1, "email": operator.email.upper()})
    assert url("overview", mother) in ops.get("/admin/support/grant/").text
    for text in ops.get(page).text, ops.get(f"/api/v1/conversations/{call.pk}/turns").text:
        assert "车床" in text and "三百块" not in text
    assert colleague.get(page).status_code == 404 and str(mother.pk) not in colleague.get("/admin/support/grant/").text
    assert ops.get(url("overview", ElderFactory(organisation=mother.organisation))).status_code == 404
    assert ops.post(url("grant_support", mother), {"hours": 168}).status_code == 403

    looks = hers.get(f"/api/v1/subjects/{mother.pk}/support-looks").json()["results"]
    assert [(look["part"], look["target_id"]) for look in looks] == [("conversations", str(call.pk))] * 2
    assert operator.name in hers.get(url("support", mother)).text
    assert operator.name in hers.get(url("visits", mother)).text

    with clock.at(clock.now() + timedelta(minutes=61)):
        assert ops.get(page).status_code == 404
    hers.post(url("revoke_support", mother, Grant.objects.get().pk))
    assert ops.get(page).status_code == 404 and Look.objects.count() == 2


def test_a_restore_does_not_reopen_a_grant_that_was_ended(mother, daughter, settings, tmp_path):
    settings.ERASURE_LEDGER, scope = tmp_path / "erasures.jsonl", scope_of(daughter, mother)
    made = grants.grant(scope, 24)
    with transaction.atomic():
        grants.revoke(scope, made.pk)
        ledger.copy_out()
        transaction.set_rollback(True)
    assert grants.live().exists()
    reapplying.reapply()
    assert not grants.live().exists()


def test_the_team_is_those_with_the_permission_and_consent_still_rules(mother, daughter):
    call, scope = talk(mother, "我修过车床。"), scope_of(daughter, mother)
    member, other, outsider = UserFactory(is_staff=True), UserFactory(is_staff=True), UserFactory()
    for user in member, outsider:
        user.user_permissions.add(Permission.objects.get(codename="act_as_support"))
    address = f"/api/v1/subjects/{mother.pk}/support-grants"

    def ask(user, **body):
        return signed_in(user).post(address, body, content_type="application/json").status_code

    assert [ask(daughter, hours=169), ask(caregiver(mother, Role.EDITOR), hours=1)] == [400, 403]
    grants.grant(scope, 1, other.email).agent.delete()
    page = url("conversation", mother, call.pk)
    assert signed_in(member).get(page).status_code == 404
    assert [ask(daughter, hours=1) for _ in range(grants.MOST_LIVE)] == [201] * (grants.MOST_LIVE - 1) + [400]
    users = member, UserFactory(is_staff=True), outsider
    assert [signed_in(user).get(page).status_code for user in users] == [200, 404, 404]
    with pytest.raises(Forbidden):
        access_elder(member, mother.pk, Purpose.VIEW)
    consents.withdraw(scope, "family")
    assert "车床" not in signed_in(member).get(page).text


def test_support_opens_what_a_reader_does_changes_nothing_and_is_always_logged(ops, operator):
    family = settled_family()
    pages = {route: page for route, page in family.pages().items() if str(family.elder.pk) in page}
    grants.grant(scope_of(family.daughter, family.elder), 1, operator.email)
    reader = signed_in(caregiver(family.elder, Role.READER))
    form = {"text": "您小时候住哪里？", "asker": "小芳", "kind": "comment", "title": "书"}
    with CaptureQueriesContext(connection) as queries:
        opened = {route for route, page in pages.items() if ops.get(page).status_code == 200}
        assert Look.objects.filter(user=operator).count() == len(opened) > 20
        for page in pages.values():
            ops.post(page, form)
    writes = [query["sql"] for query in queries if query["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]
    assert not [sql for sql in writes if not any(f'"{name}"' in sql for name in ("support_look", "core_visit"))]
    assert all(reader.get(pages[route]).status_code == 200 for route in opened)
