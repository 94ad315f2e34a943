"""Pages for her day: reminders, the week's news, and the sheet for a new carer."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from companion.care import about, reminders, week
from companion.care.models import LONGEST_TEXT, Reminder
from core.access import Purpose, Scope
from core.portal.pages import CHANGE, FORM, elder_page, go, show
from core.portal.refusals import posted, shown_on


class ReminderForm(forms.Form):
    text = forms.CharField(
        label=_("What to remind them of"),
        help_text=_("Weilu reads it out as you write it, and says that it is from you."),
        max_length=LONGEST_TEXT,
    )
    day = forms.DateField(label=_("On which day"), widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))
    repeat = forms.ChoiceField(label=_("How often"), choices=Reminder.Repeat.choices)


class BirthdayForm(forms.Form):
    whose = forms.CharField(
        label=_("Whose birthday"),
        help_text=_("The name that they use for this person. Leave it empty for their own."),
        max_length=60,
        required=False,
    )
    lunar = forms.TypedChoiceField(
        label=_("Calendar"),
        choices=[(0, _("Solar")), (1, _("Lunar"))],
        coerce=lambda choice: choice == "1",
        initial=0,
        widget=forms.RadioSelect,
    )
    month = forms.IntegerField(label=_("Month"), min_value=1, max_value=12)
    day = forms.IntegerField(label=_("Day of the month"), min_value=1, max_value=31)


@elder_page(Purpose.VIEW)
def listing(request: HttpRequest, scope: Scope) -> HttpResponse:
    occasions = reminders.occasions(scope)
    coming, past = [each for each in occasions if not each.past], [each for each in occasions if each.past]
    return show(request, scope, "care/reminders", coming=coming, past=past[::-1])


@elder_page(Purpose.CARE, FORM)
def add(request: HttpRequest, scope: Scope) -> HttpResponse:
    form = ReminderForm(posted(request), initial={"day": reminders.today(scope.elder)})
    if form.is_valid():
        with shown_on(form):
            reminders.add(scope, **form.cleaned_data)
            return _saved(request, scope)
    return show(request, scope, "care/add", form=form, heading=_("Add a reminder"))


@elder_page(Purpose.CARE, FORM)
def add_birthday(request: HttpRequest, scope: Scope) -> HttpResponse:
    form = BirthdayForm(posted(request))
    if form.is_valid():
        with shown_on(form):
            reminders.add_birthday(scope, **form.cleaned_data)
            return _saved(request, scope)
    return show(request, scope, "care/add", form=form, heading=_("Add a birthday"))


@elder_page(Purpose.CARE, CHANGE)
def remove(request: HttpRequest, scope: Scope, reminder_id: UUID) -> HttpResponse:
    reminders.remove(scope, reminder_id)
    messages.success(request, _("Reminder removed."))
    return go(scope, "reminders")


@elder_page(Purpose.VIEW)
def this_week(request: HttpRequest, scope: Scope) -> HttpResponse:
    return show(request, scope, "care/week", week=week.of(scope))


@elder_page(Purpose.VIEW)
def about_me(request: HttpRequest, scope: Scope) -> HttpResponse:
    birthdays = reminders.visible(scope).filter(is_birthday=True, text="")
    context = {"headings": about.facts(scope), "birthday": birthdays.first(), "today": reminders.today(scope.elder)}
    return show(request, scope, "care/about", **context)


def _saved(request: HttpRequest, scope: Scope) -> HttpResponse:
    messages.success(request, _("Saved."))
    return go(scope, "reminders")
