import re

import pytest
from django.test import Client
from django_otp.oath import totp

from core.people import api_tokens, second_factor
from tests.api.clients import Caller
from tests.support.factories import PASSWORD


@pytest.fixture
def recovery_codes(signed_in, daughter):
    _token, secret = api_tokens.issue(daughter, "old")
    page = "/account/two-step/"
    assert "data:image/svg" in signed_in.get(page).text
    code = f"{totp(second_factor.pending(daughter).bin_key):06}"
    assert "not your password" in signed_in.post(page, {"code": code, "password": "guess"}).text
    assert not second_factor.is_on(daughter)
    shown = signed_in.post(page, {"code": f"{code[:3]} {code[3:]}", "password": PASSWORD}).text
    assert api_tokens.holder(secret) is None
    return re.findall(r"<code>(\w{8})</code>", shown)


def signs_in(user, page="/signin/", **more):
    client = Client()
    response = client.post(page, {"username": user.email, "password": PASSWORD, **more})
    assert "_auth_user_id" in client.session or response.status_code == 200
    return "_auth_user_id" in client.session


def test_a_password_alone_opens_nothing(daughter, recovery_codes):
    daughter.is_staff = True
    daughter.save()
    for page, code in zip(("/signin/", "/admin/login/"), recovery_codes, strict=False):
        assert 'name="code"' in Client().post(page, {"username": daughter.email, "password": PASSWORD}).text
        assert 'name="code"' not in Client().post(page, {"username": daughter.email, "password": "guess"}).text
        assert signs_in(daughter, page, code=code.upper())
        assert not signs_in(daughter, page, code=code)
    asking = {"email": daughter.email, "password": PASSWORD}
    Caller().refused(401, "POST", "tokens", asking)
    Caller().ok("POST", "tokens", {**asking, "code": recovery_codes[2]}, status=201)


def test_codes_cannot_be_guessed_for_ever(daughter, recovery_codes):
    assert not any(signs_in(daughter, code=f"{guess:06}") for guess in range(5))
    assert not signs_in(daughter, code=recovery_codes[0])


def test_resetting_the_password_does_not_get_round_it(daughter, recovery_codes, mailoutbox):
    stranger = Client()
    stranger.post("/reset/", {"email": daughter.email})
    form = stranger.get(re.search(r"/reset/\S+", mailoutbox[0].body)[0]).url
    stranger.post(form, {"new_password1": "another-long-one-9", "new_password2": "another-long-one-9"})
    daughter.refresh_from_db()
    assert daughter.check_password("another-long-one-9") and "_auth_user_id" not in stranger.session


def test_turning_it_off_takes_both_factors(signed_in, daughter, recovery_codes):
    signed_in.post("/account/two-step/", {"code": "nonsense", "password": PASSWORD})
    assert not signs_in(daughter)
    signed_in.post("/account/two-step/", {"code": recovery_codes[0], "password": PASSWORD})
    assert signs_in(daughter)
