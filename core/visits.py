"""The access log: who opened what of hers. The access check reports to it, so no page or route can be left out."""

from collections.abc import Callable
from contextvars import ContextVar
from uuid import UUID

from django.http import HttpRequest
from django.http.response import HttpResponseBase

from core import clock
from core.models import Elder, Visit

Respond = Callable[[HttpRequest], HttpResponseBase]

_reached: ContextVar[set[UUID] | None] = ContextVar("reached", default=None)


def note(elder_id: UUID) -> None:
    if (reached := _reached.get()) is not None:
        reached.add(elder_id)


def part_of(route: str) -> str:
    """`elders/<id>/stories/<id>/` and `api/v1/subjects/<id>/stories` are both `stories`."""
    names = (name for name in route.split("/") if not name.startswith("<"))
    return next((name for name in names if name not in ("api", "v1", "elders", "subjects")), "")


def logging_visits(respond: Respond) -> Respond:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        reached: set[UUID] = set()
        token = _reached.set(reached)
        try:
            response = respond(request)
        finally:
            _reached.reset(token)
        if reached and response.status_code < 300 and request.resolver_match and request.user.is_authenticated:
            hour, route = clock.now().replace(minute=0, second=0, microsecond=0), part_of(request.resolver_match.route)
            still_there = Elder.objects.filter(pk__in=reached, accesses__membership__user=request.user)
            visits = [Visit(elder=elder, user=request.user, route=route, hour=hour) for elder in still_there]
            Visit.objects.bulk_create(visits, ignore_conflicts=True)
        return response

    return middleware
