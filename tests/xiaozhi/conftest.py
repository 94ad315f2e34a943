import asyncio
import os
import socket
import subprocess
import sys
from contextlib import suppress
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest
from django.db import connection

from companion.privacy import pairings
from devices import pairing
from devices.simulator import boot
from tests.devices.conftest import eventually, managing
from tests.support.factories import ElderFactory
from tests.support.openai_server import OpenAIServer


@pytest.fixture(scope="package")
def providers():
    with OpenAIServer() as server:
        yield server


@pytest.fixture(scope="package")
def web(django_db_setup, providers):
    """The web process of `weilu up`, on the tests' database and loopback providers."""
    database = urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{connection.settings_dict['NAME']}").geturl()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        process = subprocess.Popen(
            [sys.executable, "-m", "config.embedded.web", str(listener.fileno())],
            env=os.environ | {"DATABASE_URL": database} | providers.environment("LLM", "STT", "TTS"),
            pass_fds=[listener.fileno()],
            stdin=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
        )

    def healthy():
        assert process.poll() is None
        with suppress(OSError), build_opener(ProxyHandler({})).open(f"{address}/healthz", timeout=60):
            return True

    # It starts at the first byte of its input, and stops at the end of it.
    with process:
        process.stdin.write(b"\n")
        eventually(healthy)
        yield address


@pytest.fixture
def ota_url(web, transactional_db):
    return f"{web}/ota/"


@pytest.fixture
def scope(db):
    return managing(ElderFactory(end_of_turn_ms=500))


@pytest.fixture
def new_device(ota_url, scope):
    def pair():
        booted = asyncio.run(boot.check_in(ota_url, boot.Identity()))
        # As if she had been told of it, so that each reply is the scripted one alone.
        pairings.note_announced(scope, [pairing.pair(scope, booted.code).pk])
        return booted

    return pair
