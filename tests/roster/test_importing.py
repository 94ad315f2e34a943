"""From an uploaded roster to residents and back, in the portal, the API and the command."""

import io
import re
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from core import clock, consents
from core.access import Purpose, access_elder, elders_of
from core.custody import personal_data
from core.models import Consent, Elder, Family, Membership, Turn, Ward
from core.people import elders
from core.roster import drafts, enrolling, undoing
from core.roster.models import Listing, Roster
from tests.api.clients import bearer, error_of
from tests.care.home import care_home
from tests.portal.family import url
from tests.roster.files import ID_NUMBERS, ROWS, as_text, as_xlsx
from tests.support.database import everything_stored
from tests.support.factories import UserFactory, caregiver, talk
from tests.support.ledger import ledgered


@pytest.fixture
def home(db):
    return care_home()


@pytest.fixture
def portal(home):
    client = Client(headers={"accept-language": "en"})
    client.force_login(home.matron.user)
    return client


def start(home):
    return reverse("rosters", args=[home.ward.organisation_id])


def imported(home, text, **options):
    roster = drafts.begin(home.matron, io.BytesIO(text.encode() if isinstance(text, str) else text), "a.csv")
    return enrolling.enrol(home.matron, roster.pk, **options)


def outcomes(home, text):
    entries = drafts.preview(drafts.draft(home.matron, io.BytesIO(text.encode()), "a.csv")).reading.entries
    return [entry.outcome for entry in entries]


def as_shown(page):
    return {field.name: field.value() for field in page.context["form"] if field.value() is not None}


def test_a_matron_previews_changes_imports_and_undoes(home, portal, caplog):
    assert start(home) in portal.get(home.screen).text
    assert start(home) in portal.get(reverse("enrol", args=[home.ward.organisation_id])).text
    file = SimpleUploadedFile("名单110101194003051234.csv", as_xlsx(ROWS))
    address = portal.post(f"{start(home)}?ward={home.ward.pk}", {"file": file}).url
    page = portal.get(address)
    assert "Add 3 residents" in page.text and "New wards: 二楼 / 三楼" in page.text
    assert not re.search(ID_NUMBERS, page.text + str(everything_stored()) + caplog.text)

    # A change is shown before it is acted on, whichever button sent it.
    page = portal.post(address, as_shown(page) | {"F": "unused", "import": ""}, follow=True)
    assert not Elder.objects.exists() and "New wards" not in page.text
    for _twice in range(2):
        assert "3 residents were added" in portal.post(address, as_shown(page) | {"import": ""}, follow=True).text
    assert sorted(home.ward.elders.values_list("name", "birth_year")) == [
        ("李明", 1938),
        ("王桂兰", 1940),
        ("王桂兰", 1945),
    ]
    assert not Consent.objects.exists() and Family.objects.count() == 3 and Roster.objects.get().sheets is None
    assert elders_of(home.nurse.user, Purpose.CARE).count() == elders_of(home.matron.user, Purpose.MANAGE).count() == 3
    wang = Elder.objects.get(birth_year=1940)
    assert "13812345678 / 13912345678" in portal.get(url("contacts", wang)).text
    assert personal_data.readable(access_elder(home.matron.user, wang.pk, Purpose.MANAGE))["roster"]["room"] == "201"
    for route in ("overview", "consents", "profile", "about_me", "stories"):
        portal.get(url(route, wang))

    assert "3 residents were removed" in portal.post(address, {"undo": ""}, follow=True).text
    assert not any(table.objects.exists() for table in (Elder, Family, Listing, Roster)) and Ward.objects.count() == 1


def test_importing_twice_changes_nothing_though_residents_were_renamed(home):
    imported(home, as_text(ROWS))
    elders.update(access_elder(home.matron.user, Elder.objects.get(name="李明").pk, Purpose.MANAGE), name="李德明")
    before = everything_stored()
    assert imported(home, as_text([*ROWS[:4], *ROWS[7:3:-1]], ";", "gbk")).added == 0
    assert everything_stored() == before


def test_a_later_roster_adds_only_who_is_new(home):
    elders.enrol(home.matron, name="陈秀英", birth_year=1939)
    imported(home, "姓名,生日,房号\n王芳,1940,1\n王芳,1940,2\n李明,1938-01-02,3")
    later = "姓名,生日,房号\n陳秀英,1939.5,9\n王芳,1940,2\n王芳,1940,4\n王芳,1950,5\n李明,1939-01-02,3\n赵福,1941,6"
    assert outcomes(home, later) == ["known", "known", "known", "new", "error", "new"]
    assert outcomes(home, "姓名,生日,房号\n陈秀英,1939.1.2,7\n陈秀英,1939.3.4,8") == ["error", "error"]


