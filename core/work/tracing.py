"""Whom the work at hand is for: the ids that go into each log line, and the organisation that pays for it."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple
from uuid import UUID, uuid4

from django.http import HttpRequest
from django.http.response import HttpResponseBase

logger = logging.getLogger(__name__)
Respond = Callable[[HttpRequest], HttpResponseBase]


class Ids(NamedTuple):
    request: UUID | None = None
    job: UUID | None = None
    device: UUID | None = None
    conversation: UUID | None = None
    elder: UUID | None = None
    organisation: UUID | None = None
    throwaway: bool = False


_NONE = Ids()
_ids: ContextVar[Ids] = ContextVar("ids", default=_NONE)


def current() -> Ids:
    return _ids.get()


def note(**ids: UUID | bool | None) -> None:
    """For the rest of this request, job or call. The access check notes the elder and her organisation."""
    _ids.set(_ids.get()._replace(**ids))  # type: ignore[arg-type]


@contextmanager
def afresh(ids: Ids) -> Iterator[None]:
    token = _ids.set(ids)
    try:
        yield
    finally:
        _ids.reset(token)


def tracing_requests(respond: Respond) -> Respond:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        request_id, began = uuid4(), time.monotonic()
        with afresh(Ids(request=request_id)):
            response = respond(request)
            # The route's pattern, since a path can hold an invitation or a password reset.
            route = request.resolver_match.route if request.resolver_match else "an unknown route"
            facts = {"route": route, "status": response.status_code, "ms": round(1000 * (time.monotonic() - began))}
            logger.info("%d at %s in %d ms", response.status_code, route, facts["ms"], extra={"facts": facts})
        response["X-Request-ID"] = str(request_id)
        return response

    return middleware
