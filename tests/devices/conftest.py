import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest
from django.db import connection

from core.access import Purpose, access_elder
from devices import pairing
from tests.support.browser import chromium, page  # noqa: F401
from tests.support.call_client import Tablet
from tests.support.factories import ElderFactory, caregiver


def eventually(condition):
    deadline = time.monotonic() + 300
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)
    return result


def managing(elder):
    return access_elder(caregiver(elder), elder.pk, Purpose.MANAGE)


@pytest.fixture(scope="package")
def daphne(django_db_setup):
    """The real web process on the tests' database. It cancels a dropped socket's handler at once, not in 10 s."""
    database = urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{connection.settings_dict['NAME']}").geturl()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        options = ["--fd", str(listener.fileno()), "--application-close-timeout", "0", "--verbosity", "0"]
        process = subprocess.Popen(
            [sys.executable, "-m", "daphne", *options, "config.asgi:application"],
            env=os.environ | {"DATABASE_URL": database, "WEILU_ALLOWED_HOSTS": "tablet.test"},
            pass_fds=[listener.fileno()],
        )

    def healthy():
        assert process.poll() is None
        with suppress(OSError), build_opener(ProxyHandler({})).open(f"{address}/healthz", timeout=60):
            return True

    with process:
        try:
            eventually(healthy)
            yield address
        finally:
            process.terminate()


@pytest.fixture
def server(daphne, transactional_db):
    return daphne


@pytest.fixture
def scope(db):
    return managing(ElderFactory())


@pytest.fixture
def tablet(server, scope):
    tablet = Tablet(server)
    pairing.pair(scope, tablet.code)
    return tablet