def test_undoing_spares_whoever_is_in_use(home, portal):
    roster = imported(home, "姓名,病区\n王芳,一区\n李明,二区\n张英,二区\n赵福,三区")
    wang, li, zhao = (Elder.objects.get(name=name) for name in ("王芳", "李明", "赵福"))
    consents.grant(access_elder(home.matron.user, wang.pk, Purpose.MANAGE), "conversations", basis="own")
    talk(wang, "我老家在宁波。")
    caregiver(li, "reader")
    page = portal.get(f"{start(home)}{roster.pk}/").text
    assert "removes 2 residents" in page and "Stays: has talked" in page and "Stays: in use" in page
    undone = undoing.undo(home.matron, roster.pk)
    assert [(one.name, one.has_talked) for one in undone.staying] == [("王芳", True), ("李明", False)]
    assert set(Elder.objects.all()) == {wang, li} and Turn.objects.get().text == "我老家在宁波。"
    assert {ward.name for ward in Ward.objects.all()} == {"二楼东区", "一区", "二区"}
    assert str(zhao.pk) in ledgered()


def test_only_whoever_runs_the_home_and_uploaded_it(home, portal, daughter):
    address = portal.post(start(home), {"file": SimpleUploadedFile("a.csv", as_text(ROWS))}).url
    deputy = Membership.objects.create(organisation=home.ward.organisation, user=UserFactory(), is_owner=True)
    for user, status in (home.nurse.user, 403), (deputy.user, 404), (daughter, 404):
        portal.force_login(user)
        assert portal.get(address).status_code == portal.post(address, {"undo": ""}).status_code == status
        bearer(user).refused(status, "DELETE", address.strip("/"))
    household = reverse("rosters", args=[daughter.memberships.get().organisation_id])
    assert (
        "whoever runs a care home" in portal.post(household, {"file": SimpleUploadedFile("a.csv", b"name\nAnn")}).text
    )


def test_a_refused_file_and_a_forgotten_draft_leave_nothing(home, portal):
    assert "This is a PDF" in portal.post(start(home), {"file": SimpleUploadedFile("a.xlsx", b"%PDF-1.4")}).text
    with clock.at(clock.now() - timedelta(hours=25)):
        drafts.begin(home.matron, io.BytesIO(as_text(ROWS)), "a.csv")
    drafts.discard_stale()
    assert not Roster.objects.exists()


def test_the_api(home):
    api, path = bearer(home.matron.user), start(home).strip("/")
    assert "PDF" in error_of(api.post(f"/api/v1/{path}", {"file": SimpleUploadedFile("a", b"%PDF")}), 400)["message"]
    file = SimpleUploadedFile("a.csv", b"Name,When,Floor\nAnn,05/03/1940,2\nBob,soon,2")
    made = api.post(f"/api/v1/{path}", {"file": file}).json()
    assert made["choices"]["script"] == "en" and made["preview"]["new_wards"] == ["2"]
    one = f"{path}/{made['id']}"
    for wrong in ({"columns": {"Z": "name"}}, {"columns": {"A": "age"}}, {"sheets": [2]}, {"time_zone": "Mars"}):
        api.refused(400, "PATCH", one, wrong)
    assert api.ok("PATCH", one, {"columns": {"B": "birth"}, "date_order": "dmy"})["preview"]["counts"]["error"] == 1
    assert [(row["row"], row["remarks"][0]["code"]) for row in api.results(f"{one}/rows?outcome=error")] == [
        (3, "bad_birth")
    ]
    api.refused(400, "POST", f"{one}/import", {})
    assert api.ok("POST", f"{one}/import", {"skip_errors": True})["added"] == 1
    assert Listing.objects.get().born == "1940-03-05" and api.results(path)[0]["imported_at"]
    api.refused(409, "PATCH", one, {})
    assert api.ok("GET", one)["undoing"] == api.ok("DELETE", one) == {"removed": 1, "staying": []}


def test_the_command(home, tmp_path):
    def run(*arguments):
        call_command("import_roster", *arguments, stdout=(out := io.StringIO()))
        return out.getvalue()

    path, who = tmp_path / "roster.xls", ("--caregiver", home.matron.user.email)
    path.write_bytes(as_text([*ROWS, [4, "赵福", "男", "1940.13"]], "\t", "gbk"))
    with pytest.raises(CommandError, match="--skip-errors"):
        run(path, *who)
    said = run(path, "--dry-run", "--skip-errors")
    assert "row 6\tnew\t李明\t1938-11\t二楼\t202" in said and not re.search(ID_NUMBERS, said)
    assert not Elder.objects.exists() and not Roster.objects.exists()
    made = run(path, *who, "--skip-errors", "--region", "HK").split()[-1]
    assert Elder.objects.filter(region="HK").count() == 3 and "Added 0" in run(path, *who, "--skip-errors")
    assert "Removed 3" in run("--undo", made, *who)


def test_queries_do_not_grow_with_rows(home):
    def count(rows):
        text = "姓名,病区\n" + "".join(f"王{chr(0x4E30 + number)}芳,一区\n" for number in range(rows))
        with CaptureQueriesContext(connection) as queries:
            assert undoing.undo(home.matron, imported(home, text, skip_errors=True).pk).removed > rows / 2
        return len(queries)

    assert count(3) == count(60)
