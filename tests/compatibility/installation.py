"""An empty installation within the test's process: a database, a media folder and a ledger of its own."""

import os
from contextlib import contextmanager
from unittest import mock
from uuid import uuid4

import psycopg
from django.apps import apps
from django.contrib.contenttypes.models import ContentType
from django.db import connection
from django.test import override_settings

from config.cli import backend

KEY = "the-key-of-the-stored-releases-which-hold-only-invented-people"
COLUMNS = """SELECT table_name || '.' || column_name, udt_name, character_maximum_length,
    is_nullable = 'YES' OR column_default IS NOT NULL OR is_identity = 'YES' OR is_generated <> 'NEVER'
    FROM information_schema.columns WHERE table_schema = 'public' ORDER BY 1"""
OBJECTS = """SELECT conrelid::regclass || ' ' || pg_get_constraintdef(oid) FROM pg_constraint
        WHERE connamespace = 'public'::regnamespace AND contype IN ('f', 'p', 'u') UNION ALL
    SELECT conname FROM pg_constraint WHERE connamespace = 'public'::regnamespace AND contype = 'c' UNION ALL
    SELECT indexname FROM pg_indexes WHERE schemaname = 'public' UNION ALL
    SELECT tgname FROM pg_trigger WHERE NOT tgisinternal UNION ALL
    SELECT proname FROM pg_proc WHERE pronamespace = 'public'::regnamespace"""


@contextmanager
def installation(folder):
    name, usual = f"stored_{uuid4().hex}", connection.settings_dict["NAME"]
    own = override_settings(SECRET_KEY=KEY, MEDIA_ROOT=folder / "media", ERASURE_LEDGER=folder / "erasures.jsonl")
    with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        _use(name)
        try:
            with own, mock.patch.dict(os.environ, SECRET_KEY=KEY):
                yield
        finally:
            _use(usual)
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


def rows(sql):
    with connection.cursor() as cursor:
        cursor.execute(sql)
        return cursor.fetchall()


def columns():
    """Each with its type, its length, and whether an INSERT may leave it out."""
    return {name: facts for name, *facts in rows(COLUMNS)}


def schema():
    return columns(), sorted(name for (name,) in rows(OBJECTS))


def row_counts():
    return {model._meta.db_table: model._base_manager.count() for model in apps.get_models(include_auto_created=True)}


def _use(name):
    backend.disconnect()
    connection.settings_dict["NAME"] = name
    ContentType.objects.clear_cache()
