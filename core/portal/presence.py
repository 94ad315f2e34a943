"""Where she is: at home or away, on which ward, or no longer living."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.translation import gettext_lazy as _

from core.access import Purpose, Scope
from core.models import Elder
from core.people import elders, wards
from core.portal.pages import FORM, elder_page, go, show
from core.portal.refusals import posted, shown_on


class PresenceForm(forms.Form):
    presence = forms.ChoiceField(
        label=_("Where they are"),
        help_text=_("While they are away, no one is told that they are silent, and the weekly email pauses."),
        choices=[(each.value, each.label) for each in (Elder.Presence.HOME, Elder.Presence.AWAY)],
        widget=forms.RadioSelect,
    )

    def __init__(self, data: QueryDict | None, scope: Scope) -> None:
        super().__init__(data, initial={"presence": scope.elder.presence, "ward": scope.elder.ward_id})
        if scope.may_manage and (
            choices := [*scope.elder.organisation.wards.order_by("name").values_list("pk", "name")]
        ):
            self.fields["ward"] = forms.TypedChoiceField(
                label=_("Ward"),
                help_text=_("Its staff see alerts and care facts, and no conversations."),
                choices=[("", _("On no ward")), *choices],
                coerce=UUID,
                empty_value=None,
                required=False,
            )


@elder_page(Purpose.CARE, FORM)
def presence(request: HttpRequest, scope: Scope) -> HttpResponse:
    form = PresenceForm(posted(request), scope=scope)
    if form.is_valid():
        with shown_on(form), transaction.atomic():
            elders.set_presence(scope, form.cleaned_data["presence"])
            if "ward" in form.fields:
                wards.place(scope, form.cleaned_data["ward"])
            messages.success(request, _("Saved."))
            return go(scope, "overview")
    return show(request, scope, "elders/presence", form=form)


@elder_page(Purpose.MANAGE, FORM)
def memorial(request: HttpRequest, scope: Scope) -> HttpResponse:
    if request.method != "POST":
        return show(request, scope, "elders/memorial")
    elders.set_presence(scope, request.POST.get("presence") or Elder.Presence.DECEASED)
    return go(scope, "overview")
