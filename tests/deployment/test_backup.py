"""The restore drill, and all that a restore refuses."""

import json
import os
import stat
import subprocess
from unittest.mock import Mock

import pytest
from django.core.files.storage import FileSystemStorage
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from config.backup import aside, container, making, media, reapplying, target
from config.cli import backend
from config.home import SetupError
from core.access import Purpose, access_elder
from core.custody import ledger, personal_data
from core.media import files
from core.models import DoomedFile, Elder, LedgerEntry, Recording, Turn
from tests.deployment.drill import PRINT_CONTENTS, contents
from tests.launcher.installation import Installation
from tests.support.factories import ElderFactory, caregiver, voiced


@pytest.fixture
def small(apart):
    elder = ElderFactory(consents=["conversations", "family", "audio"])
    voiced(elder, "我老家在宁波。")
    return access_elder(caregiver(elder), elder.pk, Purpose.MANAGE)


def rewritten(path, change):
    """With checksums that fit. `change` takes a member's name and bytes, and gives them back."""
    copy = path.with_suffix(".changed")
    with path.open("rb") as source, copy.open("wb") as file, container.writing(file) as backup:
        for name, content in container.members(source):
            if name != container.CHECKSUMS:
                backup.add(*change(name, content.read()))
    return copy


def described_as(path, **fields):
    def change(name, content):
        return name, json.dumps(json.loads(content) | fields).encode() if name == "manifest.json" else content

    return rewritten(path, change)


def test_a_new_machine_gets_every_row_and_file_and_opens_what_is_encrypted(family, back_up, tmp_path):
    before, path = contents(), back_up()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert len(before["files"]) > 3 and {"address": "son@example.org"} in before["opened"]

    (unpacked := tmp_path / "unpacked").mkdir()
    subprocess.run(["tar", "-xf", path], cwd=unpacked, check=True)
    subprocess.run(["sha256sum", "--check", "--quiet", "SHA256SUMS"], cwd=unpacked, check=True)

    machine = Installation(tmp_path / "new-home", tmp_path)
    restored = machine.run("restore", str(path))
    assert restored.code == 0, restored.stderr
    assert "No ledger of erasures was found" in restored.stderr
    assert json.loads(machine.python(PRINT_CONTENTS).finish().stdout) == before


def test_a_backup_is_of_one_moment_and_honours_an_erasure_made_meanwhile(
    small, back_up, move_to_an_empty_database, monkeypatch
):
    def busy(*arguments, add_media=making._add_media):
        personal_data.erase_recordings(small)
        voiced(small.elder, "这一句说得晚了。")
        return add_media(*arguments)

    monkeypatch.setattr(making, "_add_media", busy)
    path = back_up()
    move_to_an_empty_database()
    call_command("restore", path, "--replace")
    assert [turn.text for turn in Turn.objects.all()] == ["我老家在宁波。"]
    assert not Recording.objects.exists() and not list(media.held())


