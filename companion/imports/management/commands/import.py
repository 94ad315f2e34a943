import time
from argparse import ArgumentParser
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError
from django.db.models import Q
from django.urls import reverse
from django.utils import translation

from companion.imports import choosing, dating, kinds, life, results, transcripts, undoing
from companion.imports.models import Import
from core import clock, site
from core.access import COMPANION, Purpose, Scope, access_elder
from core.errors import NotFound
from core.people import elders
from core.work import jobs
from providers.decoding import ENCODINGS

State = Import.State
POLL_SECONDS = 0.2


class Command(BaseCommand):
    help = "Import a recording, a transcript or a memoir, and wait until it has been worked through."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument("--elder", required=True, metavar="ID")
        parser.add_argument(
            "--speaker", action="append", default=[], metavar="NAME", help="her label in the file; may be repeated"
        )
        parser.add_argument("--recorded", metavar="DATE", help="2019-05-03, 2019-05 or 2019")
        parser.add_argument("--encoding", default="", choices=ENCODINGS, help="if it is detected wrongly")
        parser.add_argument("--memoir", action="store_true", help="she wrote all of it, whatever it looks like")
        parser.add_argument("--alone", action="store_true", help="no one else speaks in this recording")
        parser.add_argument("--preview", action="store_true", help="stop at the preview, to finish in the portal")

    def handle(self, *args: Any, file: Path, elder: str, **options: Any) -> None:
        try:
            scope = access_elder(COMPANION, elders.find(elder).pk, Purpose.EXTRACT)
        except NotFound:
            raise CommandError("No elder has that id.") from None
        if scope.is_memorial:
            raise CommandError("Her archive is a memorial, and takes nothing new.")
        try:
            with translation.override("en"):
                self._import(scope, file, options)
        except ValidationError as refusal:
            raise CommandError(" ".join(refusal.messages)) from None

    def _import(self, scope: Scope, path: Path, options: dict[str, Any]) -> None:
        recorded_at = dating.understood(options["recorded"], scope.elder) if options["recorded"] else None
        reading = {"encoding": options["encoding"], "layout": "memoir" if options["memoir"] else ""}
        try:
            with path.open("rb") as file:
                source, is_new = life.receive(scope, file, path.name, **reading)
            saved_at = datetime.fromtimestamp(path.stat().st_mtime, UTC)
        except OSError as error:
            raise CommandError(f"Cannot read {path}: {error.strerror or 'it is not an ordinary file'}.") from None
        was_done = source.state == State.DONE
        self._wait(source)
        if source.state == State.PREVIEWED and not is_new and any(reading.values()):
            self._wait(
                source := transcripts.read_again(scope, source.pk, reading["encoding"], as_memoir=options["memoir"])
            )
        if source.state == State.PREVIEWED and options["preview"]:
            self.stdout.write(f"{choosing.listing(source)}\nFinish it in the portal: {_page(source)}")
            return
        if source.state == State.PREVIEWED and not options["alone"] and kinds.of(source).has_company(source):
            raise CommandError(
                "More than one person seems to speak in this recording, so nothing has been taken for her words yet. "
                f"Mark the voices in the portal: {_page(source)}\n"
                "If she alone speaks, run this again with --alone. It will not be transcribed again."
            )
        if source.state == State.PREVIEWED:
            self._confirm(scope, source, options["speaker"], recorded_at, saved_at, is_new)
            self._wait(source)
        self._report(scope, source, was_done)

    def _confirm(
        self,
        scope: Scope,
        source: Import,
        names: list[str],
        recorded_at: datetime | None,
        saved_at: datetime,
        is_new: bool,
    ) -> None:
        is_undated = not (recorded_at or source.recorded_at)
        recorded_at = dating.unknown(scope.elder, saved_at) if is_undated else recorded_at
        try:
            life.confirm(scope, source.pk, choosing.hers(source, names), recorded_at)
        except ValidationError:
            # Transcribing a recording again would take hours, so it waits.
            if is_new and source.kind == kinds.TRANSCRIPT:
                undoing.undo(scope, source.pk).delete()
            raise
        if is_undated and recorded_at:
            day = recorded_at.astimezone(scope.elder.zone).date()
            self.stderr.write(f"The file gives no date, so it counts as said on {day}. --recorded sets another.")

    def _wait(self, source: Import) -> None:
        """It runs her jobs itself, beside any worker, until the import rests and none is due."""
        shown = None
        while True:
            due = jobs.waiting().filter(Q(attempts__gt=0) | Q(run_after__lte=clock.now()), elder=source.elder_id)
            pending = list(due.values_list("pk", flat=True))
            source.refresh_from_db()
            if not (source.is_busy or (pending and source.state == State.DONE)):
                return
            if source.is_busy and source.total > 1 and shown != (shown := (source.state, source.percent)):
                self.stderr.write(f"{source.get_state_display()}: {source.percent}%")
            for job_id in pending:
                # Retries are not waited for: whoever runs the command is.
                jobs.waiting().filter(pk=job_id).update(run_after=clock.now())
                jobs.run(job_id)
            if not pending or jobs.waiting().filter(pk__in=pending).exists():
                time.sleep(POLL_SECONDS)

    def _report(self, scope: Scope, source: Import, was_done: bool) -> None:
        if was_done or source.cause == "duplicate":
            self.stdout.write("These words were imported before, so nothing was changed.")
        elif source.state != State.DONE:
            raise CommandError(source.message or "The import was undone meanwhile.")
        else:
            found = results.harvest(scope, source)
            self.stdout.write(f"Imported {source.name}. Memories: {found.memories}. Stories: {found.stories}.")
            if notice := kinds.of(source).notice(source):
                self.stderr.write(notice)


def _page(source: Import) -> str:
    return site.address() + reverse("import", args=[source.elder_id, source.pk])
