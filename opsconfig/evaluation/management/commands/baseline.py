import json
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from django.utils import translation

from opsconfig.evaluation import baseline
from opsconfig.evaluation.models import Baseline


class Command(BaseCommand):
    help = "Report what runs now, how it measured, and what is verified or only configured. Shows no secret."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--json", dest="as_json", action="store_true", help="in place of Markdown")

    def handle(self, *args: Any, as_json: bool, **options: Any) -> None:
        with translation.override("en"):
            found = Baseline.objects.create(report=baseline.gather()).report
            self.stdout.write(json.dumps(found, ensure_ascii=False, indent=1) if as_json else _markdown(found))


def _markdown(found: dict[str, Any]) -> str:
    lines = [f"# Baseline at {found['at']}"]
    for section in baseline.sections(found):
        rows = [f"- {label[:1].upper()}{label[1:]}: {value}" for label, value in section.rows]
        lines += ["", f"## {section.title}", "", *(rows or ["None."])]
    return "\n".join(lines)
