from typing import Any

from django.core.management.base import BaseCommand, CommandError


class Command(BaseCommand):
    help = "Train the classifier of requests to forget or keep secret from the examples in companion/privacy/data."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            from companion.privacy import training
        except ModuleNotFoundError as error:
            raise CommandError("Training needs scikit-learn, which comes with Weilu's dev extra.") from error
        training.train()
        self.stdout.write("Wrote the weights in companion/privacy/data")
