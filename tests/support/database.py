import time

from django.apps import apps
from django.db import OperationalError, connection, transaction

EMPTY_THE_APPEND_ONLY = """DO $$ BEGIN
    IF EXISTS (SELECT FROM opsconfig_change UNION ALL SELECT FROM opsconfig_personaversion) THEN
        TRUNCATE opsconfig_personaversion, opsconfig_release CASCADE;
    END IF;
END $$"""


def everything_stored(*, except_models=()):
    """Every value in every table, as one text to search."""
    models = [model for model in apps.get_models() if model not in except_models]
    return "\n".join(
        str(value)
        for model in models
        for row in model._base_manager.values_list()
        for value in row
        if not isinstance(value, bytes | memoryview)
    )


def empty_tables(_test_case=None):
    """Django's own flush truncates every table and makes each permission again, which takes longer than most tests."""
    kept = {"auth_permission", "django_content_type"}
    tables = set(connection.introspection.django_table_names()) - kept
    # Keys are checked only at the commit. Triggers look from a turn to its conversation, and write search entries.
    order = [*sorted(tables, reverse=True), "search_entry"]
    statements = f"LOCK {', '.join(order)} NOWAIT; {EMPTY_THE_APPEND_ONLY}; " + "; ".join(
        f"DELETE FROM {table}" for table in order
    )
    deadline = time.monotonic() + 60
    while True:
        try:
            with transaction.atomic(), connection.cursor() as cursor:
                cursor.execute(statements)
            return
        except OperationalError:
            # A web process may still be closing a call, and waiting for its tables could deadlock with it.
            if time.monotonic() > deadline:
                raise
            time.sleep(0.05)
