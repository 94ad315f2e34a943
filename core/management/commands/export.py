import os
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.utils import translation

from core import audit
from core.access import Purpose, access_elder
from core.archive import writing
from core.errors import NotFound
from core.models import Role
from core.people import elders


class Command(BaseCommand):
    help = "Write an elder's archive, as her main caregiver would get it: a ZIP that opens in a browser."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--elder", required=True, metavar="ID")
        parser.add_argument("--out", required=True, metavar="FILE", type=Path)

    def handle(self, *args: Any, elder: str, out: Path, **options: Any) -> None:
        try:
            found = elders.find(elder)
        except NotFound:
            raise CommandError("No elder has that id.") from None
        owners = found.accesses.filter(role=Role.OWNER, membership__user__is_active=True)
        if not (owner := owners.order_by("-sees_health", "created_at").first()):
            raise CommandError("She has no main caregiver whose view of her could be exported.")
        scope = access_elder(owner.membership.user, found.pk, Purpose.MANAGE)
        try:
            with (
                NamedTemporaryFile(dir=out.absolute().parent, delete=False) as file,
                translation.override(found.script.lower()),
            ):
                try:
                    writing.write(scope, file)
                    file.flush()
                    os.replace(file.name, out)
                finally:
                    Path(file.name).unlink(missing_ok=True)
        except OSError as error:
            raise CommandError(f"Cannot write {out}: {error.strerror}.") from None
        audit.record(replace(scope, user=None), "elder.exported")
        if not scope.sees_words:
            self.stderr.write("Without her consent to keep and to share conversations, it holds none of her words.")
        self.stdout.write(f"Wrote {out}.")
