"""What each release stored still opens, whole. The last test takes its database apart."""

import hashlib
import io
import json
import re
from datetime import datetime
from types import SimpleNamespace
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.test import Client

from core import clock
from core.models import Recording, User
from core.notifications import vault
from core.notifications.models import Channel
from tests.compatibility import household
from tests.compatibility.installation import columns, installation, row_counts, rows, schema
from tests.compatibility.surface import OURS, RELEASES
from tests.support.factories import PASSWORD

CHINESE = re.compile("[一-鿿]")
TRAVELLING = ("conversations", "memories", "stories", "reminders", "observations", "family_questions")
HER_WORDS = "SELECT id, text FROM core_turn ORDER BY id"


@pytest.fixture(scope="module", params=sorted(RELEASES.iterdir()), ids=lambda release: release.name)
def stored(request, tmp_path_factory, django_db_blocker):
    """Restored as an operator would, which migrates it. The clock stands at the day that it was stored."""
    expected = SimpleNamespace(**json.loads((request.param / "expected.json").read_bytes()), folder=request.param)
    with django_db_blocker.unblock(), installation(tmp_path_factory.mktemp("stored")):
        call_command("restore", request.param / "backup.tar.gz")
        with clock.at(datetime.fromisoformat(expected.made_at)):
            yield expected


def exported(stored, elder):
    response = Client().get(f"/api/v1/subjects/{elder}/export", headers={"authorization": f"Bearer {stored.api_token}"})
    assert response.status_code == 200
    return response.json()


def values(node, place=""):
    """Every value in a JSON document, with the keys that lead to it."""
    if isinstance(node, dict):
        return {found for key, child in node.items() for found in values(child, f"{place}.{key}")}
    return {found for child in node for found in values(child, place)} if isinstance(node, list) else {(place, node)}


def words_in(export):
    return {
        (place, value)
        for part in TRAVELLING
        for place, value in values(export[part], part)
        if CHINESE.search(str(value))
    }


def test_every_row_and_file_is_there(stored):
    counts = row_counts()
    assert {table: count for table, count in stored.rows.items() if counts.get(table, 0) < count} == {}
    for name, digest in stored.media.items():
        with default_storage.open(name) as file:
            assert hashlib.file_digest(file, "sha256").hexdigest() == digest


def test_that_releases_code_could_still_run_on_this_schema(stored):
    now, tables = columns(), {name.partition(".")[0] for name in stored.columns}
    for name, (kind, length, is_optional) in stored.columns.items():
        assert name in now and now[name][0] == kind and now[name][2] >= is_optional, name
        assert now[name][1] is None or now[name][1] >= length, name
    added = {name: facts for name, facts in now.items() if name not in stored.columns}
    assert [name for name, facts in added.items() if name.partition(".")[0] in tables and not facts[2]] == []


def test_the_pages_show_what_they_showed_and_nothing_sealed(stored):
    client = household.signed_in(User.objects.get(email=stored.email))
    pages = {page: client.get(page) for page in stored.pages}
    assert [page for page, response in pages.items() if response.status_code != 200] == []
    shown = " ".join(response.text for response in pages.values())
    assert len(stored.sentences) > 20 and [sentence for sentence in stored.sentences if sentence not in shown] == []
    assert household.SEALED[-6:-1] not in shown
    assert client.get(stored.voice).content.startswith(b"OggS")


def test_passwords_tablets_printed_links_and_contacts_still_work(stored):
    assert User.objects.get(email=stored.email).check_password(PASSWORD)
    tablet = Client(headers={"cookie": f"weilu_device={stored.device_cookie}"})
    assert tablet.get("/talk/status/").json()["paired"]
    assert "掉进了河里" in Client().get(stored.printed_link).text
    assert Client().get(f"{stored.printed_link}/voice.mp3").status_code == 200
    assert {bool(vault.unlock(channel.details)) for channel in Channel.objects.all()} == {True}


def test_its_archive_is_read_whole_and_its_database_gives_the_same(stored):
    with ZipFile(stored.folder / "export.zip") as archive:
        then = words_in(json.loads(archive.read("weilu.json")))
        sounds = {archive.read(name) for name in archive.namelist() if name.endswith(".opus")}
    call_command("import_archive", stored.folder / "export.zip", caregiver=stored.email, stdout=(out := io.StringIO()))
    newcomer = out.getvalue().strip()
    assert len(then) > 50 and sounds
    assert then - words_in(exported(stored, stored.elder)) == set()
    assert then - words_in(exported(stored, newcomer)) == set()
    assert {recording.file.read() for recording in Recording.objects.filter(conversation__elder=newcomer)} == sounds


def test_migrations_go_down_and_up_on_a_filled_database(stored):
    """As far as the apps' initial migrations. check_migrations.py goes on to nothing, which takes much longer."""
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    steps = {(step.app_label, step.name): step for step, _ in executor.migration_plan(graph.leaf_nodes(), True)}
    assert [key for key, step in steps.items() if not all(change.reversible for change in step.operations)] == []
    ours = {app.label for app in apps.get_app_configs() if app.name.startswith(OURS)}
    later = [key for key in steps if key[0] in ours and not (steps[key].initial or key in graph.root_nodes())]
    undone = {key for start in later for key in graph.backwards_plan(start)}
    before, counts, words = schema(), row_counts(), rows(HER_WORDS)

    applied = list(steps)
    for key in [key for key in reversed(steps) if key in undone]:
        applied.remove(key)
        # `migrate` would first rebuild every model at every step of the whole history.
        state = graph.make_state(applied, real_apps=executor.loader.unmigrated_apps)
        assert state.apps
        executor.unapply_migration(state, steps[key])
    assert schema() != before
    left = {name.partition(".")[0] for name in columns()}
    MigrationExecutor(connection).migrate(graph.leaf_nodes())
    assert (schema(), rows(HER_WORDS)) == (before, words)
    assert [table for table, count in row_counts().items() if table in left and count != counts[table]] == []
