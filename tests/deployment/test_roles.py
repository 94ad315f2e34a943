"""What a part refuses before it starts. check_layout.py runs them."""

import pytest

from config.cli import backend, peers, roles
from config.home import SetupError


@pytest.mark.parametrize("command", [["web"], ["worker", "sync"], ["scheduler"]])
def test_a_part_never_falls_back_on_services_or_a_key_of_its_own(command, monkeypatch):
    monkeypatch.delenv("DATABASE_URL")
    monkeypatch.setenv("WEILU_S3_BUCKET", "weilu")
    with pytest.raises(SetupError, match="Set DATABASE_URL and SECRET_KEY"):
        roles.COMMANDS[command[0]](command[1:])


@pytest.mark.parametrize("arguments", [[], ["mail"], ["alerts", "media"], ["media", "--concurrency=0"]])
def test_a_worker_needs_queues_that_make_sense(arguments):
    with pytest.raises(SystemExit, match="2"):
        roles.worker(arguments)


@pytest.mark.parametrize(("setting", "complaint"), [("SECRET_KEY", "another SECRET_KEY"), ("MEDIA_ROOT", "elsewhere")])
def test_a_part_with_another_key_or_storage_is_kept_out(db, settings, monkeypatch, setting, complaint):
    monkeypatch.setenv("PGAPPNAME", "")
    peers.join("web")
    with backend.connect_directly():
        peers.join("worker")
        setattr(settings, setting, "/different")
        with pytest.raises(SetupError, match=complaint):
            peers.join("worker")
