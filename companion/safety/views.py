from uuid import UUID

from django.http import HttpRequest, HttpResponse

from companion.safety import alerts, reading
from core.access import Purpose, Scope
from core.notifications import reach
from core.portal.pages import CHANGE, elder_page, go, paged, show

PAGE_SIZE = 20


@elder_page(Purpose.VIEW)
def listing(request: HttpRequest, scope: Scope) -> HttpResponse:
    page = paged(request, reading.with_receipts(scope), PAGE_SIZE)
    cards = [
        {
            "alert": alert,
            "words": reading.words(scope, alert),
            "advice": alerts.advice(alert.kind),
            "receipts": reading.receipts(alert),
        }
        for alert in page
    ]
    is_reachable = bool(reach.reachable([scope.elder.pk]))
    return show(request, scope, "alerts/list", page=page, cards=cards, is_reachable=is_reachable)


@elder_page(Purpose.VIEW, CHANGE)
def acknowledge(request: HttpRequest, scope: Scope, alert_id: UUID) -> HttpResponse:
    alerts.acknowledge(scope, alert_id)
    return go(scope, "alerts")
