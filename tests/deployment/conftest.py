from uuid import uuid4

import pytest
from django.core.management import call_command
from django.db import connection

from config.cli import backend
from core.custody import ledger
from core.models import Consent
from core.notifications import vault
from core.notifications.models import Channel, Contact
from tests.portal.family import settled_family
from tests.support.factories import voiced


@pytest.fixture
def apart(transactional_db, settings, tmp_path):
    """Files and a ledger that no other test has written to."""
    settings.MEDIA_ROOT, settings.ERASURE_LEDGER = tmp_path / "media", tmp_path / "erasures.jsonl"


@pytest.fixture
def family(apart):
    family = settled_family()
    family.elder.consents.get_or_create(kind=Consent.Kind.AUDIO, withdrawn_at=None, defaults={"basis": "own"})
    voiced(family.elder, "我老家在宁波。")
    details = vault.lock({"address": "son@example.org"})
    Channel.objects.create(contact=Contact.objects.first(), means="email", label="son", details=details)
    ledger.copy_out()
    return family


@pytest.fixture
def back_up(apart, tmp_path):
    def made():
        call_command("backup", str(path := tmp_path / "weilu.backup"))
        return path

    return made


@pytest.fixture
def move_to_an_empty_database(apart):
    """The files and the ledger stay, as when a database is lost."""
    original, name = connection.settings_dict["NAME"], f"restored_{uuid4().hex}"

    def use(database):
        backend.disconnect()
        connection.settings_dict["NAME"] = database

    with backend.connect_directly() as session:
        session.execute(f"CREATE DATABASE {name}")
        yield lambda: use(name)
        use(original)
        session.execute(f"DROP DATABASE {name} WITH (FORCE)")
