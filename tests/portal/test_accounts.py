import re

import pytest
from django.contrib.auth import get_user
from django.test import Client
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains, assertRedirects

from core.models import Organisation, User
from core.people import signin
from core.portal.accounts import SIGNUPS
from core.portal.passwords import RESETS_PER_ACCOUNT
from tests.support.factories import PASSWORD, UserFactory

pytestmark = pytest.mark.django_db

NEWCOMER = {"name": "小芳", "email": "fang@example.org", "password": PASSWORD, "kind": "household"}
NEW_PASSWORD = {"new_password1": "osmanthus-by-the-bridge", "new_password2": "osmanthus-by-the-bridge"}


def sign_in(client, user, password=PASSWORD, **more):
    return client.post("/signin/", {"username": user.email, "password": password, **more})


def test_the_front_page_leads_to_the_first_account(client):
    assertContains(client.get("/"), "Create the first account")
    assertContains(client.post("/signup/", NEWCOMER, follow=True), "Add your mother or father")
    assertNotContains(Client(headers={"accept-language": "en"}).get("/"), "Create the first account")


def test_a_care_home_signs_up_from_a_chinese_keyboard(client):
    typed = {**NEWCOMER, "email": "Ｆang＠example。org", "kind": "care_home", "organisation_name": "松鹤苑"}
    assertContains(client.post("/signup/", typed, follow=True), "Add a resident")
    assert User.objects.get().email == "fang@example.org"
    assert Organisation.objects.values_list("name", "kind").get() == ("松鹤苑", "care_home")


@pytest.mark.parametrize(("field", "value"), [("password", "123"), ("email", "fang"), ("name", "芳\0"), ("kind", "x")])
def test_a_refusal_is_shown_by_its_field_and_the_rest_is_kept(client, field, value):
    response = client.post("/signup/", {**NEWCOMER, "organisation_name": "我们家", field: value})
    assert list(response.context["form"].errors) == [field]
    assertContains(response, 'value="我们家"')
    assert not User.objects.exists()


@pytest.mark.parametrize("language", ["zh-hans", "zh-hant"])
def test_a_weak_password_is_explained_in_chinese(client, language):
    response = client.post("/signup/", {**NEWCOMER, "password": "123"}, headers={"accept-language": language})
    errors = response.context["form"].errors["password"]
    assert len(errors) == 3
    assert not re.search("[a-z]", "".join(errors))


def test_closed_sign_up_says_so(client, settings, daughter):
    settings.OPEN_SIGNUP = False
    assertContains(client.get("/signup/"), "Sign-up is closed")
    assert client.post("/signup/", NEWCOMER).status_code == 403
    client.force_login(daughter)
    assert client.post(reverse("new_organisation"), {"name": "x", "kind": "household"}).status_code == 403


def test_sign_up_is_throttled(client):
    for _ in range(SIGNUPS.tries):
        SIGNUPS.spend("127.0.0.1")
    assertContains(client.post("/signup/", NEWCOMER), "Too many tries")
    assert not User.objects.exists()


def test_signing_in_and_out(client, daughter):
    assertContains(sign_in(client, daughter, "wrong"), "do not match")
    assertRedirects(sign_in(client, daughter, next="/account/"), "/account/")
    assert client.get("/signout/").status_code == 405
    client.post("/signout/")
    assert not get_user(client).is_authenticated


def test_a_reset_lifts_the_throttle_and_its_link_works_once(client, daughter, mailoutbox, settings):
    settings.PUBLIC_URL = "https://weilu.example"
    for _ in range(signin.PER_ACCOUNT.tries):
        sign_in(client, daughter, "wrong")
    assertContains(sign_in(client, daughter), "Too many tries")
    client.post("/reset/", {"email": daughter.email.upper()})
    link = re.search(r"^https://weilu\.example(/\S+)$", mailoutbox[0].body, re.MULTILINE)[1]
    assertRedirects(client.post(client.get(link).url, NEW_PASSWORD), "/")
    client.logout()
    assertContains(client.get(link), "no longer works")
    assertRedirects(sign_in(client, daughter, NEW_PASSWORD["new_password1"]), "/")


def test_resets_are_throttled_and_do_not_tell_who_has_an_account(client, daughter, mailoutbox):
    for email in (daughter.email, "nobody@example.org"):
        for _ in range(RESETS_PER_ACCOUNT.tries):
            assertRedirects(client.post("/reset/", {"email": email}), reverse("password_reset_done"))
        assertContains(client.post("/reset/", {"email": email}), "Too many tries")
    assert len(mailoutbox) == RESETS_PER_ACCOUNT.tries


@pytest.mark.parametrize("configured", [True, False])
def test_it_says_when_no_mail_is_sent(client, settings, configured):
    settings.EMAIL_CONFIGURED = configured
    for route in ("password_reset", "password_reset_done"):
        assert ("weilu changepassword" in client.get(reverse(route)).text) != configured


def test_changing_a_password_takes_the_old_one(signed_in, daughter):
    page = reverse("password_change")
    assert "old_password" in signed_in.post(page, {"old_password": "wrong", **NEW_PASSWORD}).context["form"].errors
    assertRedirects(signed_in.post(page, {"old_password": PASSWORD, **NEW_PASSWORD}), "/account/")
    daughter.refresh_from_db()
    assert daughter.check_password(NEW_PASSWORD["new_password1"])


def test_an_account_with_no_household_can_start_one(client):
    client.force_login(UserFactory())
    assertContains(client.get("/"), "belongs to no household")
    response = client.post(reverse("new_organisation"), {"name": "陈家", "kind": "household"}, follow=True)
    assertContains(response, "Add your mother or father")


def test_the_language_switch_holds(client):
    client.post(reverse("set_language"), {"language": "zh-hant"})
    assertContains(client.get("/signin/"), "歡迎回來")


def test_error_pages_explain_themselves(client, monkeypatch):
    assertContains(client.get("/nowhere/"), "There is nothing here", status_code=404)
    assertContains(client.post("/signup/", {"name": "芳" * 400_000}), "did not come through", status_code=400)
    without_token = Client(enforce_csrf_checks=True, headers={"accept-language": "en"})
    assertContains(without_token.post("/signin/"), "gone stale", status_code=403)
    monkeypatch.setattr("core.people.accounts.signup_is_open", lambda: 1 / 0)
    client.raise_request_exception = False
    assertContains(client.get("/"), "went wrong on our side", status_code=500)
