from django.db import connection
from django.test.utils import CaptureQueriesContext

from core.models import AuditEvent
from core.queries import long_lists
from tests.support.factories import ElderFactory, UserFactory


def test_a_long_list_is_filtered_and_searched_without_reading_the_whole_table(client, db, monkeypatch):
    monkeypatch.setattr(long_lists, "COUNTED", 2)
    client.force_login(UserFactory(is_staff=True, is_superuser=True))
    rare, usual = (ElderFactory(consents=[]) for _ in range(2))
    for elder, action in [(rare, "a.rare"), *[(usual, "b.usual")] * 3]:
        AuditEvent.objects.create(organisation=elder.organisation, elder_id=elder.pk, action=action)

    def listed(**asked):
        with CaptureQueriesContext(connection) as queries:
            page = client.get("/admin/core/auditevent/", asked)
        assert not [query for query in queries if "DISTINCT" in query["sql"] or " LIKE " in query["sql"]]
        assert "action=a.rare" in page.text and "action=b.usual" in page.text
        return [event.elder_id for event in page.context["cl"].result_list]

    assert len(listed()) == 4
    assert listed(action="a.rare") == listed(q=str(rare.pk)) == listed(q=str(rare.pk)[:8].upper()) == [rare.pk]
