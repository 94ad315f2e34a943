"""Searching her conversations, for her family."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from core.access import Purpose, Scope
from core.portal.pages import FORM, elder_page, show
from core.sources import overlays
from memory.ranking.query import Sign
from memory.search import asking, talks
from memory.search.excerpts import excerpt
from memory.search.reasons import reasons

SHOWN = 20


class QueryForm(forms.Form):
    """A text too long for an address comes by POST."""

    q = forms.CharField(label=_("Words or a question"), required=False)

    @classmethod
    def of(cls, request: HttpRequest) -> "QueryForm":
        return cls(request.POST if request.method == "POST" else request.GET)

    def clean(self) -> dict[str, Any]:
        return {"q": asking.checked(self.cleaned_data.get("q", ""))}

    @property
    def text(self) -> str:
        return str(self.cleaned_data["q"]) if self.is_valid() else ""


@elder_page(Purpose.VIEW, FORM)
def search(request: HttpRequest, scope: Scope) -> HttpResponse:
    form = QueryForm.of(request)
    hits = [_shown(scope, hit, form.text) for hit in talks.search(scope, form.text, SHOWN)]
    return show(request, scope, "search/talks", form=form, hits=hits)


def _shown(scope: Scope, hit: talks.Hit, text: str) -> dict[str, Any]:
    """Where no word is marked, the page says why it is there."""
    pieces = excerpt(overlays.shown(hit.turn).strip(), text)
    telling = (
        found for found in reasons(hit.found, scope.elder.language) if found.sign not in (Sign.KIND, Sign.SPEAKER)
    )
    reason = None if any(piece.marked for piece in pieces) else next(telling, None)
    return {"turn": hit.turn, "pieces": pieces, "reason": reason}
