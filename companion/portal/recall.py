"""Trying a line, to see what the companion would recall for it, and why."""

from django.http import HttpRequest, HttpResponse

from companion.calling import recalling
from core.access import Purpose, Scope
from core.portal.pages import FORM, elder_page, show
from memory.search.portal import QueryForm
from memory.search.reasons import reasons


@elder_page(Purpose.VIEW, FORM)
def diagnose(request: HttpRequest, scope: Scope) -> HttpResponse:
    form, language = QueryForm.of(request), scope.elder.language
    recalled = recalling.rehearse(scope, form.text)
    return show(
        request,
        scope,
        "search/recall",
        form=form,
        memories=[(memory, reasons(found, language)) for memory, found in recalled.memories],
        articles=[(article, reasons(found, language)) for article, found in recalled.articles],
    )
