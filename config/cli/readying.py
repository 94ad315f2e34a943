"""The part of `weilu up` that needs Django, in a process that ends and gives its memory back.

What it prints on standard output is shown under the address, once Weilu is ready.
"""

import sys
from contextlib import redirect_stdout

from django.conf import settings
from django.contrib.auth import get_user_model
from django.core.management import CommandError, call_command

from config.cli import backend
from config.cli.redaction import redacted
from config.home import SetupError
from providers import registry
from providers.machine.processes import end_with_parent, say
from providers.ports import ProviderError


def ready(address: str, demo: bool) -> None:
    with redirect_stdout(sys.stderr):
        backend.load_django()
        backend.connect_broker().close()
        backend.migrate()
        registry.prepare(say)
    address = settings.PUBLIC_URL or address
    if demo:
        call_command("demo")
    if get_user_model().objects.exists():
        print(f"Sign in:                   {address}/")
    else:
        print(f"Create the first account:  {address}/signup/")
    print(f"The elder's page:          {address}/talk/")


def main() -> None:
    end_with_parent()
    try:
        ready(sys.argv[1], demo="--demo" in sys.argv)
    except (SetupError, ProviderError, CommandError) as error:
        sys.exit(redacted(str(error)))


if __name__ == "__main__":
    main()
