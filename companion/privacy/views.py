"""Putting right whose words they are: "that was not her", and a call under the wrong person."""

from typing import cast
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from companion.privacy import choices, moving, wishes
from core.access import Purpose, Scope, access_elder
from core.portal.pages import CHANGE, FORM, elder_page, go, paged, show
from core.portal.refusals import posted, shown_on
from core.sources import conversations, overlays

PAGE_SIZE = 20


class MoveForm(forms.Form):
    to = forms.TypedChoiceField(
        label=gettext_lazy("Who was really talking?"),
        coerce=UUID,
        widget=forms.RadioSelect,
        error_messages={"required": gettext_lazy("Choose who was talking.")},
    )


@elder_page(Purpose.EDIT, FORM)
def not_hers(request: HttpRequest, scope: Scope, conversation_id: UUID, turn_id: UUID) -> HttpResponse:
    conversation = conversations.access_conversation(scope, conversation_id)
    if request.method != "POST":
        text = overlays.shown(choices.access_turn(scope, conversation_id, turn_id))
        minutes = wishes.UNDO_PERIOD.seconds // 60
        return show(request, scope, "conversations/not_hers", conversation=conversation, text=text, minutes=minutes)
    choices.disown(scope, conversation_id, turn_id)
    messages.success(request, _("Taken out, with everything that came from it."))
    return go(scope, "conversation", conversation_id)


@elder_page(Purpose.EDIT, CHANGE)
def reclaim(request: HttpRequest, scope: Scope, conversation_id: UUID, turn_id: UUID) -> HttpResponse:
    choices.reclaim(scope, conversation_id, turn_id)
    messages.success(request, _("Put back."))
    return go(scope, "conversation", conversation_id)


@elder_page(Purpose.CARE)
def misfiled(request: HttpRequest, scope: Scope) -> HttpResponse:
    return show(request, scope, "conversations/misfiled", page=paged(request, moving.movable(scope), PAGE_SIZE))


@elder_page(Purpose.CARE, FORM)
def move(request: HttpRequest, scope: Scope, conversation_id: UUID) -> HttpResponse:
    conversation = moving.access_movable(scope, conversation_id)
    others = list(moving.destinations(scope).values_list("pk", "name"))
    form = MoveForm(posted(request))
    cast(forms.ChoiceField, form.fields["to"]).choices = others
    if form.is_valid():
        with shown_on(form, "to"):
            to = access_elder(request.user, form.cleaned_data["to"], Purpose.CARE)
            moving.move_conversation(scope, conversation_id, to)
            messages.success(request, _("The call is now filed under %(name)s.") % {"name": to.elder.name})
            return go(scope, "misfiled")
    return show(request, scope, "conversations/move", conversation=conversation, form=form, others=others)
