"""The family archive's pages."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from core.access import Purpose, Scope
from core.errors import Forbidden
from core.media import photos
from core.portal.pages import FORM, elder_page, go, show
from core.portal.refusals import posted, shown_on
from stories import reading
from stories.album import reading as album
from stories.family import additions, events, gathering, sharing
from stories.family.models import Addition
from stories.portal import prose

PAGE_SIZE = 40


class AdditionForm(forms.Form):
    kind = forms.ChoiceField(
        label=_("What would you like to add?"),
        choices=[(kind.value, kind.label) for kind in (Addition.Kind.COMMENT, Addition.Kind.DIFFERENTLY)],
        initial=Addition.Kind.COMMENT,
        widget=forms.RadioSelect,
    )
    text = forms.CharField(label=_("In your own words"), required=False, widget=forms.Textarea({"rows": 3}))
    photo = forms.FileField(label=_("A photo"), required=False, widget=forms.FileInput({"accept": photos.ACCEPT}))

    def clean_photo(self) -> photos.Photo | None:
        return additions.picture_in(self.cleaned_data["photo"]) if self.cleaned_data["photo"] else None


class JoinForm(forms.Form):
    def __init__(self, data: Any, scope: Scope) -> None:
        super().__init__(data)
        named = sharing.joinable(scope).values_list("pk", "name", "birth_year")
        self.others = [(str(pk), f"{name} ({born})" if born else name) for pk, name, born in named]
        self.fields["other"] = forms.ChoiceField(label=_("Add someone to this family"), choices=self.others)


@elder_page(Purpose.VIEW)
def archive(request: HttpRequest, scope: Scope) -> HttpResponse:
    tellers = sharing.tellers(scope)
    everything = gathering.passages(tellers)
    period, event = request.GET.get("period", ""), request.GET.get("event", "")
    wanted = [one for one in everything if period in ("", one.period) and event in ("", one.event)]
    page = Paginator(wanted, PAGE_SIZE).get_page(request.GET.get("page"))
    named = {one.event for one in everything}
    return show(
        request,
        scope,
        "family/archive",
        tellers=[teller.elder for teller in tellers if teller.sees_words],
        all_periods=[(key, gathering.label(key)) for key in dict.fromkeys(one.period for one in everything)],
        all_events=[(key, label) for key, label in events.LABELS.items() if key in named],
        period=period,
        event=event,
        page=page,
        periods=gathering.periods(list(page)),
    )


@elder_page(Purpose.VIEW, FORM)
def story(request: HttpRequest, scope: Scope, thread_id: UUID) -> HttpResponse:
    shared = sharing.access_story(scope, thread_id)
    form = AdditionForm(posted(request), request.FILES or None)
    if form.is_valid():
        with shown_on(form):
            additions.add(scope, thread_id, **form.cleaned_data)
            messages.success(request, _("Added, under your name."))
            return go(scope, "family_story", thread_id)
    return show(
        request,
        scope,
        "family/story",
        passage=gathering.placed(shared),
        paragraphs=prose.paragraphs(reading.sentences(scope, shared.revision.pk)),
        album=album.by_story(scope, [thread_id]).get(thread_id, []),
        additions=[(one, additions.may_remove(scope, one)) for one in additions.beside(scope, [shared])],
        form=form,
    )


@elder_page(Purpose.VIEW)
def photo(request: HttpRequest, scope: Scope, addition_id: UUID) -> HttpResponse:
    return photos.respond(additions.access_addition(scope, addition_id).photo, small="small" in request.GET)


@elder_page(Purpose.VIEW, FORM)
def remove(request: HttpRequest, scope: Scope, addition_id: UUID) -> HttpResponse:
    addition = additions.access_addition(scope, addition_id)
    if not additions.may_remove(scope, addition):
        raise Forbidden
    if request.method != "POST":
        return show(request, scope, "family/remove", addition=addition)
    additions.remove(scope, addition_id)
    return go(scope, "family_story", addition.thread_id)


@elder_page(Purpose.MANAGE, FORM)
def members(request: HttpRequest, scope: Scope) -> HttpResponse:
    form = JoinForm(posted(request), scope)
    if "leave" in request.POST:
        sharing.leave(scope)
    elif form.is_valid():
        sharing.join(scope, UUID(form.cleaned_data["other"]))
    else:
        return show(request, scope, "family/members", form=form, tellers=sharing.tellers(scope))
    return go(scope, "family_members")
