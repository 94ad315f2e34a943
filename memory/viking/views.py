"""What her family may know of the copies in Viking."""

from django.http import HttpRequest, HttpResponse

from core.access import Purpose, Scope
from core.portal.pages import elder_page, show
from memory.viking import status


@elder_page(Purpose.VIEW)
def copies(request: HttpRequest, scope: Scope) -> HttpResponse:
    return show(request, scope, "viking/copies", status=status.of_elder(scope))
