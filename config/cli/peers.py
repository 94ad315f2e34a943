"""Keeps out a process whose key or storage differs from that of the others on its database.

It would seem to work, and yet open no contact's details, and write recordings where no other process finds them.
Each process names its connections with a digest of the two, so nothing is stored that could go stale.
"""

import os

from django.conf import settings
from django.utils.crypto import salted_hmac

from config.cli import backend
from config.home import SetupError

PEERS = """
    SELECT split_part(application_name, ' ', 3), split_part(application_name, ' ', 4) FROM pg_stat_activity
    WHERE datname = current_database() AND application_name LIKE 'weilu % % %'
"""


def join(role: str) -> None:
    bucket = settings.STORAGES["default"].get("OPTIONS", {})
    place = f"{bucket['bucket_name']}/{bucket['location']}" if bucket else str(settings.MEDIA_ROOT)
    key, storage = _digest("key"), _digest(place)
    with backend.connect_directly() as session:
        for their_key, their_storage in session.execute(PEERS):
            if their_key != key:
                raise SetupError("The other processes on this database have another SECRET_KEY. Give all the same.")
            if their_storage != storage:
                raise SetupError(
                    "The other processes on this database keep their files elsewhere. "
                    "Give all the same WEILU_S3_ settings or, on one machine, the same WEILU_HOME."
                )
    os.environ["PGAPPNAME"] = f"weilu {role} {key} {storage}"


def _digest(text: str) -> str:
    return salted_hmac(__name__, text, algorithm="sha256").hexdigest()[:8]
