import pytest
from django.test import Client
from django.urls import reverse

from core.models import Role
from memory.search.asking import MAX_QUERY
from memory.search.excerpts import LENGTH, excerpt
from memory.search.models import Article, Entry
from tests.api.clients import bearer
from tests.support.factories import UserFactory, caregiver, remembered, talk


def browser_of(user):
    client = Client(headers={"accept-language": "en"})
    client.force_login(user)
    return client


def test_a_hit_marks_the_words_and_leads_to_its_turn(mother, daughter):
    turn = talk(mother, "我修過<b>車床</b>").turns.get()
    page = browser_of(daughter).get(reverse("search", args=[mother.pk]), {"q": '车床"><'}).text
    assert "&lt;b&gt;<mark>車床</mark>" in page and f"#turn-{turn.pk}" in page
    assert '车床"><' not in page


def test_a_long_turn_is_shown_around_its_match():
    pieces = excerpt("嗯" * 900 + "车床" + "啊" * 900, "车床")
    assert [piece.text for piece in pieces if piece.marked] == ["车床"]
    assert sum(len(piece.text) for piece in pieces) == LENGTH + 2


@pytest.mark.parametrize("route", ["search", "recall"])
def test_too_long_a_text_is_refused_and_kept_in_the_box(mother, daughter, route):
    text = "床" * (MAX_QUERY + 1)
    page = browser_of(daughter).post(reverse(route, args=[mother.pk]), {"q": text}).text
    assert f"{MAX_QUERY} characters at most" in page and text in page
    bearer(daughter).refused(400, "POST", f"subjects/{mother.pk}/{route}", {"q": text})


def test_the_api_searches_by_address_or_by_body(mother):
    turn, api = talk(mother, "我修过车床").turns.get(), bearer(caregiver(mother, Role.READER))
    found = api.ok("POST", f"subjects/{mother.pk}/search", {"q": "车床", "limit": 1})
    assert found == api.ok("GET", f"subjects/{mother.pk}/search?q=%E8%BD%A6%E5%BA%8A")
    [hit] = found["hits"]
    assert (hit["turn_id"], hit["text"], hit["reasons"][0]["sign"]) == (str(turn.pk), "我修过车床", "keywords")


def test_the_diagnostic_says_why_and_shows_only_what_the_viewer_may_see(mother, daughter):
    remembered(mother, "我对青霉素过敏", "discomfort")
    line, address = {"q": "诊所要给我打消炎针"}, reverse("recall", args=[mother.pk])
    page = browser_of(daughter).get(address, line).text
    assert "青霉素" in page and "On a related topic" in page
    [item] = bearer(daughter).ok("POST", f"subjects/{mother.pk}/recall", line)["items"]
    assert (item["layer"], item["reasons"][0]["sign"]) == ("memory", "topic")
    for viewer in caregiver(mother, Role.EDITOR, sees_health=False), caregiver(mother, Role.STAFF):
        assert "青霉素" not in browser_of(viewer).get(address, line).text


def test_ops_staff_write_the_library_in_the_admin(db, django_capture_on_commit_callbacks):
    form = {"language": "zh-Hans", "kind": "era", "title": "粮票", "text": "从前买米要用粮票。", "published": "on"}
    address = reverse("admin:search_article_add")
    assert browser_of(UserFactory(is_staff=True)).post(address, form).status_code == 403
    with django_capture_on_commit_callbacks(execute=True):
        browser_of(UserFactory(is_staff=True, is_superuser=True)).post(address, form)
    assert Entry.objects.get(row_id=Article.objects.get().pk).vectors
