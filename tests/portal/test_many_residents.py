from core.models import Access, Role
from devices.portal import home
from tests.support.factories import ElderFactory


def test_the_home_page_reaches_every_resident_a_page_at_a_time(signed_in, mother, daughter, monkeypatch):
    monkeypatch.setattr(home, "PAGE_SIZE", 2)
    others = [ElderFactory(organisation=mother.organisation, consents=[]) for _ in range(2)]
    for other in others:
        Access.objects.create(membership=daughter.memberships.get(), elder=other, role=Role.OWNER)
    pages = [signed_in.get(f"/?page={number}").text for number in (1, 2)]
    shown = [[elder for elder in (mother, *others) if str(elder.pk) in page] for page in pages]
    assert shown == [[mother, others[0]], [others[1]]] and 'rel="next"' in pages[0]
