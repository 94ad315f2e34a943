"""The process of `weilu up` that sends alerts."""

import os

import django
from django.core.management import call_command

from providers.machine.processes import end_with_parent


def main() -> None:
    end_with_parent()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    django.setup()
    call_command("courier")


if __name__ == "__main__":
    main()
