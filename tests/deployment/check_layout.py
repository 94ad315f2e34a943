"""Weilu on more than one machine, as far as one machine can show it. It takes minutes, so it runs only by name:

./run test tests/deployment/check_layout.py
"""

import io
import json
import shutil
import signal
import subprocess
from contextlib import contextmanager
from http.cookies import SimpleCookie
from types import SimpleNamespace

import pytest
from django.core.files.storage import default_storage
from django.db import connection
from django.test import Client, override_settings
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from environ import Env
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from companion.imports.models import Import
from config.backup import media
from config.cli import backend
from core.access import Purpose, access_elder
from core.custody import ledger, personal_data
from core.models import Speaker, Turn
from core.notifications import contacts, details
from core.people import api_tokens
from devices import pairing
from memory.models import Memory
from tests.deployment.drill import PRINT_CONTENTS, contents
from tests.deployment.layout import DEPLOY, LOOPBACK, Layout, bare_environment, status, tool
from tests.launcher.installation import eventually
from tests.portal.family import settled_family, url
from tests.support import speech
from tests.support.call_client import Call
from tests.support.factories import ElderFactory, caregiver, voiced
from tests.support.receiver import Receiver
from tests.support.recordings import wav

DRAIN_SECONDS = 45


@pytest.fixture(scope="module")
def layout(tmp_path_factory, django_db_blocker):
    """This process joins it too, to set scenes and to look."""
    with Layout(tmp_path_factory.mktemp("layout")) as layout:
        layout.enter_context(pytest.MonkeyPatch.context()).setenv("AWS_EC2_METADATA_DISABLED", "true")
        layout.start_services()
        # All at once, on an empty database.
        layout.background = [
            layout.start(*command.split())
            for command in ("worker extraction", "worker media sync", "worker alerts", "scheduler")
        ]
        layout.webs = [layout.start_web(port, "--drain", str(DRAIN_SECONDS)) for port in layout.web_ports]
        bucket = {
            "BACKEND": "core.media.bucket.Bucket",
            "OPTIONS": {"bucket_name": "weilu", "location": "live", **layout.store},
        }
        storages = {
            "default": bucket,
            "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
        }
        layout.enter_context(
            override_settings(STORAGES=storages, S3_BUCKET="weilu", SECRET_KEY=layout.settings["SECRET_KEY"])
        )
        layout.enter_context(django_db_blocker.unblock())
        before, theirs = dict(connection.settings_dict), Env.db_url_config(layout.settings["DATABASE_URL"])
        backend.disconnect()
        connection.settings_dict.update({name: theirs[name] for name in ("NAME", "USER", "PASSWORD", "HOST", "PORT")})
        layout.callback(connection.settings_dict.update, before)
        layout.callback(backend.disconnect)
        eventually(lambda: get(layout, "/healthz").status == 200)
        yield layout


@pytest.fixture
def home(layout):
    """An elder, her daughter's session, and a tablet that was paired through the proxy."""
    elder = ElderFactory(consents=["conversations", "family", "audio"])
    scope = access_elder(caregiver(elder), elder.pk, Purpose.MANAGE)
    tablet = "weilu_device=" + SimpleCookie(get(layout, "/talk/").headers["Set-Cookie"])["weilu_device"].value
    device = pairing.pair(scope, json.loads(get(layout, "/talk/status/", Cookie=tablet).body)["code"])
    return SimpleNamespace(elder=elder, scope=scope, tablet=tablet, device=device, session=session_of(scope.user))


def session_of(user):
    client = Client()
    client.force_login(user)
    return f"sessionid={client.cookies['sessionid'].value}"


def get(layout, path, **headers):
    return ask(layout, "GET", path, None, headers)


def ask(layout, method, path, body, headers):
    with layout.connect() as proxy:
        proxy.request(method, path, body, headers)
        response = proxy.getresponse()
        return SimpleNamespace(status=response.status, headers=response.headers, body=response.read())


@contextmanager
def calling(layout, home, port=None):
    """Through the proxy, or straight to the web process on that port."""
    way = (
        {"uri": f"ws://{LOOPBACK}:{port}/ws/talk/"}
        if port
        else {"uri": f"wss://{LOOPBACK}:{layout.port}/ws/talk/", "ssl": layout.trust}
    )
    headers = {"Cookie": home.tablet}
    with connect(
        **way, origin=layout.address, additional_headers=headers, proxy=None, max_queue=None, open_timeout=60
    ) as socket:
        call = Call(socket)
        call.send(type="voice", available=True)
        call.expect("ready")
        yield call


def her_words(elder):
    return "".join(Turn.objects.filter(conversation__elder=elder, speaker=Speaker.ELDER).values_list("text", flat=True))


