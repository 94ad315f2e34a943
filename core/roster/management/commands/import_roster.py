from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError
from django.db import transaction
from django.utils import translation

from core.errors import NotFound
from core.models import Elder, Membership, Organisation
from core.models.accounts import plain_email
from core.roster import drafts, enrolling, undoing, wording
from core.roster.reader.shapes import DateOrder, Entry, Remark, Role

CHOICES = ("sheets", "date_order", "first_row", "ward", *drafts.SETTINGS)


class Command(BaseCommand):
    help = "Add a care home's residents from an xlsx, xls or CSV roster, and print what was read."

    def add_arguments(self, parser: ArgumentParser) -> None:
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument("file", type=Path, nargs="?")
        what.add_argument("--undo", type=UUID, metavar="ID", help="take back the import that printed this id")
        parser.add_argument("--caregiver", metavar="EMAIL", help="who runs the home; a dry run needs none")
        parser.add_argument("--organisation", type=UUID, metavar="ID", help="for someone who runs several homes")
        parser.add_argument("--dry-run", action="store_true", help="store nothing")
        parser.add_argument(
            "--skip-errors", action="store_true", help="import the other rows although some have errors"
        )
        parser.add_argument(
            "--column", type=_column, action="append", default=[], metavar="B=ROLE", help=f"one of {', '.join(Role)}"
        )
        parser.add_argument("--sheet", type=int, action="append", dest="sheets", metavar="N", help="from 1; repeatable")
        parser.add_argument("--date-order", choices=[order.value for order in DateOrder])
        parser.add_argument("--first-row", type=int, metavar="N", help="where the residents begin")
        parser.add_argument("--ward", metavar="NAME", help="for rows that name none")
        parser.add_argument("--script", choices=Elder.Script.values)
        parser.add_argument("--dialect", choices=Elder.Dialect.values)
        parser.add_argument("--region", choices=Elder.Region.values)
        parser.add_argument("--time-zone", metavar="ZONE")

    def handle(self, *args: Any, **options: Any) -> None:
        is_only_reading = options["dry_run"] and not (options["caregiver"] or options["undo"])
        membership = None if is_only_reading else _membership(options["caregiver"], options["organisation"])
        try:
            with translation.override("en"):
                if membership and options["undo"]:
                    self._undo(membership, options["undo"], options["dry_run"])
                else:
                    self._import(membership, options)
        except OSError as error:
            raise CommandError(f"Cannot read {options['file']}: {error.strerror}.") from None
        except ValidationError as refusal:
            raise CommandError(refusal.messages[0]) from None
        except NotFound:
            raise CommandError("That caregiver has made no such import.") from None

    def _import(self, membership: Membership | None, options: dict[str, Any]) -> None:
        choices = {name: options[name] for name in CHOICES if options[name] is not None}
        with options["file"].open("rb") as file:
            roster = drafts.draft(membership, file, options["file"].name, columns=dict(options["column"]), **choices)
        preview = drafts.preview(roster)
        self._print(preview)
        if Remark("no_name_column") in preview.reading.remarks and not preview.reading.entries:
            raise CommandError("No column of names was recognised. Name it, as in --column B=name.")
        if preview.counts["error"] and not options["skip_errors"]:
            raise CommandError("Some rows have errors, so nothing was imported. Mend them, or pass --skip-errors.")
        if options["dry_run"] or membership is None:
            self.stdout.write("Dry run: nothing was stored.")
            return
        with transaction.atomic():
            roster.save()
            roster = enrolling.enrol(membership, roster.pk, skip_errors=options["skip_errors"])
        self.stdout.write(f"Added {roster.added}. To take it back: --undo {roster.pk}" if roster.added else "Added 0.")

    def _print(self, preview: drafts.Preview) -> None:
        reading = preview.reading
        for layout in reading.layouts:
            columns = (f"{one.key} {one.heading or '(no heading)'} = {one.role}" for one in layout.columns)
            self.stdout.write(" ".join(f"Columns: {'; '.join(columns)}".split()))
        self.stdout.write("Settings: " + ", ".join(preview.roster.choices[name] for name in drafts.SETTINGS))
        for remark in reading.remarks:
            self.stdout.write(wording.remark(remark))
        for entry in reading.entries:
            self.stdout.write("\t".join(" ".join(cell.split()) for cell in _cells(entry)).rstrip())
        if preview.new_wards:
            self.stdout.write(f"New wards: {', '.join(preview.new_wards)}")
        self.stdout.write(", ".join(f"{count} {outcome}" for outcome, count in preview.counts.items()))

    def _undo(self, membership: Membership, roster_id: UUID, dry_run: bool) -> None:
        roster = drafts.access_roster(membership, roster_id)
        undone = undoing.foresee(roster) if dry_run else undoing.undo(membership, roster_id)
        self.stdout.write(f"{'Would remove' if dry_run else 'Removed'} {undone.removed}.")
        for one in undone.staying:
            self.stdout.write(f"{one.name} ({one.id}) stays: {'has talked' if one.has_talked else 'is in use'}.")


def _cells(entry: Entry) -> list[str]:
    contacts = "; ".join(f"{one.name} {one.relation} {', '.join(one.phones)}" for one in entry.contacts)
    read = (entry.name, entry.born, entry.ward, entry.room, entry.address, entry.dialect, contacts)
    return [f"{entry.sheet} row {entry.row}", entry.outcome, *read, " ".join(map(wording.remark, entry.remarks))]


def _column(text: str) -> tuple[str, str]:
    key, _equals, role = text.partition("=")
    if role not in list(Role):
        raise ArgumentTypeError(f"write a column's letter, =, and one of {', '.join(Role)}")
    return key.upper(), role


def _membership(email: str | None, organisation_id: UUID | None) -> Membership:
    if not email:
        raise CommandError("Give --caregiver EMAIL, or --dry-run to see what would be read.")
    homes = Membership.objects.filter(
        user__email=plain_email(email), is_owner=True, organisation__kind=Organisation.Kind.CARE_HOME
    )
    found = list(homes.filter(organisation=organisation_id) if organisation_id else homes)
    if not found:
        raise CommandError("No one with that email runs such a care home. Sign up and start one first.")
    if len(found) > 1:
        listed = ", ".join(f"{one.organisation_id} ({one.organisation})" for one in found)
        raise CommandError(f"That person runs several homes. Give --organisation, one of: {listed}.")
    return found[0]
