"""Care notes, photos and the interests that they show."""

from datetime import datetime, time
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core import clock
from core.access import Purpose, Scope
from core.errors import Forbidden
from core.media import photos
from core.portal.pages import FORM, elder_page, go, paged, show
from core.portal.refusals import posted, shown_on
from memory.observations import intake, interests, keeper, reading
from memory.observations.models import MAX_TEXT, Observation

PAGE_SIZE = 20
INTERESTS_SHOWN = 8


class ObservationForm(forms.Form):
    text = forms.CharField(
        label=_("What did you notice?"),
        help_text=_("It is kept in your name, and never counts for more than their own words."),
        required=False,
        max_length=MAX_TEXT,
        widget=forms.Textarea({"rows": 3}),
    )
    photo = forms.FileField(
        label=_("Photo"),
        help_text=_("Up to 15 MB. The place where it was taken is removed."),
        required=False,
        widget=forms.FileInput({"accept": photos.ACCEPT}),
    )
    observed_at = forms.DateField(
        label=_("Day, if not today"), required=False, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d")
    )

    def clean_text(self) -> str:
        return str(self.cleaned_data["text"]).replace("\r\n", "\n")

    def clean_photo(self) -> photos.Photo | None:
        return photos.clean(upload) if (upload := self.cleaned_data["photo"]) else None

    def clean_observed_at(self) -> datetime | None:
        day = self.cleaned_data["observed_at"]
        if day and day.year < intake.EARLIEST_YEAR:
            raise ValidationError(_("Give a time that has already passed, since 1900."))
        if day in (None, timezone.localdate(clock.now())):
            return None
        return datetime.combine(day, time(12), timezone.get_current_timezone())


@elder_page(Purpose.VIEW, FORM)
def observations(request: HttpRequest, scope: Scope) -> HttpResponse:
    if request.method == "POST":
        scope.require(Purpose.CARE)
    form = ObservationForm(posted(request), request.FILES or None)
    if form.is_valid():
        with shown_on(form):
            kind = Observation.Kind.PHOTO if form.cleaned_data["photo"] else Observation.Kind.NOTE
            intake.observe(scope, kind, **form.cleaned_data)
            messages.success(request, _("Noted."))
            return go(scope, "observations")
    found, rows = interests.listed(scope), reading.readable(scope)
    chosen = next((interest for interest in found if str(interest.id) == request.GET.get("interest")), None)
    page = paged(request, rows.filter(interest=chosen.id) if chosen else rows, PAGE_SIZE)
    return show(
        request,
        scope,
        "observations/list",
        form=form,
        page=page,
        chosen=chosen,
        interests=[chosen] if chosen else found[:INTERESTS_SHOWN],
        rows=[(observation, keeper.may_remove(scope, observation)) for observation in page],
    )


@elder_page(Purpose.VIEW)
def photo(request: HttpRequest, scope: Scope, observation_id: UUID) -> HttpResponse:
    return photos.respond(reading.access_observation(scope, observation_id).photo)


@elder_page(Purpose.CARE, FORM)
def delete(request: HttpRequest, scope: Scope, observation_id: UUID) -> HttpResponse:
    observation = reading.access_observation(scope, observation_id)
    if not keeper.may_remove(scope, observation):
        raise Forbidden
    if request.method != "POST":
        return show(request, scope, "observations/delete", observation=observation)
    keeper.remove(scope, observation_id)
    messages.success(request, _("Observation deleted."))
    return go(scope, "observations")
