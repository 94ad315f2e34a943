from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import transaction
from django.utils import translation

from core import audit
from core.access import Purpose, Scope, access_elder
from core.errors import NotFound
from core.models import Role
from core.people import elders
from stories.books import arranging, building, editions, holdings
from stories.books.errors import Fault, NotMade, explain
from stories.books.formats import CONTENT_TYPES
from stories.books.gathering import Gathering
from stories.listening import links


class Command(BaseCommand):
    help = "Make an elder's book from her confirmed stories, as her family has arranged it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--elder", required=True, metavar="ID")
        parser.add_argument("--out", required=True, metavar="FILE", type=Path, help="ends in .pdf, .epub or .docx")
        parser.add_argument("--large-print", action="store_true", help="19-point type on A4")

    def handle(self, *args: Any, elder: str, out: Path, large_print: bool, **options: Any) -> None:
        if out.suffix.lower()[1:] not in CONTENT_TYPES:
            raise CommandError("FILE must end in .pdf, .epub or .docx.")
        scope = _caregiver_of(elder)
        try:
            # Beside FILE, so that it appears whole or not at all, and a bad path fails before the work.
            with TemporaryDirectory(dir=out.absolute().parent, prefix=".weilu-book-") as folder:
                stories = self._make(scope, Path(folder), out, large_print)
        except OSError as error:
            raise CommandError(f"Cannot write {out}: {error.strerror}.") from None
        except NotMade as failure:
            with translation.override("en"):
                worded = explain(failure.fault, failure.character, failure.place)
            raise CommandError(str(failure) if failure.fault in (Fault.DOWNLOAD, Fault.OTHER) else worded) from None
        audit.record(replace(scope, user=None), "book.made", large_print=large_print)
        self.stdout.write(f"Wrote {out}, with {stories} {'story' if stories == 1 else 'stories'}.")

    def _make(self, scope: Scope, folder: Path, out: Path, large_print: bool) -> int:
        with transaction.atomic():
            scope, plan = arranging.settle(scope)
        gathering = Gathering(scope, plan, folder)
        manuscript = gathering.manuscript(large_print=large_print)
        made = building.write(manuscript, folder, out.suffix.lower()[1:], report=self._say)
        if not holdings.allowed(editions.family_scope(scope.elder.pk)).issuperset(gathering.holds):
            raise CommandError("Something in the book changed while it was being made. Run the command again.")
        made.replace(out)
        if gathering.links and not links.opens_on_phones():
            self._say("The QR codes open only on this computer. Set WEILU_PUBLIC_URL before you print.")
        return len(manuscript.stories)

    def _say(self, line: str) -> None:
        self.stderr.write(line, style_func=str)


def _caregiver_of(elder: str) -> Scope:
    try:
        found = elders.find(elder)
    except NotFound:
        hint = " `weilu demo` adds the demo family." if elder == "demo" else ""
        raise CommandError(f"No elder has that id.{hint}") from None
    owners = found.accesses.filter(role=Role.OWNER, membership__user__is_active=True)
    if not (owner := owners.order_by("created_at").first()):
        raise CommandError("She has no main caregiver for whom the book could be made.")
    scope = access_elder(owner.membership.user, found.pk, Purpose.VIEW)
    if not scope.sees_words:
        raise CommandError("A book needs her consent to keep conversations and to share them with her family.")
    return scope
