from urllib.parse import urlsplit

import pytest
from django.test import Client
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains, assertRedirects

from core.models import Role
from tests.portal.family import url
from tests.support.factories import PASSWORD, ElderFactory, caregiver

NEPHEW = {"name": "阿强", "email": "qiang@example.org", "password": PASSWORD}


@pytest.fixture
def visitor():
    return Client(headers={"accept-language": "en"})


def link_in(response):
    return urlsplit(response.context["link"]).path


def test_a_relative_signs_up_through_a_link_even_when_sign_up_is_closed(signed_in, visitor, mother, settings):
    settings.OPEN_SIGNUP = False
    link = link_in(signed_in.post(url("invite_relative", mother), {"role": "editor"}))
    assertNotContains(signed_in.get(link), "Accept the invitation")
    assertContains(visitor.get(link), "invites you to read the stories of 林秀英")
    assert "password" in visitor.post(link, {**NEPHEW, "password": "1"}).context["form"].errors
    assertRedirects(visitor.post(link, NEPHEW), url("overview", mother))
    assert mother.accesses.values_list("role", "sees_health").get(membership__user__name="阿强") == ("editor", False)
    assertContains(visitor.get(link), "no longer works", status_code=404)


def test_someone_with_a_household_joins_a_second(signed_in, visitor, mother):
    visitor.force_login(caregiver(ElderFactory(name="王德明")))
    link = link_in(signed_in.post(url("invite_relative", mother), {"role": "reader"}))
    visitor.get(link)
    assertNotContains(visitor.get("/"), "林秀英")
    visitor.post(link)
    home = visitor.get("/")
    assertContains(home, "林秀英")
    assertContains(home, "王德明")


def test_another_family_joins_and_sees_no_one(signed_in, visitor, mother):
    invite = reverse("invite_family", args=[mother.organisation_id])
    home = visitor.post(link_in(signed_in.post(invite)), NEPHEW, follow=True)
    assertContains(home, reverse("enrol", args=[mother.organisation_id]))
    assertNotContains(home, "林秀英")
    assert visitor.post(invite).status_code == 403


def test_removing_someone_closes_the_pages_to_them(client, visitor, family):
    visitor.force_login(family.brother.membership.user)
    assert visitor.get(url("overview", family.elder)).status_code == 200
    client.post(url("remove_person", family.elder, family.brother.pk))
    assert visitor.get(url("overview", family.elder)).status_code == 404


def test_the_main_caregiver_can_leave_only_when_there_is_another(signed_in, mother):
    leave = url("remove_person", mother, mother.accesses.get().pk)
    assertContains(signed_in.post(leave, follow=True), "cannot be removed")
    caregiver(mother, Role.OWNER)
    assertRedirects(signed_in.post(leave), "/")