def test_the_compose_file_and_the_caddyfile_are_valid(tmp_path):
    folder = shutil.copytree(DEPLOY, tmp_path / "deploy", ignore=shutil.ignore_patterns(".env"))
    environment = bare_environment(tmp_path)

    def composed():
        command = [tool("docker-compose"), "config", "--format=json"]
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)

    example = (folder / "example.env").read_text()
    (folder / ".env").write_text(example)
    assert " in .env" in composed().stderr
    (folder / ".env").write_text(example.replace("KEY=\n", "KEY=k\n").replace("PASSWORD=\n", "PASSWORD=p\n"))
    services = json.loads(composed().stdout)["services"]
    assert services["web-2"]["environment"]["DATABASE_URL"] == "postgresql://weilu:p@postgres/weilu"
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]
    # Validating starts nothing, and so asks for no certificate.
    environment["WEILU_PUBLIC_URL"] = f"https://{LOOPBACK}:8443"
    subprocess.run([tool("caddy"), "validate"], cwd=folder, env=environment, check=True)


def test_it_passes_its_checks_and_keeps_out_a_stranger(layout):
    checked = layout.run("check", "--deploy", "--fail-level=INFO")
    assert "no issues (0 silenced)" in checked.stdout, checked.stderr
    found = {line[12:37].strip(): line.split()[0] for line in layout.run("doctor").stdout.splitlines()}
    assert {found[part] for part in ("database", "broker", "worker", "scheduler", "courier", "storage")} == {"verified"}
    assert "another SECRET_KEY" in layout.run("worker", "alerts", SECRET_KEY="0" * 64).stderr
    assert "files elsewhere" in layout.run("worker", "media", WEILU_S3_BUCKET="").stderr
    page = get(layout, "/signin/")
    assert page.status == 200 and {"Strict-Transport-Security", "Content-Security-Policy"} <= set(page.headers)
    assert get(layout, "/static/portal/base.css").status == 200 and status(layout.web_ports[0], "/signin/") == 301


def test_a_call_is_remembered_and_her_voice_plays_only_for_her_family(layout, home):
    with calling(layout, home) as call:
        assert "散步" in call.say(speech.say(speech.WALK)).heard
        call.stop()
    eventually(Memory.objects.filter(elder=home.elder, content__contains="散步").exists)
    turn = Turn.objects.exclude(recording=None).get(conversation__elder=home.elder, speaker=Speaker.ELDER)
    address = url("voice", home.elder, turn.pk)
    with default_storage.open(turn.recording.file.name) as file:
        sound = file.read()
    for _either_process in range(4):
        part = get(layout, address, Cookie=home.session, Range="bytes=100-199")
        assert (part.status, part.body) == (206, sound[100:200])
    assert get(layout, address).status == 302
    assert get(layout, address, Cookie=session_of(caregiver(ElderFactory()))).status == 404
    assert status(layout.store_port, f"/weilu/live/{turn.recording.file.name}") == 403

    personal_data.erase_recordings(home.scope)
    assert not default_storage.exists(turn.recording.file.name)
    eventually(lambda: str(home.elder.pk) in [entry["elder"] for entry in ledger.entries()])
    assert [path.name for path in layout.folder.glob("*/home/*") if path.name != "run"] == []


def test_a_recording_uploaded_in_pieces_is_transcribed_by_the_media_worker(layout, home):
    content = wav(speech.recording([speech.WALK], pause=150))
    uploads = f"/api/v1/subjects/{home.elder.pk}/uploads"
    bearer = {"Authorization": f"Bearer {api_tokens.issue(home.scope.user, 'check')[1]}"}

    def post(path, body, content_type="application/json"):
        answer = ask(layout, "POST", path, body, bearer | {"Content-Type": content_type})
        assert answer.status < 300, answer.body
        return json.loads(answer.body)

    upload = post(uploads, json.dumps({"name": "tape.wav", "size": len(content)}))
    step = upload["piece_size"]
    assert len(content) > step
    for offset in range(0, len(content), step):
        piece = encode_multipart(BOUNDARY, {"offset": offset, "file": io.BytesIO(content[offset : offset + step])})
        post(f"{uploads}/{upload['id']}/pieces", piece, MULTIPART_CONTENT)
    source = Import.objects.filter(pk=post(f"{uploads}/{upload['id']}/finish", "{}")["import_id"])
    assert eventually(source.filter(state__in=["previewed", "failed"]).first).state == "previewed"
    assert "散步" in "".join(source.get().passages.values_list("text", flat=True))


