from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from core.access import Purpose, Scope
from core.portal.pages import CHANGE, FORM, elder_page, go, paged, show
from core.portal.refusals import posted, shown_on
from core.portal.visits import LABELS
from core.support import grants

PAGE_SIZE = 50
GRANTS_SHOWN = 10


class GrantForm(forms.Form):
    email = forms.EmailField(
        label=_("Email of the person helping you"),
        help_text=_("Leave it empty to let in anyone on the support team."),
        required=False,
    )
    hours = forms.TypedChoiceField(
        label=_("For how long?"),
        choices=[(1, _("One hour")), (24, _("One day")), (72, _("Three days")), (grants.MOST_HOURS, _("One week"))],
        coerce=int,
        initial=24,
        widget=forms.RadioSelect,
    )
    sees_health = forms.BooleanField(
        label=_("They may see health memories"),
        help_text=_("Either way, they can read the conversations, where health may come up."),
        required=False,
    )


@elder_page(Purpose.VIEW)
def support(request: HttpRequest, scope: Scope) -> HttpResponse:
    page = paged(request, grants.looks(scope), PAGE_SIZE)
    looks = [(look, LABELS.get(look.route, _("Settings"))) for look in page]
    every = grants.listed(scope)
    live = every.filter(pk__in=grants.live())
    shown = [*live, *every.exclude(pk__in=grants.live())[:GRANTS_SHOWN]]
    return show(request, scope, "support/list", grants=shown, page=page, looks=looks)


@elder_page(Purpose.MANAGE, FORM)
def let_in(request: HttpRequest, scope: Scope) -> HttpResponse:
    form = GrantForm(posted(request))
    if form.is_valid():
        with shown_on(form):
            grants.grant(scope, **form.cleaned_data)
            messages.success(request, gettext("They can now look. Everything they open is listed here."))
            return go(scope, "support")
    return show(request, scope, "support/grant", form=form)


@elder_page(Purpose.MANAGE, CHANGE)
def revoke(request: HttpRequest, scope: Scope, grant_id: UUID) -> HttpResponse:
    grants.revoke(scope, grant_id)
    messages.success(request, gettext("That access has ended."))
    return go(scope, "support")
