import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from core import clock
from core.access import Purpose, access_elder
from core.custody import personal_data
from core.errors import NotFound
from core.models import Membership, Organisation, Role
from core.people import elders, invitations, wards
from devices.models import Device
from tests.care.home import alerted, care_home, resident
from tests.portal.family import settled_family, url
from tests.support.factories import UserFactory, caregiver, remembered, talk


@pytest.fixture
def home(db):
    return care_home()


def signed_in(user):
    client = Client(headers={"accept-language": "en"})
    client.force_login(user)
    return client


def test_access_follows_the_ward(home):
    lin = resident(home.ward, "林秀英")
    other = wards.create(home.matron, "三楼")

    def role():
        try:
            return access_elder(home.nurse.user, lin.elder.pk, Purpose.VIEW).role
        except NotFound:
            return None

    assert role() == Role.STAFF
    wards.place(lin, other.pk)
    assert role() is None
    assert signed_in(home.nurse.user).get(reverse("ward", args=[other.organisation_id, other.pk])).status_code == 404
    invitations.accept(home.nurse.user, invitations.invite_to_ward(home.matron, other.pk))
    assert role() == Role.STAFF
    invitations.accept(home.nurse.user, invitations.invite_to_elder(lin, role=Role.READER))
    assert role() == Role.READER
    invitations.remove_caregiver(lin, home.nurse.accesses.get().pk)
    assert role() == Role.STAFF
    wards.remove_staff(home.matron, other.pk, home.nurse.pk)
    assert role() is None


def test_only_whoever_runs_the_home_sets_a_ward_up(home):
    nurse, ids = signed_in(home.nurse.user), [home.ward.organisation_id, home.ward.pk]
    pages = [reverse(route, args=ids) for route in ("ward_settings", "invite_staff", "close_ward")]
    pages += [reverse("remove_staff", args=[*ids, home.matron.pk]), reverse("new_ward", args=ids[:1])]
    assert {nurse.post(page, {"name": "x"}).status_code for page in pages} == {403}
    family = signed_in(resident(home.ward, "林秀英").user)
    assert {family.get(home.screen).status_code, signed_in(UserFactory()).get(home.screen).status_code} == {404}


def test_the_screen_is_ordered_by_need_in_a_fixed_number_of_queries(home):
    nurse = signed_in(home.nurse.user)

    def shown():
        with CaptureQueriesContext(connection) as queries:
            return re.findall(r'class="resident.*?">([a-z ]+)</a>', nurse.get(home.screen).text), len(queries)

    talk(resident(home.ward, "fine").elder, "你好。")
    _names, few = shown()
    resident(home.ward, "not asked", consents=[])
    for name, days in (("long silent", 40), ("newly silent", 4), ("away", 9)):
        with clock.at(clock.now() - timedelta(days=days)):
            talk((scope := resident(home.ward, name)).elder, "你好。")
    elders.set_presence(scope, "away")
    alerted(resident(home.ward, "fallen").elder)
    assert shown() == (["fallen", "newly silent", "not asked", "long silent", "fine", "away"], few)


def test_staff_see_care_facts_and_none_of_her_talk(db):
    family = settled_family()
    remembered(family.elder, "儿子把我的存折拿走了。", "family", about="other")
    nurse = signed_in(caregiver(family.elder, Role.STAFF))
    pages = {route: nurse.get(page) for route, page in family.pages().items()}
    sheet = pages.pop("about_me").text
    assert "喜欢出去散步" in sheet and "睡不太好" in sheet
    for text in (sheet, *(page.text for page in pages.values())):
        assert not re.search("存折|车床|年糕|桂花[树开]|下雨|星期六都来", text)
    assert {page.status_code for page in pages.values()} <= {200, 403, 404}


def test_a_shared_tablet_is_one_residents_at_a_time(home):
    lin, chen = resident(home.ward, "林秀英"), resident(home.ward, "陈阿福")
    tablet, nurse, ids = Client(), signed_in(home.nurse.user), [home.ward.organisation_id, home.ward.pk]
    tablet.get("/talk/")
    signed_in(home.matron.user).post(
        reverse("ward_settings", args=ids), {"pair": "", "code": Device.objects.get().code}
    )
    lending = reverse("lend_tablet", args=[*ids, Device.objects.get(ward=home.ward).pk])

    def binding():
        return tablet.get(reverse("talk-status")).json()["binding"]

    assert binding() is None
    nurse.post(lending, {"resident": lin.elder.pk})
    hers = binding()
    nurse.post(lending, {"resident": chen.elder.pk})
    assert None not in (hers, binding()) and hers != binding()
    assert "林秀英" not in tablet.get("/talk/").text
    assert signed_in(chen.user).post(url("revoke_device", chen.elder, Device.objects.get().pk)).status_code == 404
    with clock.at(clock.now() + timedelta(minutes=6)):
        assert binding() is None
    nurse.post(lending, {"resident": lin.elder.pk})
    personal_data.erase_elder(lin)
    assert binding() is None and Device.objects.get().ward == home.ward


def test_a_care_home_cannot_erase_another_familys_parent(home):
    lin, matron = resident(home.ward, "林秀英"), signed_in(home.matron.user)
    closing, typed = reverse("erase_organisation", args=[home.ward.organisation_id]), {"name": "松鹤苑"}
    assert "Other families" in matron.post(closing, typed).text
    assert signed_in(home.nurse.user).post(closing, typed).status_code == 403
    personal_data.erase_elder(lin)
    assert matron.post(closing, typed).status_code == 302
    assert not Organisation.objects.exists() and not Membership.objects.exists()
