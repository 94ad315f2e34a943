from typing import Any

from django.core.management.base import BaseCommand, CommandError


class Command(BaseCommand):
    help = "Train the classifier of refusals from the examples in companion/replies/reluctance."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            from companion.replies.reluctance import FOLDER, training
        except ModuleNotFoundError as error:
            raise CommandError("Training needs scikit-learn, which comes with Weilu's dev extra.") from error
        training.train("zh-Hans")
        training.train("en")
        self.stdout.write(f"Wrote the weights in {FOLDER}")
