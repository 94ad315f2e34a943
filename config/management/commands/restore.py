from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from config.backup import restoring
from config.management.commands.reapply_erasures import read_ledgers, report
from providers.machine.processes import say


class Command(BaseCommand):
    help = "Restore a backup, migrate it, and reapply whatever was erased or revoked since it was made."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--replace", action="store_true", help="discard what is here, and keep no copy")
        parser.add_argument("--while-running", action="store_true", help="go on though Weilu seems to be running")
        parser.add_argument("--with-another-key", action="store_true", help="go on without the backup's SECRET_KEY")
        parser.add_argument(
            "--ledger", type=Path, action="append", default=[], metavar="PATH", help="another machine's erasures.jsonl"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        leave = restoring.Leave(options["replace"], options["while_running"], options["with_another_key"])
        with Path(options["file"]).open("rb") as source:
            restored = restoring.restore(source, leave, read_ledgers(options["ledger"]))
        when = f"{restored.described.made_at:%Y-%m-%d %H:%M} UTC"
        say(f"Restored the database and {restored.files} files as of {when}.")
        if restored.strays:
            say(f"Removed {restored.strays} files that the backup does not know.")
        if not restored.had_ledger:
            say(
                "No ledger of erasures was found here. If anything was erased after the backup, "
                "run `weilu reapply_erasures PATH` with the old machine's erasures.jsonl before you start Weilu."
            )
        report(restored.reapplied)
