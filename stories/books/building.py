"""Making the files: all of them in the worker, or one for the command line."""

import logging
import re
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from django.core.files import File
from django.db import transaction
from django.db.models.fields.files import FieldFile

from core.access import COMPANION, Purpose, access_elder
from core.errors import Forbidden, NotFound
from core.models import Job
from providers.machine import programs, typesetter
from stories.books import arranging, editions, holdings
from stories.books.errors import Fault, NotMade
from stories.books.formats import epub, pdf, word
from stories.books.gathering import Gathering
from stories.books.manuscript import Manuscript
from stories.books.models import Edition, Preview

logger = logging.getLogger(__name__)
State = Edition.State


class Replaced(Exception):
    """The book was asked for again, or erased, while this one was being made."""


def write(manuscript: Manuscript, folder: Path, file_format: str, report: programs.Report = logger.info) -> Path:
    if file_format == "pdf":
        return pdf.write(manuscript, folder, _typesetter(report))
    return {"epub": epub.write, "docx": word.write}[file_format](manuscript, folder)


def build(job: Job) -> None:
    assert job.target_id
    unfinished = Edition.objects.filter(pk=job.target_id, state__in=Edition.UNFINISHED)
    if (edition := unfinished.first()) is None:
        return

    def progress(state: State, percent: int) -> None:
        if not unfinished.update(state=state, percent=percent):
            raise Replaced

    try:
        with TemporaryDirectory(prefix="weilu-book-") as folder:
            _build(edition, Path(folder), progress)
    except Replaced:
        return
    except NotMade as failure:
        logger.warning("Book %s was not made: %s", edition.pk, failure)
        details = {"character": failure.character, "place": failure.place, "holds": edition.holds}
        unfinished.update(state=State.FAILED, fault=failure.fault, **details)
        editions.review_soon(edition.elder)
    except (NotFound, Forbidden):
        # Whoever asked has lost her standing since, or a consent was withdrawn.
        unfinished.update(state=State.WITHDRAWN)
    except Exception:
        unfinished.update(state=State.FAILED, fault=Fault.OTHER)
        raise


def _build(edition: Edition, folder: Path, progress: Callable[[State, int], None]) -> None:
    def fetching(line: str) -> None:
        logger.info("%s", line)
        done = re.search(r"(\d+) of (\d+) MB", line)
        progress(State.FETCHING, min(100, 100 * int(done[1]) // max(int(done[2]), 1)) if done else 0)

    press = _typesetter(fetching)
    progress(State.GATHERING, 10)
    if edition.asked_by is None:
        raise NotFound
    with transaction.atomic():
        scope, plan = arranging.settle(access_elder(edition.asked_by, edition.elder_id, Purpose.VIEW))
    gathering = Gathering(scope, plan, folder)
    manuscript = gathering.manuscript(large_print=edition.large_print)
    edition.holds, edition.fingerprint = sorted(gathering.holds), holdings.fingerprint(scope, plan)
    progress(State.TYPESETTING, 40)
    files = [pdf.write(manuscript, folder, press)]
    edition.page_count = pdf.page_count(files[0])
    progress(State.TYPESETTING, 65)
    files += [epub.write(manuscript, folder), word.write(manuscript, folder)]
    progress(State.TYPESETTING, 80)
    _keep(edition, files, pdf.previews(manuscript, folder, press))


def _keep(edition: Edition, files: list[Path], pages: list[Path]) -> None:
    """Storage may be slow, so the files go first. They stay only if nothing in them was taken back meanwhile."""
    previews = [Preview(edition=edition, number=number) for number in range(1, len(pages) + 1)]
    fields: list[FieldFile] = [*(getattr(edition, file.suffix[1:]) for file in files), *(one.image for one in previews)]
    kept = False
    try:
        for field, path in zip(fields, files + pages, strict=True):
            with path.open("rb") as content:
                field.save(f"{uuid4()}{path.suffix}", File(content), save=False)
        with transaction.atomic():
            access_elder(COMPANION, edition.elder_id, Purpose.EXTRACT, lock=True)
            if not Edition.objects.filter(pk=edition.pk).exists():
                raise Replaced
            if not holdings.allowed(editions.family_scope(edition.elder_id)).issuperset(edition.holds):
                raise NotFound
            edition.state, edition.percent = State.READY, 100
            edition.save()
            Preview.objects.bulk_create(previews)
        kept = True
    finally:
        for field in [] if kept else fields:
            field.delete(save=False)


def _typesetter(report: programs.Report) -> typesetter.Typesetter:
    try:
        return typesetter.require(report)
    except programs.NotInstalled as error:
        raise NotMade(Fault.DOWNLOAD, str(error)) from None
