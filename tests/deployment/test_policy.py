"""`watched_page` fails on any breach of the policy, so every other test in Chromium guards it too."""

import pytest
from django.contrib import admin
from django.urls import reverse
from playwright.sync_api import expect

from tests.support.browser import chromium, watched_page  # noqa: F401
from tests.support.factories import UserFactory


@pytest.mark.parametrize("address", ["/signin/", "/talk/", "/admin/login/", "/api/v1/docs", "/api/v1/x", "/nowhere/"])
def test_every_answer_has_a_policy_that_allows_nothing_inline(client, db, address):
    policy = client.get(address, follow=True)["Content-Security-Policy"]
    assert "default-src 'self'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy


def test_a_breach_is_blocked_and_noticed(chromium, live_server):  # noqa: F811
    with pytest.raises(AssertionError, match="Content Security Policy"), watched_page(chromium) as page:
        page.goto(live_server.url + "/signin/")
        page.evaluate("document.head.append(Object.assign(document.createElement('script'), {text: 'ran = true'}))")
        if page.evaluate("window.ran"):
            pytest.fail("An inline script ran")


def test_the_api_docs_and_the_admin_work_within_it(chromium, live_server, client):  # noqa: F811
    client.force_login(UserFactory(is_staff=True, is_superuser=True))
    cookie = {"name": "sessionid", "value": client.cookies["sessionid"].value, "domain": "localhost", "path": "/"}
    with watched_page(chromium, base_url=live_server.url, storage_state={"cookies": [cookie]}) as page:
        page.goto("/api/v1/docs")
        page.locator(".opblock-summary").first.click()
        expect(page.get_by_role("button", name="Try it out")).to_be_visible()
        assert page.goto("/admin/").ok
        for model in admin.site._registry:
            for view in ("changelist", "add"):
                address = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{view}")
                if client.get(address).status_code == 200:
                    page.goto(address)
