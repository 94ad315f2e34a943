import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import numpy as np
import pytest
from django.db import connection

from config.embedded.web import MAX_MESSAGE_BYTES
from core.access import Purpose, access_elder
from devices import pairing
from providers.sound.audio import to_wav
from tests.support import browser, speech
from tests.support.browser import page  # noqa: F401
from tests.support.call_client import Tablet
from tests.support.factories import ElderFactory, caregiver
from tests.support.openai_server import OpenAIServer, Reply

SENTENCES = ("晚上出去走一走心里就舒坦了。", "路上的风也凉快。")


def eventually(condition):
    deadline = time.monotonic() + 90
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result


def managing(elder):
    return access_elder(caregiver(elder), elder.pk, Purpose.MANAGE)


def speak_slowly(providers):
    """Each sentence now lasts eight seconds, so that a test can break in."""
    wav = to_wav(0.1 * np.sin(np.arange(8 * 24_000) * 0.1), 24_000)
    providers.script(Reply(body=wav, headers={"Content-Type": "audio/wav"}), route="speech")


@pytest.fixture(scope="package")
def loopback():
    with OpenAIServer() as server:
        yield server


@pytest.fixture
def providers(loopback):
    """For an elder who allows outside services, any speech is WALK and any reply is SENTENCES, in short tones."""
    loopback.requests.clear()
    loopback.script("".join(SENTENCES))
    loopback.script(speech.WALK, route="transcriptions")
    loopback.script("", route="speech")
    return loopback


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    """Its microphone says WALK once, and it finds the server at tablet.test too, which is no secure origin."""
    wav = speech.write_wav(tmp_path_factory.mktemp("microphone") / "walk.wav", speech.recording([speech.WALK]))
    names = ("--host-resolver-rules=MAP tablet.test 127.0.0.1", "--no-proxy-server")
    with browser.driver() as driver, browser.launched(driver.chromium, *browser.microphone_playing(wav), *names) as own:
        yield own


@pytest.fixture(scope="package")
def daphne(django_db_setup, loopback):
    """The real web process on the tests' database. It cancels a dropped socket's handler at once, not in 10 s."""
    database = urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{connection.settings_dict['NAME']}").geturl()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        options = ["--fd", str(listener.fileno()), "--application-close-timeout", "0", "--verbosity", "0"]
        options += ["--websocket-max-message-size", str(MAX_MESSAGE_BYTES)]
        variables = {"DATABASE_URL": database, "WEILU_ALLOWED_HOSTS": "tablet.test"}
        process = subprocess.Popen(
            [sys.executable, "-m", "daphne", *options, "config.asgi:application"],
            env=os.environ | variables | loopback.environment("LLM", "STT", "TTS"),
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
def server(daphne, providers, transactional_db):
    return daphne


@pytest.fixture
def scope(db):
    return managing(ElderFactory())


@pytest.fixture
def tablet(server, scope):
    tablet = Tablet(server)
    pairing.pair(scope, tablet.code)
    return tablet
