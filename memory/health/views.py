"""The health page."""

from django.http import HttpRequest, HttpResponse

from core.access import Purpose, Scope
from core.errors import Forbidden
from core.portal.pages import elder_page, show
from memory.health import chart, mentions, trends


@elder_page(Purpose.VIEW)
def health(request: HttpRequest, scope: Scope) -> HttpResponse:
    if not scope.cleared_for_health:
        raise Forbidden
    if not mentions.allowed(scope):
        return show(request, scope, "health/closed")
    weeks = next((weeks for weeks in trends.PERIODS if str(weeks) == request.GET.get("weeks")), trends.USUAL_PERIOD)
    report = trends.report(scope, weeks)
    return show(
        request,
        scope,
        "health/report",
        report=report,
        charts=[chart.draw(series) for series in report.series if series.mentions],
        unmentioned=[series for series in report.series if not series.mentions],
        weeks=weeks,
        periods=trends.PERIODS,
    )
