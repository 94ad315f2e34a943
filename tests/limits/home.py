"""What a trial has to hand."""

import io
from functools import cached_property

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import Image

from core import clock
from core.access import Purpose, access_elder
from core.people import tokens
from tests.api.clients import Caller, bearer, device
from tests.support.factories import told


class Home:
    def __init__(self, mother, daughter):
        self.mother, self.daughter = mother, daughter

    @cached_property
    def api(self):
        return bearer(self.daughter)

    @cached_property
    def portal(self):
        client = Client(headers={"Accept-Language": "en"})
        client.force_login(self.daughter)
        return client

    @cached_property
    def scope(self):
        return access_elder(self.daughter, self.mother.pk, Purpose.MANAGE)

    @cached_property
    def story(self):
        return told(self.mother, "车床", "我修过车床。", "师傅姓周。")

    @cached_property
    def hardware(self):
        paired, token = device(elder=self.mother, paired_at=clock.now()), tokens.new_token()
        paired.token_digest = tokens.digest(token)
        paired.save()
        return Caller(token)

    def path(self, path):
        """One that starts with a slash is under her."""
        return f"subjects/{self.mother.pk}{path}" if path.startswith("/") else path

    def takes(self, method, path, body=None, refusal=400, **headers):
        return passed(self.api.send(method, self.path(path), body, **headers), refusal)

    def takes_file(self, path, name, content, **fields):
        form = {name: SimpleUploadedFile("file", content), **fields}
        return passed(self.api.post(f"/api/v1/{self.path(path)}", form), 400)


def passed(response, refusal):
    assert response.status_code < 400 or response.status_code == refusal, (response.status_code, response.content[:300])
    return response.status_code != refusal


def last_of(count, attempt):
    """Whether the last of so many attempts is taken. All before it must be."""
    assert all(attempt(number) for number in range(count - 1))
    return attempt(count - 1)


def words(length):
    return ("我修过一台老车床" * (length // 8 + 1))[:length]


def picture(size=0, width=64, height=48):
    """A JPEG, or when it is huge a PNG, padded to a size."""
    file = io.BytesIO()
    Image.new("L", (width, height), 128).save(file, "JPEG" if width < 1000 else "PNG", compress_level=1)
    return file.getvalue().ljust(size, b"\0")
