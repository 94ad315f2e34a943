"""A confirmed import's jobs. Each does one part and queues the next, behind whatever else is waiting."""

from django.db import transaction

from companion.calling import intake
from companion.imports import kinds, life, originals, staging, storing
from companion.imports.lines import Unreadable
from companion.imports.models import Import, Part
from core.access import COMPANION, Purpose, Scope, access_elder
from core.models import Job
from core.sources import conversations
from core.work import jobs

State = Import.State
PART = "import.part"


def stage(job: Job, source: Import) -> None:
    if source.total:
        return
    # Left by a try that was cut short.
    source.parts.all().delete()
    count = 0
    for count, lines in enumerate(staging.parts(source, kinds.of(source).lines(source)), 1):
        Part.objects.create(source=source, position=count, lines=lines)
    if not count:
        raise Unreadable("duplicate")
    with transaction.atomic():
        scope = access_elder(COMPANION, source.elder_id, Purpose.EXTRACT, lock=True)
        if life.progress(source, 0, count):
            _queue_next(scope, source)
        else:
            source.parts.all().delete()


def work_through(job: Job) -> None:
    """The job's target is the part and its conversation alike, so the sweep sees that extraction is in hand."""
    parts = Part.objects.select_related("source__elder").filter(finished=False, source__state=State.RUNNING)
    if part := parts.filter(pk=str(job.target_id)).first():
        with life.failing(job, part.source):
            _work_through(job, part, part.source)


def _work_through(job: Job, part: Part, source: Import) -> None:
    if is_stored := storing.store(part):
        conversations.end(part.pk)
        scope = access_elder(COMPANION, source.elder_id, Purpose.EXTRACT)
        kinds.of(source).stored(scope, source, list(scope.turns().filter(conversation=part.pk)))
        jobs.handlers[intake.EXTRACT](job)
    with transaction.atomic():
        scope = access_elder(COMPANION, source.elder_id, Purpose.EXTRACT, lock=True)
        if not scope.keeps_words:
            raise Unreadable("no_consent")
        if not is_stored and life.progress(source, source.done, source.total):
            # Her consent lapsed for a moment.
            jobs.enqueue(PART, scope.elder, part.pk)
        elif life.progress(source, part.position, source.total):
            Part.objects.filter(pk=part.pk).update(finished=True, lines=[])
            _queue_next(scope, source)


def _queue_next(scope: Scope, source: Import) -> None:
    if part_id := source.parts.filter(finished=False).values_list("pk", flat=True).first():
        jobs.enqueue(PART, scope.elder, part_id)
        return
    Import.objects.filter(pk=source.pk).update(state=State.DONE)
    kinds.of(source).clear(source)
    originals.discard_outdated(scope.elder)
