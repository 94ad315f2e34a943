import io
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pytest

from companion.imports import life
from companion.imports.audio import marking
from core.access import Purpose, access_elder
from core.work import jobs
from providers import registry
from providers.ports import Recognition
from tests.support.recordings import HER_VOICE, spoken, wav, with_pauses

RECORDED = datetime(2009, 5, 1, tzinfo=UTC)


class Scripted:
    """Hears the next of its lines in each passage. A line may be a Recognition, or something to raise."""

    def __init__(self):
        self.lines, self.asked = [], []

    def __call__(self, dialect, *, remote_allowed):
        self.asked.append((dialect, remote_allowed))
        return self

    def transcribe(self, audio, hints=()):
        assert np.abs(audio).max() > 0.1
        line = self.lines.pop(0)
        if isinstance(line, BaseException):
            raise line
        return line if isinstance(line, Recognition) else Recognition(line, 0.9, doubtful=False)


class Family:
    def __init__(self, elder, daughter, recogniser, media):
        self.elder, self.daughter, self.recogniser, self._media = elder, daughter, recogniser, media

    @property
    def scope(self):
        return access_elder(self.daughter, self.elder.pk, Purpose.EDIT)

    def tape(self, *lines, voices=(HER_VOICE,), pause=2.5):
        """A passage for each line, in these voices by turns."""
        self.recogniser.lines += lines
        parts = [spoken(f"We walked {n + 2} miles", voices[n % len(voices)]) for n in range(len(lines))]
        self.sound, self.starts = with_pauses(parts, pause)
        return wav(self.sound)

    def upload(self, content):
        return life.receive(self.scope, io.BytesIO(content), "tape.bin")[0]

    def worked_on(self, source):
        jobs.drain(self.elder)
        source.refresh_from_db()
        return source

    def transcribed(self, *lines, **options):
        return self.worked_on(self.upload(self.tape(*lines, **options)))

    def confirmed(self, source, *, alone=True):
        return self.worked_on(marking.confirm(self.scope, source.pk, RECORDED, alone=alone))

    def turns(self):
        return list(self.scope.turns().order_by("said_at"))

    def files(self):
        return sorted(path for path in Path(self._media).rglob("*") if path.is_file())


@pytest.fixture
def family(transactional_db, mother, daughter, settings, tmp_path, monkeypatch):
    settings.MEDIA_ROOT = tmp_path / "media"
    monkeypatch.setattr(registry, "recogniser", recogniser := Scripted())
    return Family(mother, daughter, recogniser, settings.MEDIA_ROOT)
