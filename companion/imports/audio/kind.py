"""Recordings, as one kind of import."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import IO

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from companion.imports import originals
from companion.imports.audio import company, joining, transcribing
from companion.imports.audio.sound import cutting, decoding, signatures
from companion.imports.audio.sound.faults import Fault, Unusable
from companion.imports.kinds import Kind
from companion.imports.lines import Line
from companion.imports.models import Import
from core.access import Scope
from core.models import Speaker, Turn
from core.work import jobs
from providers.ports import SAMPLE_RATE

WORDINGS: dict[str, StrOrPromise] = {
    Fault.CUT_SHORT: _("The end of this recording is missing, as when copying is interrupted. Copy it again."),
    Fault.UNKNOWN_CODEC: _("The sound in this file is in a format that Weilu cannot read. Save it as MP3 or M4A."),
    Fault.NO_SOUND: _("This video has no sound."),
    Fault.NO_SPEECH: _("No speech was found in this recording: it holds only silence, noise or music."),
    Fault.TOO_LONG: _("This recording is longer than %(hours)s hours. Split it into shorter ones."),
}
LARGEST = 4096 * 1024 * 1024
FIRST_LOOK = 5 * 60 * SAMPLE_RATE // decoding.BLOCK
"""Blocks in which to look for speech before answering. A longer silence is found in the background."""


class Recording(Kind):
    name = originals.RECORDING
    largest = LARGEST
    page = "import_voices"

    def recognises(self, file: IO[bytes]) -> bool:
        return signatures.is_recording(file.read(signatures.HEAD_BYTES))

    def examine(self, scope: Scope, source: Import, file: IO[bytes]) -> None:
        with transcribing.refusing():
            source.total = max(1, round(1000 * decoding.seconds(file)))
            found = cutting.cuts(decoding.blocks(file))
            if not any(islice(found, FIRST_LOOK)) and next(found, None) is None:
                raise Unusable(Fault.NO_SPEECH)

    def prepare(self, source: Import) -> None:
        jobs.enqueue(transcribing.STEP, source.elder, source.pk)

    def lines(self, source: Import) -> Iterable[Line]:
        return joining.lines(source)

    def stored(self, scope: Scope, source: Import, turns: Sequence[Turn]) -> None:
        joining.give_voice(scope, source, turns)

    def has_company(self, source: Import) -> bool:
        return not source.passages.exclude(hers=None).exists() and company.is_heard(source)

    def notice(self, source: Import) -> str:
        turns = Turn.objects.filter(conversation__import_part__source=source)
        if turns.filter(speaker=Speaker.OTHER).exists():
            return "Only the passages that were marked as hers in the portal count as her words."
        return (
            "All of this recording was taken for her words. If anyone else speaks in it, undo the import in the "
            "portal, import it again with --preview, and mark the voices there."
        )

    def clear(self, source: Import) -> None:
        source.passages.all().delete()
