import sys
from argparse import ArgumentParser
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from config.backup import making
from providers.processes import say


class Command(BaseCommand):
    help = "Write the database and every stored file to one file. Weilu may be running."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="- is standard output")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        with nullcontext(sys.stdout.buffer) if file == "-" else making.privately(Path(file)) as target:
            made = making.back_up(target)
        say(f"Backed up the database and {made.files} files. The backup is not encrypted: keep it private.")
        if made.missing:
            say(f"{made.missing} files that the database names were not in storage: erased meanwhile, or lost.")
        if made.has_key:
            say("It holds this Weilu's secret key, so it is all that a new machine needs.")
        else:
            say("It does not hold SECRET_KEY. Keep that too: a restore needs it.")
