"""Management commands, and the services that they start for themselves."""

import os
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.launcher.installation import alive

USERS = "from core.models import User; print(User.objects.count())"


def test_two_commands_at_once_on_a_new_folder_print_only_their_own_output(new_weilu):
    commands = [new_weilu.python(USERS), new_weilu.python(USERS)]
    assert [(command.finish().code, command.stdout) for command in commands] == [(0, "0\n"), (0, "0\n")]
    assert not (new_weilu.home / "postgres" / "postmaster.pid").exists()


@pytest.mark.parametrize(("arguments", "code"), [([], 0), (["shell", "--help"], 0), (["no_such_command"], 1)])
def test_help_and_typing_slips_start_nothing(new_weilu, arguments, code):
    assert new_weilu.run(*arguments).code == code
    assert not (new_weilu.home / "run").exists()


def test_a_terminated_command_stops_its_services(weilu):
    command = weilu.python("import sys; print('begun', flush=True); sys.stdin.read()")
    command.printed("begun")
    servers = [weilu.server("postgres"), weilu.server("valkey-server")]
    command.process.terminate()
    assert command.process.wait() == 143
    assert not alive(servers)


def test_servers_whose_keepers_were_killed_are_adopted_and_then_stopped(weilu):
    command = weilu.python("import sys; print('begun', flush=True); sys.stdin.read()")
    command.printed("begun")
    servers = [weilu.server("postgres"), weilu.server("valkey-server")]
    for server in servers:
        server.parent().kill()
    command.process.kill()
    assert alive(servers) == servers

    assert weilu.python(USERS).finish().stdout == "0\n"
    assert not alive(servers)


def test_a_lost_database_password_is_replaced(weilu):
    weilu.python(USERS).finish()
    (weilu.home / "postgres_password").unlink()
    assert weilu.python(USERS).finish().stdout == "0\n"


def test_redis_url_replaces_the_broker_alone(weilu):
    outside = os.environ["REDIS_URL"]
    command = weilu.python(f"{USERS}; from django.conf import settings; print(settings.REDIS_URL)", REDIS_URL=outside)
    assert command.finish().stdout == f"0\n{outside}\n"


def test_a_database_of_another_version_is_left_alone(new_weilu):
    (new_weilu.home / "postgres").mkdir(parents=True)
    (new_weilu.home / "postgres" / "PG_VERSION").write_text("9.6\n")
    command = new_weilu.python(USERS).finish()
    assert command.code == 1
    assert "was made by PostgreSQL 9.6" in command.stderr


class BrokenMirror(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(403)

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


def test_a_failed_download_says_what_to_do(new_weilu):
    with ThreadingHTTPServer(("127.0.0.1", 0), BrokenMirror) as mirror, tempfile.TemporaryDirectory() as cache:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        os.chmod(cache, 0o755)  # or root would use the system's cache, which is full
        channel = f"http://me:hidden-words@127.0.0.1:{mirror.server_port}/conda-forge"
        up = new_weilu.run("up", "--port", "0", WEILU_CACHE=cache, WEILU_CONDA_CHANNEL=channel)
        mirror.shutdown()
    assert up.code == 1
    assert "Could not download PostgreSQL and Valkey. Check the network" in up.stderr
    assert "Traceback" not in up.stderr
    assert "hidden-words" not in up.stderr
