from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from config.backup import reapplying
from core.custody import ledger
from providers.machine.processes import say


class Command(BaseCommand):
    help = "Reapply what the ledger lists and the database lacks, as after rolling the database back by other means."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", type=Path, nargs="*", metavar="PATH", help="another machine's erasures.jsonl")

    def handle(self, *args: Any, paths: list[Path], **options: Any) -> None:
        ledger.adopt(read_ledgers(paths))
        report(reapplying.reapply())


def read_ledgers(paths: list[Path]) -> list[ledger.Entry]:
    entries = []
    for path in map(Path, paths):
        with path.open("rb") as file:
            found = list(ledger.parse(file))
            if file.tell() and not found:
                raise CommandError(f"{path} is not a ledger of erasures.")
        entries += found
    return entries


def report(outcome: reapplying.Outcome) -> None:
    say(f"Reapplied {outcome.done} later entries of the ledger.")
    if outcome.failed:
        raise CommandError(
            f"{len(outcome.failed)} entries could not be reapplied, so something that was erased may be back. "
            "The log above says why. `weilu reapply_erasures` tries them again."
        )
