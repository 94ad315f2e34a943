import pytest

from core.models import ApiToken
from tests.api.clients import Caller, error_of
from tests.support.factories import PASSWORD


def make_token(user, **more):
    return Caller().ok("POST", "tokens", {"email": user.email, "password": PASSWORD, **more}, 201)


def test_a_token_is_shown_once_listed_and_revoked(daughter):
    made = make_token(daughter, name="备份")
    caller = Caller(made["token"])
    assert caller.ok("GET", "me") == {"id": str(daughter.pk), "name": "小芳", "email": daughter.email}
    assert caller.results("tokens") == [{"id": made["id"], "name": "备份", "created_at": made["created_at"]}]
    assert made["token"] not in str(ApiToken.objects.values().get())
    caller.ok("DELETE", f"tokens/{made['id']}", status=204)
    assert caller.send("GET", "me")["WWW-Authenticate"] == "Bearer"
    caller.refused(401, "GET", "me")


def test_a_new_password_ends_a_token_which_is_no_bar_to_the_next(daughter):
    old = Caller(make_token(daughter)["token"])
    daughter.set_password(" another one 9 ")
    daughter.save()
    old.refused(401, "GET", "me")
    made = old.ok("POST", "tokens", {"email": daughter.email, "password": " another one 9 "}, 201)
    assert [token["id"] for token in Caller(made["token"]).results("tokens")] == [made["id"]]


def test_an_inactive_user_neither_uses_nor_makes_one(api, daughter):
    daughter.is_active = False
    daughter.save()
    api.refused(401, "GET", "me")
    Caller().refused(401, "POST", "tokens", {"email": daughter.email, "password": PASSWORD})


def test_guessing_is_throttled(daughter):
    for _ in range(5):
        Caller().refused(401, "POST", "tokens", {"email": daughter.email, "password": "a guess"})
    response = Caller().send("POST", "tokens", {"email": daughter.email, "password": PASSWORD})
    assert error_of(response, 429)["code"] == "throttled"
    assert 0 < int(response["Retry-After"]) <= 16 * 60


@pytest.mark.parametrize(("header", "status"), [("a" * 32, 201), ("b" * 32, 403), ("", 403)])
def test_a_session_writes_only_with_its_csrf_token(daughter, header, status):
    caller = Caller()
    caller.force_login(daughter)
    caller.cookies["csrftoken"] = "a" * 32
    assert caller.ok("GET", "me")["email"] == daughter.email
    answer = caller.ok("POST", "organisations", {"name": "松鹤园"}, status, X_CSRFToken=header)
    assert answer["name"] == "松鹤园" if status == 201 else answer["error"]["code"] == "csrf_failed"