def test_an_emergency_reaches_her_contact(layout, home):
    with Receiver() as receiver, override_settings(ALERT_PRIVATE_NETWORKS=[LOOPBACK]):
        form = details.FORMS["webhook"]({"url": receiver.url})
        assert form.is_valid()
        contacts.add_channel(home.scope, contacts.add(home.scope, name="小敏").pk, "webhook", form)
        with calling(layout, home) as call:
            call.type("我摔倒了，起不来了。")
        assert receiver.arrived.wait(60)


def test_a_call_elsewhere_replaces_one_here_and_revoking_ends_it(layout, home):
    first, second = layout.web_ports
    with calling(layout, home, first) as earlier, calling(layout, home, second) as later:
        assert earlier.expect("ended")["reason"] == "replaced"
        assert later.type("我今天去了公园。").reply
        pairing.revoke(home.scope, home.device.pk)
        assert later.expect("ended")["reason"] == "revoked"


def test_with_the_bucket_away_her_words_and_wishes_are_kept(layout, home):
    layout.minio.send_signal(signal.SIGSTOP)
    try:
        with calling(layout, home) as call:
            assert "散步" in call.say(speech.say(speech.WALK)).heard
            assert "忘掉" in call.type("刚才那句别记了。").reply
    finally:
        layout.minio.send_signal(signal.SIGCONT)
    eventually(lambda: ("wish", str(home.elder.pk)) in [(each["what"], each["elder"]) for each in ledger.entries()])


def test_a_stopped_process_drains_and_the_other_carries_on(layout, home):
    port, web = layout.web_ports[0], layout.webs[0]
    with calling(layout, home, port) as call:
        web.process.terminate()
        eventually(lambda: status(port) == 503)
        assert call.type("我小时候住在河边。").reply
        with pytest.raises((OSError, WebSocketException, EOFError)), calling(layout, home, port):
            pass
        # She holds the button and is still in her turn at the limit.
        call.send(type="listen", mode="manual")
        call.play(speech.say(speech.WALK))
        assert call.expect("ended")["reason"] == "restarting"
    assert web.finish().code == 0 and "Traceback" not in web.stderr
    assert "河边" in her_words(home.elder) and "散步" in her_words(home.elder)

    # The proxy may not yet know that this one is draining too, and still places every call.
    layout.webs[0] = layout.start_web(port, "--drain", "6")
    eventually(lambda: (layout.folder / "caddy.log").read_text().rstrip().endswith(f':{port}"}}'))
    layout.webs[0].process.terminate()
    for _attempt in range(4):
        with calling(layout, home) as call:
            assert call.stop() in ("stopped", "restarting")
    assert layout.webs[0].finish().code == 0


def test_the_restore_drill(layout, tmp_path):
    """Last, since it stops everything."""
    # The furnished family has an alert for a chat app, so no courier or worker may be running by then.
    for part in layout.background:
        part.process.terminate()
    for part in layout.background:
        assert part.finish().code == 0, part.stderr
    family = settled_family()
    family.elder.consents.create(kind="audio", basis="own")
    voiced(family.elder, "我老家在宁波。")
    path = str(tmp_path / "weilu.backup")
    assert "does not hold SECRET_KEY" in layout.run("backup", path).stderr
    assert "Weilu is running" in layout.run("restore", path, "--replace").stderr
    for part in layout.webs:
        part.process.terminate()
    for part in layout.webs:
        assert part.finish().code == 0, part.stderr
    before = layout.run("backup", path).code == 0 and contents()
    assert len(before["files"]) > 5 and all(before["opened"])

    elsewhere = {"DATABASE_URL": layout.new_database("elsewhere"), "WEILU_S3_BUCKET": layout.new_bucket("elsewhere")}
    assert "Set SECRET_KEY" in layout.run("restore", path, **elsewhere, SECRET_KEY="0" * 64).stderr
    assert layout.run("restore", path, **elsewhere).code == 0
    assert json.loads(layout.run("shell", "--no-imports", "-c", PRINT_CONTENTS, **elsewhere).stdout) == before

    # Down to one machine, with its newer PostgreSQL and a folder for a bucket.
    embedded = dict.fromkeys(("DATABASE_URL", "REDIS_URL", "WEILU_S3_BUCKET"), "") | {
        "WEILU_HOME": str(tmp_path / "home")
    }
    assert layout.run("restore", path, **embedded).code == 0
    found = json.loads(layout.run("shell", "--no-imports", "-c", PRINT_CONTENTS, **embedded).stdout)
    assert found | {"definitions": None} == before | {"definitions": None}

    personal_data.erase_elder(access_elder(family.daughter, family.elder.pk, Purpose.MANAGE))
    files = set(media.held())
    backend.disconnect()
    restored = layout.run("restore", path, "--replace")
    assert restored.code == 0, restored.stderr
    assert not Turn.objects.filter(conversation__elder=family.elder).exists() and set(media.held()) == files
