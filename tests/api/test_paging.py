import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from core import audit, clock
from core.access import Purpose, access_elder
from core.models import Speaker
from core.people import accounts, api_tokens, elders
from core.sources import conversations
from stories import review
from tests.api.clients import device
from tests.support.factories import caregiver, remembered, talk, told


def test_pages_miss_and_repeat_nothing_among_ties(api, mother):
    with clock.at(clock.now()):
        made = sorted(str(talk(mother, "你好").pk) for _ in range(5))
    seen, link = [], f"/api/v1/subjects/{mother.pk}/conversations?limit=2"
    while link:
        page = api.get(link).json()
        assert page["count"] == 5 and len(page["results"]) <= 2
        seen += [row["id"] for row in page["results"]]
        link = page["next"]
    assert seen == made
    assert api.results(f"subjects?offset={10**30}") == []


@pytest.mark.parametrize("query", ["limit=0", "limit=201", "limit=many", "offset=-1", "offset=%00"])
def test_a_bad_page_is_refused(api, query):
    assert list(api.refused(400, "GET", f"subjects?{query}")["fields"]) == [query.partition("=")[0]]


def test_more_rows_take_no_more_queries(api, mother, daughter):
    scope = access_elder(daughter, mother.pk, Purpose.MANAGE)
    call, thread = talk(mother, "你好"), told(mother, "车床", "我修过车床。")
    hers = ("conversations", "memories", "story-threads", "devices", "caregivers", "audit-events")
    paths = ["subjects", "organisations", "tokens", f"conversations/{call.pk}/turns"]
    paths += [f"subjects/{mother.pk}/{name}" for name in hers]
    paths += [f"story-threads/{thread.pk}", f"story-threads/{thread.pk}/revisions"]

    def grow(size):
        organisation = accounts.create_organisation(daughter, name="松鹤园", kind="care_home")
        elders.enrol(accounts.access_membership(daughter, organisation.pk), name="陈伯")
        api_tokens.issue(daughter, "another")
        conversations.add_turn(call, Speaker.ELDER, "还有")
        remembered(mother, "我喜欢散步")
        told(mother, "学徒", "我当过学徒。")
        device(elder=mother, paired_at=clock.now())
        audit.record(access_elder(caregiver(mother), mother.pk, Purpose.VIEW), "elder.exported")
        thread.refresh_from_db()
        sentences = [review.Wording("一句。")] * size
        revised = review.revise(scope, thread.pk, version=thread.version, title="车床", sentences=sentences)
        review.confirm(scope, thread.pk, version=revised.version)

    def queries(path):
        with CaptureQueriesContext(connection) as captured:
            api.ok("GET", path)
        return len(captured)

    grow(1)
    before = {path: queries(path) for path in paths}
    grow(2)
    grow(3)
    assert {path: queries(path) for path in paths} == before
