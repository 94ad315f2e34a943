import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from config.backup import making
from providers.machine.processes import say


class Command(BaseCommand):
    help = "Write the database and every stored file to one file. Weilu may be running."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="- is standard output")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        made = making.back_up(sys.stdout.buffer) if file == "-" else making.back_up_to(Path(file))
        say(f"Backed up the database and {made.files} files. The backup is not encrypted: keep it private.")
        if made.has_key:
            say("It holds this Weilu's secret key, so it is all that a new machine needs.")
        else:
            say("It does not hold SECRET_KEY. Keep that too: a restore needs it.")
        if made.lost:
            raise CommandError(
                f"The backup lacks {made.lost} files that the database names and storage does not hold. "
                "Is the media's disk mounted, and the bucket the right one?"
                + (f" An earlier backup is kept as {made.earlier}." if made.earlier else "")
            )
