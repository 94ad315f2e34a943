"""Erasure reaches every table and every file, and what is kept has a limit."""

from datetime import timedelta
from pathlib import Path

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection

from core import clock
from core.access import Purpose, access_elder
from core.custody import personal_data, tables
from core.models import Elder, Organisation, Recording, User, Visit
from core.work import jobs
from memory import changes
from memory.models import Memory
from memory.search.models import Entry, Layer
from tests.portal.family import settled_family, url
from tests.support.chores import enforce_retention
from tests.support.factories import remembered, voiced

FREE_OF_PERSONAL_DATA = {
    "auth.Group",
    "auth.Group_permissions",
    "auth.Permission",
    "contenttypes.ContentType",
    "core.Attempt",
    "core.Chore",
    "core.DoomedFile",
    "core.LedgerEntry",
    "evaluation.Baseline",
    "evaluation.Listening",
    "evaluation.Run",
    "evaluation.Take",
    "opsconfig.AgentBundle",
    "opsconfig.Change",
    "opsconfig.Checkpoint",
    "opsconfig.DeviceGroup",
    "opsconfig.PersonaVersion",
    "opsconfig.Release",
    "opsconfig.Release_groups",
    "safety.CrisisNumbers",
    "search.Article",
    "sessions.Session",
    "usage.Price",
    "usage.Tally",
    "viking.Pace",
}
ERASED_BY_A_TRIGGER = {"search.Entry"}
OUTLIVE_HER_TO_DELETE_COPIES = {"viking.Identity", "viking.Record"}
TABLES = apps.get_models(include_auto_created=True)


def filled():
    # Runs the triggers that wait for a commit.
    connection.check_constraints()
    # An erased entry of the index stays for a day, emptied, so that other processes learn of it.
    assert not Entry.objects.exclude(gone=True, terms=None, vectors=None).exclude(layer=Layer.LIBRARY).exists()
    labels = {table._meta.label for table in TABLES if table._default_manager.exists()}
    return labels - FREE_OF_PERSONAL_DATA - ERASED_BY_A_TRIGGER


def files(settings):
    return {path for path in Path(settings.MEDIA_ROOT).rglob("*") if path.is_file()}


def test_every_table_goes_with_its_owner_or_is_declared_free_of_personal_data():
    unowned = {t._meta.label for t in TABLES if not any(tables.path_to(o, t) for o in (Elder, Organisation, User))}
    assert unowned - FREE_OF_PERSONAL_DATA - ERASED_BY_A_TRIGGER == OUTLIVE_HER_TO_DELETE_COPIES
    with_files = {t._meta.label for t in TABLES if tables.file_fields(t) and not tables.path_to(Elder, t)}
    assert with_files == {"evaluation.Take"}


@pytest.fixture
def lived(db, settings, client):
    before = files(settings)
    family = settled_family()
    family.elder.consents.create(kind="audio", basis="own")
    voiced(family.elder, "我老家在宁波。")
    changes.note(family.elder)
    jobs.drain(family.elder)
    client.force_login(family.daughter)
    client.get(url("stories", family.elder))
    family.files = files(settings) - before
    assert family.files
    return family


def test_erasing_her_leaves_only_the_accounts_and_the_record_that_it_was_done(
    lived, settings, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        personal_data.erase_elder(access_elder(lived.daughter, lived.elder.pk, Purpose.MANAGE))
    assert filled() == {f"core.{name}" for name in ("AuditEvent", "Family", "Membership", "Organisation", "User")}
    assert not lived.files & files(settings)


def test_erasing_an_organisation_leaves_nothing(lived, settings, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        call_command("erase_organisation", lived.elder.organisation_id, "--name", "我们家")
    assert filled() == set()
    assert not lived.files & files(settings)


def test_retention_periods_are_settings(client, mother, managing, settings):
    client.force_login(managing.user)
    with clock.at(clock.now() - timedelta(days=400)):
        remembered(mother, "我从前爱喝咖啡。")
        client.get(url("memories", mother))
    with clock.at(clock.now() - timedelta(days=40)):
        voiced(mother, "我老家在宁波。")
    remembered(mother, "我爱喝茶。")
    assert Visit.objects.exists()
    enforce_retention()
    assert (Visit.objects.count(), Recording.objects.count(), mother.conversations.count()) == (0, 1, 3)
    settings.KEEP_DAYS = {**settings.KEEP_DAYS, "audio": 30, "conversations": 365}
    enforce_retention()
    assert (Recording.objects.count(), mother.conversations.count()) == (0, 2)
    assert [memory.content for memory in Memory.objects.all()] == ["我爱喝茶。"]
