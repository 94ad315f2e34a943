"""Keeps people's words and secret links out of the logs."""

import json
import logging
import traceback
from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from core.work import tracing
from providers.ports import ProviderError


def describe(error: BaseException) -> str:
    """Any error's message may quote what it choked on, except those that promise not to."""
    name = type(error).__name__
    return f"{name}: {error}" if isinstance(error, ProviderError) else name


class DiscreetFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        return super().format(self.discreet(record))

    def discreet(self, record: logging.LogRecord) -> logging.LogRecord:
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
        return record

    def formatException(self, ei: Any) -> str:
        return "".join(traceback.format_tb(ei[2])) + describe(ei[1])


class JsonFormatter(DiscreetFormatter):
    """One object a line. Of a record's extras only `facts` is kept, since libraries put anything in the others."""

    def format(self, record: logging.LogRecord) -> str:
        record = self.discreet(record)
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": record.getMessage(),
            **{f"{name}_id": value for name, value in tracing.current()._asdict().items() if isinstance(value, UUID)},
            **getattr(record, "facts", {}),
        }
        if record.exc_info and record.exc_info[1] is not None:
            line |= {"error": describe(record.exc_info[1]), "traceback": self.formatException(record.exc_info)}
        return json.dumps(line, default=str)