def test_what_is_refused_changes_nothing(small, back_up, move_to_an_empty_database, settings, monkeypatch, tmp_path):
    path = back_up()
    move_to_an_empty_database()
    call_command("restore", path, "--replace")
    voiced(small.elder, "这是后来说的。")
    before, whole = contents(), path.read_bytes()

    def refused(file, reason, *options):
        with pytest.raises(SetupError, match=reason):
            call_command("restore", file, *options)

    def flipped(place):
        return whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]

    places = (700, len(whole) // 2, len(whole) - 30, len(whole) - 6)
    for damaged in (b"", b"not a backup", whole[:-1], whole[: len(whole) // 2], *map(flipped, places)):
        (file := tmp_path / "damaged").write_bytes(damaged)
        refused(file, "damaged", "--replace")
    climbing = rewritten(path, lambda name, content: (name.replace("media/", "media/../"), content))
    refused(climbing, "damaged", "--replace")
    refused(described_as(path, format=2), "newer Weilu", "--replace")
    refused(described_as(path, migrations=[["core", "9999_to_come"]]), "newer Weilu", "--replace")
    refused(described_as(path, postgresql=99), "PostgreSQL 99", "--replace")
    cut = rewritten(path, lambda name, content: (name, content[:-2000] if "database/" in name else content))
    with_more = rewritten(cut.rename(tmp_path / "cut"), lambda name, content: (name.replace("opus", "erased"), content))
    refused(with_more, "the database is as it was", "--replace")
    with monkeypatch.context() as patch:
        patch.setattr(FileSystemStorage, "_save", Mock(side_effect=OSError))
        refused(tmp_path / "cut", "the database is as it was", "--replace")
    refused(described_as(path, key_fingerprint="another's"), "add --replace")
    with backend.connect_directly():
        refused(path, "Weilu is running", "--replace")
    monkeypatch.setenv("SECRET_KEY", "another")
    settings.SECRET_KEY = "another"
    refused(path, "Set SECRET_KEY", "--replace")
    assert contents() == before

    with backend.connect_directly():
        call_command("restore", path, "--replace", "--while-running", "--with-another-key")
    assert Turn.objects.count() == len(list(media.held())) == 1


def test_an_older_backup_is_migrated_and_an_interrupted_restore_stops_all_else(
    small, back_up, move_to_an_empty_database, monkeypatch
):
    path = back_up()
    move_to_an_empty_database()
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(reapplying, "reapply", exit)
        call_command("restore", path, "--replace")
    for command in (backend.migrate, back_up):
        with pytest.raises(SetupError, match="interrupted"):
            command()
    assert path.exists() and not list(path.parent.glob(".weilu.backup*"))
    with backend.connect_directly() as session:
        backend.disconnect()
        assert target.check(session, while_running=False) is target.Contents.NOTHING

    # As it was before sessions had a table.
    with connection.cursor() as cursor:
        cursor.execute(f"DROP TABLE django_session, {backend.UNFINISHED_RESTORE}")
    MigrationRecorder.Migration.objects.filter(app="sessions").delete()
    call_command("restore", back_up(), "--replace")
    assert not backend.pending_migrations() and "django_session" in connection.introspection.table_names()
    assert Elder.objects.get() == small.elder


def test_going_back_to_its_own_backup_needs_no_flag_and_can_be_undone(
    small, back_up, move_to_an_empty_database, monkeypatch, tmp_path
):
    monkeypatch.setattr(aside, "home", lambda: tmp_path)
    path = back_up()
    move_to_an_empty_database()
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE django_migrations (); CREATE TABLE shop_order ()")
    with pytest.raises(SetupError, match="not Weilu's"):
        call_command("restore", path, "--replace")
    with connection.cursor() as cursor:
        cursor.execute("DROP TABLE shop_order")
    call_command("restore", path, "--replace")

    voiced(small.elder, "这是后来说的。")
    before = contents()
    call_command("restore", path)
    assert Turn.objects.count() == len(list(media.held())) == 1
    aside.expire()
    (kept,) = tmp_path.glob("before-restore-*")
    call_command("restore", kept, "--replace")
    assert contents() == before
    os.utime(kept, (0, 0))
    aside.expire()
    assert not kept.exists()


def test_a_worse_backup_never_takes_the_place_of_a_better(small, back_up, settings, tmp_path):
    whole = (path := back_up()).read_bytes()
    (notes := tmp_path / "notes").write_text("mine")
    for file, reason in ((notes, "no Weilu backup"), (described_as(path, key_fingerprint="x"), "another Weilu")):
        with pytest.raises(SetupError, match=reason):
            call_command("backup", str(file))

    settings.MEDIA_ROOT = tmp_path / "unmounted"
    for _ in range(2):
        with pytest.raises(CommandError, match="lacks 1 files"):
            back_up()
    assert (tmp_path / "weilu.backup.before-loss").read_bytes() == whole != path.read_bytes()

    personal_data.erase_elder(small)
    with pytest.raises(SetupError, match="this Weilu has none"):
        back_up()


def test_a_ledger_that_cannot_be_written_fails_no_erasure_and_catches_up(small, back_up, settings, tmp_path):
    settings.ERASURE_LEDGER = tmp_path / "unmounted" / "erasures.jsonl"
    personal_data.erase_recordings(small)
    assert not Recording.objects.exists() and LedgerEntry.objects.get().content
    assert b'"what": "recordings"' in back_up().read_bytes()
    settings.ERASURE_LEDGER.parent.mkdir()
    settings.ERASURE_LEDGER.write_text('{"id": "half a li')
    ledger.copy_out()
    assert [entry["what"] for entry in ledger.entries()] == ["recordings"] and not LedgerEntry.objects.get().content


def test_a_file_that_storage_fails_to_delete_goes_later(small, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(FileSystemStorage, "delete", Mock(side_effect=OSError))
        personal_data.erase_recordings(small)
    assert not Recording.objects.exists() and list(media.held())
    files.sweep()
    assert not list(media.held()) and not DoomedFile.objects.exists()
