import io
from datetime import timedelta

import pytest

from companion.imports.audio import uploading
from companion.imports.audio.models import Upload
from companion.imports.models import Import
from core import clock
from core.models import Role
from tests.api.clients import bearer, error_of
from tests.support.factories import caregiver
from tests.support.recordings import encoded, silence, wav

PIECE = 8192


class Sender:
    def __init__(self, family, user=None):
        self.api, self.uploads = bearer(user or family.daughter), f"subjects/{family.elder.pk}/uploads"

    def begin(self, size, name="磁带.m4a"):
        self.upload = self.api.ok("POST", self.uploads, {"name": name, "size": size})
        return self.upload

    def piece(self, offset, content):
        fields = {"offset": offset, "file": io.BytesIO(content[offset : offset + PIECE])}
        return self.api.post(f"/api/v1/{self.uploads}/{self.upload['id']}/pieces", fields)

    def finish(self):
        return self.api.send("POST", f"{self.uploads}/{self.upload['id']}/finish")

    def send(self, content):
        for offset in range(self.begin(len(content))["received"], len(content), PIECE):
            assert self.piece(offset, content).status_code == 200
        return self.finish()


@pytest.fixture
def sender(family, monkeypatch):
    monkeypatch.setattr(uploading, "PIECE_BYTES", PIECE)
    return Sender(family)


def test_an_interrupted_upload_carries_on_and_repeats_change_nothing(family, sender):
    family.tape("我父亲有一条船。", "河边有个磨坊。")
    content = encoded(family.sound, "ipod", "aac")
    sender.begin(len(content))
    assert [sender.piece(offset, content).json()["received"] for offset in (0, 0, 2 * PIECE)] == [PIECE] * 3
    assert "not arrived" in str(error_of(sender.finish(), 400))
    assert sender.begin(len(content))["received"] == PIECE
    finished = sender.send(content).json()
    source = Import.objects.get(pk=finished["import_id"])
    assert [path.read_bytes() for path in family.files()] == [content]
    assert (source.name, family.worked_on(source).state) == ("磁带.m4a", "previewed")
    assert sender.send(content).json() == finished | {"is_new": False}
    assert (family.files(), Upload.objects.count()) == ([], 0)


def test_refusals_come_as_early_as_they_can_and_keep_nothing(family, sender):
    too_large = sender.api.refused(400, "POST", sender.uploads, {"name": "a.wav", "size": 5 * 2**30})
    assert "4096 MB" in str(too_large)
    sender.begin(2**30, "notes.txt")
    assert "larger than" in str(error_of(sender.piece(0, b"words " * PIECE), 400))
    assert "No speech" in str(error_of(sender.send(wav(silence(1))), 400))
    assert (family.files(), Upload.objects.count(), Import.objects.count()) == ([], 0, 0)


def test_an_upload_is_its_senders_alone_and_is_not_kept_for_ever(family, sender):
    content, brother = wav(silence(1)), Sender(family, caregiver(family.elder, Role.EDITOR))
    for name in "abcde":
        brother.upload = sender.begin(len(content), name)
        sender.piece(0, content)
    assert len(family.files()) == uploading.MOST_OPEN
    error_of(brother.piece(PIECE, content), 404)
    Upload.objects.update(touched_at=clock.now() - timedelta(days=3))
    uploading.drop_abandoned()
    assert family.files() == []
