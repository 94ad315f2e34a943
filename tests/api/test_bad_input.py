import pytest

from core.models import Elder
from tests.api.clients import Caller, error_of

BODIES = {
    "cut short": (b'{"name": ', 400, "parse_error"),
    "not UTF-8": ('{"name": "林"}'.encode("gbk"), 400, "parse_error"),
    "not an object": (b"[]", 400, "parse_error"),
    "null": (b"null", 400, "parse_error"),
    "NaN": (b'{"birth_year": NaN}', 400, "parse_error"),
    "endless number": (b'{"birth_year": ' + b"9" * 5000 + b"}", 400, "parse_error"),
    "NUL": (rb'{"name": "a\u0000"}', 400, "parse_error"),
    "lone surrogate": (rb'{"dialect": "\ud83d"}', 400, "parse_error"),
    "lone surrogate in a key": (rb'{"\ud83d": 1}', 400, "parse_error"),
    "deep": (b'{"name":' + b"[" * 17 + b"]" * 17 + b"}", 400, "parse_error"),
    "deeper than Python": (b"[" * 200_000, 400, "parse_error"),
    "over 1 MiB": (b'{"name": "' + b"a" * 2**20 + b'"}', 413, "too_large"),
}


@pytest.mark.parametrize("case", BODIES)
def test_an_unreadable_body_is_refused(api, mother, case):
    body, status, code = BODIES[case]
    assert api.refused(status, "PATCH", f"subjects/{mother.pk}", body)["code"] == code
    assert Caller().refused(status, "POST", "tokens", body)["code"] == code


def test_wrong_types_and_unknown_fields_are_named(api, mother):
    body = {"name": 7, "birth_year": True, "needs_memory_support": "no", "dialect": [], "organisation": "mine"}
    error = api.refused(400, "PATCH", f"subjects/{mother.pk}", body)
    assert (error["code"], set(error["fields"])) == ("invalid", set(body))


def test_a_whole_surrogate_pair_is_kept(api, mother):
    api.ok("PATCH", f"subjects/{mother.pk}", rb'{"name": "\ud842\udfb7"}')
    assert Elder.objects.get().name == "𠮷"


def test_a_body_of_no_stated_length_is_not_taken_for_an_empty_one(api, mother):
    api.refused(411, "PATCH", f"subjects/{mother.pk}", Transfer_Encoding="chunked")


@pytest.mark.parametrize(
    ("content_type", "body", "status"),
    [
        ("text/plain", "{}", 415),
        ("application/x-www-form-urlencoded", "name=a", 415),
        ("application/x-www-form-urlencoded", "a=1&" * 6000, 400),
        ("multipart/form-data", "no boundary", 400),
    ],
    ids=["text", "form", "huge form", "broken form"],
)
def test_only_json_is_taken(daughter, content_type, body, status):
    caller = Caller()
    caller.force_login(daughter)
    caller.cookies["csrftoken"] = csrf = "a" * 32
    error_of(caller.generic("POST", "/api/v1/organisations", body, content_type, headers={"X-CSRFToken": csrf}), status)


def test_wrong_routes_and_methods_get_the_same_shape(api):
    for path in "nothing", "me/", "subjects/not-an-id":
        api.refused(404, "POST", path)
    api.refused(405, "PUT", "me")
    api.refused(406, "GET", "me", Accept="text/csv")


def test_messages_follow_the_callers_language(api):
    english = api.refused(404, "GET", "nothing")
    chinese = api.refused(404, "GET", "nothing", Accept_Language="zh-CN")
    assert english["code"] == chinese["code"] and english["message"] != chinese["message"]
