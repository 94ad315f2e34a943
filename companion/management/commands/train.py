from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from companion.builtin.classifiers import WEIGHTS
from memory.understanding.breaks import BREAK_WEIGHTS


class Command(BaseCommand):
    help = "Train the built-in engine's classifiers from the examples in companion/builtin/data."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--measure", action="store_true", help="print cross-validated accuracy and write nothing")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            from companion.builtin import training
        except ModuleNotFoundError as error:
            raise CommandError("Training needs scikit-learn, which comes with Weilu's dev extra.") from error
        if not options["measure"]:
            training.train(WEIGHTS, BREAK_WEIGHTS)
            self.stdout.write(f"Wrote {WEIGHTS} and {BREAK_WEIGHTS}")
            return
        for result in training.cross_validate():
            self.stdout.write(
                f"{result.language}: {result.clauses} clauses, {result.kind:.1%} of the right kind, "
                f"{result.keep_or_drop:.1%} rightly kept or dropped"
            )
