import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from opsconfig.replay import cases, runner, throwaways
from providers import registry
from providers.ports import ProviderError


class Command(BaseCommand):
    help = "Play scenario cases, one JSON object a line, against throwaway elders. Prints one result a line."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            found = list(cases.read(file))
        except cases.UnreadableFile as error:
            raise CommandError(str(error)) from None
        if not found:
            raise CommandError(f"{file} holds no case")
        # A server loads this before its first call; loading it late would miss recall's deadline.
        with suppress(ProviderError):
            registry.local_embedder().embed(["warm"])
        failures = 0
        for case in found:
            if problem := case if isinstance(case, str) else self._play(case):
                self.stderr.write(f"{file}: {problem}")
                failures += 1
        if failures:
            raise CommandError(f"{failures} of {len(found)} cases gave no result")

    def _play(self, case: cases.Case) -> str | None:
        try:
            self.stdout.write(json.dumps(runner.play(case), ensure_ascii=False))
        except throwaways.BackgroundWorkFailed as error:
            return f"case {case.id}: {error}"
        self.stdout.flush()
        return None
