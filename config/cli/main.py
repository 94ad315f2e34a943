"""The entry point of `weilu`, `manage.py` and `./run`."""

import os
import signal
import sys
from types import FrameType
from typing import NoReturn

from config.cli import manage, roles, up
from config.cli.redaction import redacted
from config.cli.translations import compile_translations
from config.home import SetupError, load_environment
from providers.machine.processes import say

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
SERVERS = {"up": up.run, **roles.COMMANDS}


def main() -> NoReturn:
    arguments = sys.argv[1:]
    server = SERVERS.get(arguments[0]) if arguments else None
    _stop_on_signals(serving=server is not None)
    try:
        load_environment()
        os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
        compile_translations()
        if server:
            server(arguments[1:])
        else:
            manage.run(arguments)
    except (SetupError, OSError) as error:
        say(f"weilu: {redacted(str(error))}")
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    sys.exit(0)


def _stop_on_signals(serving: bool) -> None:
    """Turn a signal into an exit that runs every clean-up. A command keeps Ctrl-C: a shell has its own use for it."""
    numbers = [number for number in STOP_SIGNALS if serving or number != signal.SIGINT]
    if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:  # under nohup
        numbers.remove(signal.SIGHUP)

    def leave(number: int, frame: FrameType | None) -> None:
        for each in numbers:
            signal.signal(each, signal.SIG_IGN)
        sys.exit(0 if serving else 128 + number)

    for number in numbers:
        signal.signal(number, leave)
