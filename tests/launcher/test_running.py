"""What holds while `weilu up` is running."""

import http.client
import re
import socket
from contextlib import closing, suppress

import psutil
import psycopg
import pytest
import redis
from websockets.exceptions import ConnectionClosedError
from websockets.sync.client import connect

from tests.launcher.installation import Installation, alive

MEBIBYTE = 1024 * 1024
PAIRED_TOKEN = """
from devices import identity, pairing
from tests.support.factories import ElderFactory
device, token = identity.admit("127.0.0.1")
pairing.pair_as_operator(ElderFactory(), device.code)
print(token)
"""


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("running")
    installation = Installation(folder / "home", folder)
    yield installation
    installation.close()


@pytest.fixture(scope="module")
def up(running):
    command = running.up()
    yield command
    children = command.descendants()
    command.process.terminate()
    assert command.finish().code == 0
    assert not alive(children)
    assert "Traceback" not in command.stderr
    assert " ERROR " not in command.stderr


def port_of(running, program):
    return int((running.home / "run" / f"{program}.port").read_text())


def test_it_says_where_to_begin_and_those_pages_answer(up):
    assert f"Create the first account:  http://127.0.0.1:{up.port}/signup/" in up.stdout
    assert [up.get(path) for path in ("/healthz", "/signup/", "/talk/")] == [200, 200, 200]


def test_a_second_up_points_to_the_first(running, up):
    second = running.run("up", "--port", "0")
    assert second.code == 1
    assert f"already running at http://127.0.0.1:{up.port}" in second.stderr
    assert up.get("/healthz") == 200


def test_the_services_want_a_password_and_never_run_as_root(running, up):
    for user in ("weilu", "postgres"):
        with pytest.raises(psycopg.OperationalError, match=r"password authentication failed|no pg_hba\.conf entry"):
            psycopg.connect(host="127.0.0.1", port=port_of(running, "postgres"), user=user, password="guess")
    with pytest.raises(redis.AuthenticationError):
        redis.Redis.from_url(f"redis://127.0.0.1:{port_of(running, 'valkey-server')}").ping()
    assert running.server("postgres").uids().real != 0
    assert running.server("valkey-server").uids().real != 0
    assert running.home.stat().st_mode & 0o077 == 0


def test_no_secret_shows_in_a_command_line_or_in_the_doctors_report(running, up):
    doctor = running.run("doctor")
    assert doctor.code == 0, doctor.stdout
    verified = re.findall(r"^verified +(\w+)", doctor.stdout, re.MULTILINE)
    assert {"database", "migrations", "broker", "worker", "scheduler", "storage"} <= set(verified)
    shown = doctor.stdout + doctor.stderr + up.stdout + up.stderr
    for process in up.descendants():
        with suppress(psutil.NoSuchProcess):
            shown += " ".join(process.cmdline())
    for name in ("secret_key", "postgres_password", "valkey_password"):
        assert (running.home / name).read_text() not in shown


def test_addresses_are_not_logged(up):
    assert up.get("/nowhere/?token=private-token") == 404
    assert "private-token" not in up.stdout + up.stderr


def test_a_request_that_announces_too_large_a_body_is_refused_at_once(up):
    with socket.create_connection(("127.0.0.1", up.port)) as connection:
        connection.sendall(b"POST /signup/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000000\r\n\r\n")
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_a_chunked_body_is_refused_when_it_passes_the_limit(up):
    with closing(http.client.HTTPConnection("127.0.0.1", up.port)) as connection:
        connection.request("POST", "/signup/", body=(bytes(MEBIBYTE) for _ in range(2)))
        response = connection.getresponse()
        assert (response.status, response.read()) == (413, b"A request may be 1048576 bytes at most.\n")
    assert up.get("/healthz") == 200


def test_a_websocket_message_past_the_limit_closes_the_socket(running, up):
    token = running.python(PAIRED_TOKEN).finish().stdout.split()[-1]
    host = f"127.0.0.1:{up.port}"
    cookie = {"Cookie": f"weilu_device={token}"}
    with connect(f"ws://{host}/ws/talk/", origin=f"http://{host}", additional_headers=cookie, proxy=None) as call:
        call.send(bytes(256 * 1024 + 2))
        with pytest.raises(ConnectionClosedError):
            list(call)
    assert up.get("/healthz") == 200
