"""The doctor's findings, for the baseline report."""

from typing import Any, cast

from django.utils.translation import gettext_noop

from config.cli.redaction import redacted
from config.management.commands.doctor import findings
from providers.doctor import Check

NAMES = (
    gettext_noop("database"),
    gettext_noop("migrations"),
    gettext_noop("broker"),
    gettext_noop("worker"),
    gettext_noop("scheduler"),
    gettext_noop("courier"),
    gettext_noop("storage"),
    gettext_noop("e-mail"),
    gettext_noop("Voice detector"),
    gettext_noop("Embedder"),
    gettext_noop("Recogniser (Whisper)"),
    gettext_noop("Recogniser (SenseVoice)"),
    gettext_noop("English voice"),
    gettext_noop("Chinese voice"),
    gettext_noop("Last-resort voice"),
    gettext_noop("Remote replies"),
    gettext_noop("Remote extraction"),
    gettext_noop("Remote embedder"),
    gettext_noop("Remote recogniser"),
    gettext_noop("Remote voice"),
    gettext_noop("Remote vision"),
    gettext_noop("Speech-to-speech relay"),
    gettext_noop("Viking memory"),
    gettext_noop("Viking clean recall"),
)
"""The doctor speaks English. The report's page translates these."""


def checks() -> list[Check]:
    return [
        Check(name, cast(Any, "configured" if found.state == "untried" else found.state), redacted(found.detail))
        for name, found in findings()
    ]
