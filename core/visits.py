"""The access log: who opened what of hers. The access check reports to it, so no page or route can be left out."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from uuid import UUID

from django.http import HttpRequest
from django.http.response import HttpResponseBase

from core import clock
from core.models import Elder, User, Visit

Respond = Callable[[HttpRequest], HttpResponseBase]

LogGuest = Callable[[User, str, UUID | None], None]


@dataclass
class _Reached:
    elders: set[UUID] = field(default_factory=set)
    as_guest: dict[UUID, LogGuest] = field(default_factory=dict)


_reached: ContextVar[_Reached | None] = ContextVar("reached", default=None)


def note(elder_id: UUID) -> None:
    if (reached := _reached.get()) is not None:
        reached.elders.add(elder_id)


def note_guest(elder_id: UUID, log: LogGuest) -> bool:
    """Whether the look will be logged. If logging then fails, so does the request, and nothing is shown."""
    if (reached := _reached.get()) is not None:
        reached.as_guest[elder_id] = log
    return reached is not None


def part_of(route: str) -> str:
    """`elders/<id>/stories/<id>/` and `api/v1/subjects/<id>/stories` are both `stories`."""
    names = (name for name in route.split("/") if not name.startswith("<"))
    return next((name for name in names if name not in ("api", "v1", "elders", "subjects")), "")


def logging_visits(respond: Respond) -> Respond:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        reached = _Reached()
        token = _reached.set(reached)
        try:
            response = respond(request)
        finally:
            _reached.reset(token)
        if reached.elders and (match := request.resolver_match) and request.user.is_authenticated:
            hour, route = clock.now().replace(minute=0, second=0, microsecond=0), part_of(match.route)
            rows = (value for name, value in match.kwargs.items() if isinstance(value, UUID) and name != "elder_id")
            target_id = next(rows, None)
            # A redirect may lead to a file in a bucket.
            for log in reached.as_guest.values() if response.status_code < 400 else ():
                log(request.user, route, target_id)
            if response.status_code >= 300:
                return response
            still_there = Elder.objects.filter(pk__in=reached.elders, accesses__membership__user=request.user)
            elder_ids = {*still_there.values_list("pk", flat=True), *reached.as_guest}
            visits = [Visit(elder_id=elder_id, user=request.user, route=route, hour=hour) for elder_id in elder_ids]
            Visit.objects.bulk_create(visits, ignore_conflicts=True)
        return response

    return middleware
