"""What a restore drill compares. It is imported in other processes too, so it needs no fixture."""

import hashlib
import json

from django.core.files.storage import default_storage
from django.db import connection

from config.backup import media
from core.notifications import vault
from core.notifications.models import Channel

PRINT_CONTENTS = "from tests.deployment.drill import print_contents; print_contents()"
DEFINITIONS = """
    SELECT indexname FROM pg_indexes WHERE schemaname = 'public'
    UNION ALL SELECT conname FROM pg_constraint WHERE connamespace = 'public'::regnamespace
    UNION ALL SELECT pg_get_triggerdef(oid) || tgenabled::text FROM pg_trigger WHERE NOT tgisinternal
    UNION ALL SELECT pg_get_functiondef(oid) FROM pg_proc WHERE pronamespace = 'public'::regnamespace
"""


def contents():
    """Every row, sequence, definition and file, and what the encrypted fields open to."""
    found = {}
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            # The id of the transaction that wrote a search entry means nothing on another server.
            cursor.execute(f"SELECT md5((to_jsonb(each) - 'writer')::text) FROM {table} AS each ORDER BY 1")
            found[table] = [digest for (digest,) in cursor.fetchall()]
        cursor.execute("SELECT sequencename, last_value FROM pg_sequences")
        found["sequences"] = dict(cursor.fetchall())
        cursor.execute(DEFINITIONS)
        found["definitions"] = sorted(definition for (definition,) in cursor.fetchall())
    found["files"] = {name: _digest(name) for name in media.held()}
    found["opened"] = [vault.unlock(channel.details) for channel in Channel.objects.order_by("pk")]
    return found


def print_contents():
    print(json.dumps(contents()))


def _digest(name):
    with default_storage.open(name) as file:
        return hashlib.sha256(file.read()).hexdigest()
