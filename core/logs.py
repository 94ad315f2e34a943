"""Keeps people's words and secret links out of the logs."""

import logging
import traceback
from typing import Any

from providers.ports import ProviderError


def describe(error: BaseException) -> str:
    """Any error's message may quote what it choked on, except those that promise not to."""
    name = type(error).__name__
    return f"{name}: {error}" if isinstance(error, ProviderError) else name


class DiscreetFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        record = logging.makeLogRecord({**record.__dict__, "exc_text": None})
        if request := getattr(record, "request", None):
            # A path can hold an invitation or a password reset.
            route = getattr(getattr(request, "resolver_match", None), "route", "an unknown route")
            record.msg, record.args = f"{getattr(record, 'status_code', '')} at {route}", None
        elif record.exc_info and record.exc_info[1] is not None:
            # Libraries also put the error's message into their own.
            message, error = record.getMessage(), record.exc_info[1]
            for quoted in filter(None, (repr(error), str(error))):
                message = message.replace(quoted, describe(error))
            record.msg, record.args = message, None
        return super().format(record)

    def formatException(self, ei: Any) -> str:
        return "".join(traceback.format_tb(ei[2])) + describe(ei[1])
