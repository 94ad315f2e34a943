from argparse import ArgumentParser
from importlib.util import find_spec
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from companion.safety.detection import training
from companion.safety.detection.classifier import WEIGHTS


class Command(BaseCommand):
    help = "Train the emergency classifier from the examples in companion/safety/detection/data."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--measure", action="store_true", help="print cross-validated outcomes and write nothing")

    def handle(self, *args: Any, **options: Any) -> None:
        if not find_spec("sklearn"):
            raise CommandError("Training needs scikit-learn, which comes with Weilu's dev extra.")
        if options["measure"]:
            for (label, outcome), count in sorted(training.cross_validate().items()):
                self.stdout.write(f"{label}: {outcome} {count}")
        else:
            training.train()
            self.stdout.write(f"Wrote {WEIGHTS}")
