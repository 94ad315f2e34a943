import io
import re
from zipfile import ZipFile

import numpy as np
import pypdfium2
import pytest
from lxml import etree
from PIL import Image

from core.access import Purpose, access_elder
from core.models import Job, Turn
from core.sources import recordings
from core.work import jobs
from providers.sound import opus
from stories import review
from stories.album import keeping
from stories.books import editions
from stories.models import PolishedSentence
from tests.portal.family import url
from tests.support.factories import companion_scope, told


class Shelf:
    """One elder's stories and her book, as her daughter handles them in the portal."""

    def __init__(self, client, elder, daughter):
        self.client, self.elder, self.daughter = client, elder, daughter
        client.force_login(daughter)

    @property
    def scope(self):
        return access_elder(self.daughter, self.elder.pk, Purpose.VIEW)

    def story(self, title, *sentences, voiced=False):
        thread = told(self.elder, title, *sentences)
        for turn in self.turns(thread) if voiced else ():
            sound = opus.to_ogg(0.3 * np.sin(np.arange(4000, dtype="f") / 9))
            recordings.keep(companion_scope(self.elder), turn, sound, 250)
        return self.confirm(thread)

    def confirm(self, thread):
        thread.refresh_from_db()
        return review.confirm(self.scope, thread.pk, version=thread.version)

    def reword(self, thread, *sentences):
        thread.refresh_from_db()
        wordings = [review.Wording(text) for text in sentences]
        return review.revise(self.scope, thread.pk, version=thread.version, title=thread.title, sentences=wordings)

    def polish(self, thread, text):
        row = PolishedSentence.objects.create(elder=self.elder, revision=thread.latest, position=0, text=text)
        row.spans.set(thread.spans.all())

    def turns(self, thread):
        return list(Turn.objects.filter(spans__in=thread.spans.all()).order_by("sequence"))

    def photo(self, caption, *threads, size=(600, 400)):
        file = io.BytesIO()
        Image.effect_noise((6, 4), 40).resize(size, Image.Resampling.BICUBIC).save(file, "JPEG")
        file.seek(0)
        picture = keeping.picture_in(file)
        return keeping.add(self.scope, picture, caption=caption, story_ids=[one.pk for one in threads]).photo

    def get(self, route, *arguments):
        return self.client.get(url(route, self.elder, *arguments))

    def post(self, route, *arguments, **data):
        return self.client.post(url(route, self.elder, *arguments), data)

    def work(self):
        for job in Job.objects.filter(kind__in=[editions.BUILD, editions.REVIEW], state="waiting"):
            jobs.run(job.pk)

    def make(self, **options):
        self.post("make_book", **options)
        self.work()

    def file(self, file_format):
        response = self.get("download_book", file_format)
        assert response.status_code == 200
        return response.getvalue()

    def texts(self):
        """Of all three files, with no white space."""
        return [text_of(file_format, self.file(file_format)) for file_format in ("pdf", "epub", "docx")]


def text_of(file_format, content):
    if file_format == "pdf":
        text = "".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(content))
    else:
        with ZipFile(io.BytesIO(content)) as archive:
            names = [name for name in archive.namelist() if name.endswith((".xhtml", "document.xml"))]
            text = "".join("".join(etree.fromstring(archive.read(name)).itertext()) for name in names)
    return re.sub(r"\s", "", text)


@pytest.fixture
def shelf(client, mother, daughter, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "media"
    return Shelf(client, mother, daughter)
