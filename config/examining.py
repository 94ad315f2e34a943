"""The doctor's findings, for the baseline report."""

from typing import Any, cast

from config.cli.redaction import redacted
from config.management.commands.doctor import findings
from providers.doctor import Check


def checks() -> list[Check]:
    return [
        Check(name, cast(Any, "configured" if found.state == "untried" else found.state), redacted(found.detail))
        for name, found in findings()
    ]
