"""Promises that hold for the whole portal."""

import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from core import consents
from core.models import Access, Role
from stories.prose.revisions import Cited, add_revision, stored_sentences
from tests.portal.family import paired, scope_of, url, worked_through
from tests.support import furnishings
from tests.support.factories import ElderFactory, caregiver, remembered, talk, told, whole

MANAGING = {"invite_relative", "remove_person", "settings", "history", "data", "erase_words", "erase_elder"}
MANAGING |= {"device", "revoke_device", "call_settings", "erase_recordings", "delete_conversation"}
MANAGING |= furnishings.pages_for("manage")
EDITING = (
    {"revise_story", "correct_memory", "delete_memory"} | furnishings.pages_for("edit") | furnishings.pages_for("care")
)


def test_private_pages_are_not_cached_and_need_signing_in(client, family):
    pages = family.pages()
    for page in pages.values():
        response = client.get(page)
        assert response.status_code == 200
        assert "no-store" in response["Cache-Control"]
    client.logout()
    for page in set(pages.values()) - {"/"}:
        assert client.get(page).url == f"/signin/?next={page}"


def test_signing_in_never_returns_to_an_address_that_only_takes_a_post(client, mother):
    assert client.post(url("download", mother)).url == "/signin/"


@pytest.mark.parametrize(("role", "closed"), [(Role.READER, MANAGING | EDITING), (Role.EDITOR, MANAGING)])
def test_no_one_is_offered_what_they_may_not_do(client, family, role, closed):
    client.force_login(caregiver(family.elder, role))
    pages = family.pages()
    for route, page in pages.items():
        response = client.get(page)
        assert response.status_code == (403 if route in closed else 200)
        assert not [other for other in closed if f'{pages[other]}"' in response.text]
        if role == Role.READER:
            # Anyone who sees an alert may answer it.
            assert not re.search('action="/elders/[^/]+/(?!alerts/|search/)', response.text)
    for route in closed | {"consents", "devices"}:
        assert client.post(pages[route]).status_code in (403, 405)


def test_query_counts_do_not_grow(client, family):
    def counts():
        found = {}
        for route, page in family.pages().items():
            with CaptureQueriesContext(connection) as queries:
                client.get(page)
            found[route] = len(queries)
        return found

    before, elder = counts(), family.elder
    for number, kind in enumerate(("audio", "providers", "public_links")):
        remembered(elder, f"第{number}件事。", status="review", replaces=remembered(elder, "以前的事。"))
        told(elder, "往事", "第一句。", "第二句。")
        call = talk(elder, "又想起一句。")
        turn = call.turns.get()
        worked_through(call, turn)
        sentences = [*map(Cited.of, stored_sentences(family.thread)), Cited(turn.text, [whole(elder, turn)])]
        add_revision(family.thread, sentences)
        paired(elder)
        consents.grant(scope_of(caregiver(elder), elder), kind, basis="own")
        other = ElderFactory(organisation=elder.organisation)
        Access.objects.create(membership=family.daughter.memberships.get(), elder=other, role=Role.OWNER)
    assert counts() == before
