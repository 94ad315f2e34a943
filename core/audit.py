"""Who did what, written in the transaction that did it."""

from django.db.models import QuerySet

from core.access import Purpose, Scope
from core.errors import Forbidden
from core.models import AuditEvent, Row, Visit


def record(scope: Scope, action: str, target: Row | None = None, **detail: str | int | bool) -> None:
    """`action` is a dotted key, worded when shown. `detail` takes keys and counts, never words."""
    AuditEvent.objects.create(
        organisation_id=scope.elder.organisation_id,
        elder_id=scope.elder.pk,
        actor=scope.user,
        action=action,
        target_id=target.pk if target else None,
        detail=detail,
    )


def history(scope: Scope) -> QuerySet[AuditEvent]:
    scope.require(Purpose.MANAGE)
    return AuditEvent.objects.filter(elder_id=scope.elder.pk).select_related("actor").order_by("-created_at")


def visits(scope: Scope) -> QuerySet[Visit]:
    """The access log, which is the family's to read."""
    if scope.is_staff:
        raise Forbidden
    return scope.elder.visits.select_related("user").order_by("-hour", "user", "created_at")
