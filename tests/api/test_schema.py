import io

from django.core.management import call_command
from playwright.sync_api import expect

from tests.support.browser import chromium, page  # noqa: F401


def test_the_schema_is_valid_and_generated_without_warnings():
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=io.StringIO())


def test_every_list_is_described_as_a_page(client):
    paths = client.get("/api/v1/schema").json()["paths"]
    lists = [spec["get"] for spec in paths.values() if spec.get("get", {}).get("operationId", "").startswith("list_")]
    assert len(lists) > 10
    for spec in lists:
        assert {"limit", "offset"} <= {parameter["name"] for parameter in spec["parameters"]}
        assert "Paginated" in spec["responses"]["200"]["content"]["application/json"]["schema"]["$ref"]


def test_the_root_leads_to_a_docs_page_that_needs_no_other_host(page, live_server):  # noqa: F811
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{live_server.url}/api/v1/")
    expect(page.get_by_text("List subjects")).to_be_visible(timeout=15_000)
    assert all(url.startswith((live_server.url, "data:")) for url in asked)
