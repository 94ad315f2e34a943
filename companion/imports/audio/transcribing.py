"""From an uploaded recording to recognised passages, in short steps that each carry on from the rows."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Max

from companion.imports import life, originals
from companion.imports.audio import joining
from companion.imports.audio.models import Passage
from companion.imports.audio.pace import Pace
from companion.imports.audio.sound import cutting, decoding, packets, timbre
from companion.imports.audio.sound.faults import Fault, Unusable
from companion.imports.lines import Unreadable
from companion.imports.models import Import
from core.access import COMPANION, Purpose, Scope, access_elder
from core.models import Job
from core.sources import conversations
from core.work import jobs
from providers import registry
from providers.ports import SAMPLE_RATE
from providers.text import in_script

STEP = "recording.step"
CUTTING_SHARE = 0.03
"""Of the progress shown."""


@contextmanager
def refusing() -> Iterator[None]:
    try:
        yield
    except Unusable as refusal:
        raise Unreadable(refusal.fault.value, hours=decoding.MOST_HOURS) from None


def step(job: Job, source: Import) -> None:
    """All of it is cut first, so that damage is found early and the original is soon gone."""
    with refusing():
        if source.original:
            _cut(source)
        else:
            _recognise(source)
    with transaction.atomic():
        is_queued = jobs.waiting().filter(kind=STEP, target_id=source.pk).exclude(pk=job.pk).exists()
        if _is_wanted(source) and not is_queued:
            jobs.enqueue(STEP, source.elder, source.pk)


def _cut(source: Import) -> None:
    start = (source.passages.aggregate(end=Max("end_ms"))["end"] or 0) * SAMPLE_RATE // 1000
    packer, pace = packets.Packer(), None
    with source.original.open("rb") as file:
        for found in cutting.cuts(decoding.blocks(file, start), start):
            # Its time starts now, so that decoding up to the starting point never uses it all.
            pace = pace or Pace()
            rows = [_passage(source, cut, packer) for cut in found]
            if rows and not _save(source, rows):
                return
            pace.give_way()
            if rows and pace.is_spent:
                return
    with transaction.atomic():
        if _is_wanted(source):
            if not source.passages.exists():
                raise Unusable(Fault.NO_SPEECH)
            # No mark can be laid over the whole, so only its passages are kept.
            originals.discard(source)


def _passage(source: Import, cut: cutting.Cut, packer: packets.Packer) -> Passage:
    lead = packer.pack(cut.lead)
    return Passage(source=source, start_ms=cut.start_ms, end_ms=cut.end_ms, lead=lead, sound=packer.pack(cut.audio))


@transaction.atomic
def _save(source: Import, rows: list[Passage]) -> bool:
    if not _is_wanted(source):
        return False
    Passage.objects.bulk_create(rows)
    return life.progress(source, round(CUTTING_SHARE * min(rows[-1].end_ms, source.total)), source.total)


def _recognise(source: Import) -> None:
    pace, length = Pace(), source.passages.aggregate(end=Max("end_ms"))["end"]
    while passage := source.passages.filter(heard=False).first():
        _hear(_scope(source), passage)
        done = CUTTING_SHARE * length + (1 - CUTTING_SHARE) * passage.end_ms
        if not life.progress(source, round(done), length):
            return
        pace.give_way()
        if pace.is_spent:
            return
    if not (lines := list(joining.lines(source))):
        raise Unusable(Fault.NO_SPEECH)
    life.offer(source, lines)


def _hear(scope: Scope, passage: Passage) -> None:
    audio = packets.samples(bytes(passage.sound))
    heard = registry.recogniser(scope.elder.spoken, remote_allowed=scope.remote_allowed).transcribe(audio)
    text = conversations.storable(in_script(heard.text, scope.elder.language))
    is_kept = text and scope.hears_voice
    sound = {"timbre": timbre.describe(audio).tobytes()} if is_kept else {"sound": b"", "lead": b""}
    Passage.objects.filter(pk=passage.pk).update(
        heard=True, text=text, confidence=heard.confidence, doubtful=heard.doubtful, **sound
    )


def _scope(source: Import, *, lock: bool = False) -> Scope:
    """Read afresh for each passage, so that a withdrawn consent takes effect as it does in a call."""
    scope = access_elder(COMPANION, source.elder_id, Purpose.EXTRACT, lock=lock)
    if not scope.keeps_words:
        raise Unreadable("no_consent")
    return scope


def _is_wanted(source: Import) -> bool:
    """Takes her lock, under which alone an import is cancelled."""
    _scope(source, lock=True)
    return Import.objects.filter(pk=source.pk, state=Import.State.UPLOADED).exists()
