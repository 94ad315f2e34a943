"""Starting, stopping and crashing. A start loads the models, so each test follows one installation a long way."""

import signal
import socket
from contextlib import suppress

import psutil

from tests.launcher.installation import alive, eventually

STORE = "from django.contrib.sessions.backends.db import SessionStore as S; s = S(); s.create(); print(s.session_key)"
COUNT = "from django.contrib.sessions.models import Session; print(Session.objects.filter(pk={!r}).count())"
ADDRESS = "from core import site; print(site.address())"


def test_it_recovers_from_a_kill_of_everything_and_leaves_no_orphans_when_killed_alone(weilu):
    first = weilu.up()
    key = weilu.python(STORE).finish().stdout.strip()

    everything = [psutil.Process(first.process.pid), *first.descendants()]
    for number in (signal.SIGSTOP, signal.SIGKILL):  # frozen first, so that none can tidy up after another
        for process in everything:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)
    assert (weilu.home / "postgres" / "postmaster.pid").exists()

    second = weilu.up()
    assert second.get("/healthz") == 200
    asked = weilu.python(f"{COUNT.format(key)}; {ADDRESS}").finish()
    assert asked.stdout == f"1\nhttp://127.0.0.1:{second.port}\n"

    orphans = second.descendants()
    second.process.kill()
    eventually(lambda: not alive(orphans))
    assert not (weilu.home / "postgres" / "postmaster.pid").exists()


def test_it_shares_the_services_with_a_command_that_outlasts_it(weilu):
    query = "from core.models import User; User.objects.count()"
    command = weilu.python(f"import sys; print('begun', flush=True); sys.stdin.read(); {query}; print('done')")
    command.printed("begun")
    servers = [weilu.server("postgres"), weilu.server("valkey-server")]

    up = weilu.up()
    children = up.descendants()
    up.process.send_signal(signal.SIGINT)
    assert up.finish().code == 0
    assert not alive(children)
    assert alive(servers) == servers

    assert command.finish().stdout == "begun\ndone\n"
    assert not alive(servers)


def test_a_taken_port_is_named_before_anything_starts(new_weilu):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        up = new_weilu.run("up", "--port", str(port))
    assert up.code == 1
    assert up.stderr == f"weilu: Port {port} is in use by another program. Choose another with --port.\n"
    assert not (new_weilu.home / "postgres").exists()


def test_an_unreachable_database_stops_it_without_showing_the_password(new_weilu, closed_port):
    url = f"postgresql://weilu:hidden-words@127.0.0.1:{closed_port}/weilu"
    up = new_weilu.run("up", "--port", "0", DATABASE_URL=url)
    assert up.code == 1
    assert "Cannot reach the database (DATABASE_URL)" in up.stderr
    assert "hidden-words" not in up.stderr
    assert "Traceback" not in up.stderr
    assert not (new_weilu.home / "postgres").exists()
