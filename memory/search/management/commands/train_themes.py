from importlib.util import find_spec
from typing import Any

import numpy as np
from django.core.management.base import BaseCommand, CommandError

from memory.ranking.themes import WEIGHTS, training
from providers import registry


class Command(BaseCommand):
    help = "Train recall's theme models from the examples in memory/ranking/themes/data."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        if not find_spec("sklearn"):
            raise CommandError("Training needs scikit-learn, which comes with Weilu's dev extra.")
        embedder = registry.local_embedder()
        np.savez_compressed(WEIGHTS, embedder=embedder.id, **training.fit(embedder.embed))
        self.stdout.write(f"Wrote {WEIGHTS}. Raise memory.ranking.tags.EDITION.")
