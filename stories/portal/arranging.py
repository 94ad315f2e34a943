"""Pausing, placing, merging and splitting a story. A stale form comes back with what was typed."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from core.access import Purpose, Scope
from core.errors import Stale
from core.portal.pages import FORM, elder_page, go, show
from core.portal.refusals import posted, shown_on
from stories import reading, review
from stories.models import MAX_REASON, MAX_TITLE, StoryThread
from stories.portal.editor import version_in
from stories.threads import arranging, matching

OPENING = 40


class Settings(forms.Form):
    title = forms.CharField(label=gettext_lazy("Title"), max_length=MAX_TITLE)
    state = forms.ChoiceField(
        label=gettext_lazy("May Weilu bring it up?"), choices=StoryThread.State.choices, widget=forms.RadioSelect
    )
    placed_in = forms.ChoiceField(
        label=gettext_lazy("Place on the timeline"),
        choices=[("", gettext_lazy("Go by what was said")), *StoryThread.Stage.choices],
        required=False,
    )
    reason = forms.CharField(label=gettext_lazy("Reason for the change"), max_length=MAX_REASON, required=False)


class Merging(forms.Form):
    other = forms.ChoiceField(
        label=gettext_lazy("Which story is part of the same experience?"), widget=forms.RadioSelect
    )


class Splitting(forms.Form):
    sentence_ids = forms.TypedMultipleChoiceField(
        label=gettext_lazy("Which sentences belong to another story?"), coerce=UUID, widget=forms.CheckboxSelectMultiple
    )
    title = forms.CharField(label=gettext_lazy("Title of the new story"), max_length=MAX_TITLE, required=False)


@elder_page(Purpose.EDIT, FORM)
def settings(request: HttpRequest, scope: Scope, thread_id: UUID) -> HttpResponse:
    thread = reading.access_thread(scope, thread_id)
    form = Settings(posted(request), initial={name: getattr(thread, name) for name in ("title", "state", "placed_in")})
    if thread.declined:
        del form.fields["state"]

    def save(version: int, typed: dict[str, Any]) -> StoryThread:
        return review.update(scope, thread_id, version=version, **typed)

    return _form(request, scope, thread, form, save, _("Story settings"), _("Save"))


@elder_page(Purpose.EDIT, FORM)
def merge(request: HttpRequest, scope: Scope, thread_id: UUID) -> HttpResponse:
    thread = reading.access_thread(scope, thread_id)
    others = list(reading.standing(scope).exclude(pk=thread_id))
    texts = reading.texts(scope, [thread, *others])
    passage = matching.Passage(texts[thread.pk])
    others.sort(key=lambda other: -passage.glance(texts[other.pk].lower()))
    form = Merging(posted(request))
    openings = {key: text if len(text) <= OPENING else f"{text[:OPENING]}…" for key, text in texts.items()}
    _offer(form, "other", [(f"{one.pk} {one.version}", f"{one.title} · {openings[one.pk]}") for one in others])

    def save(version: int, typed: dict[str, Any]) -> StoryThread:
        other_id, other_version = typed["other"].split()
        return arranging.merge(
            scope, thread_id, version=version, other_id=UUID(other_id), other_version=int(other_version)
        )

    return _form(request, scope, thread, form, save, _("Merge with another story"), _("Merge"), possible=bool(others))


@elder_page(Purpose.EDIT, FORM)
def split(request: HttpRequest, scope: Scope, thread_id: UUID) -> HttpResponse:
    thread = reading.access_thread(scope, thread_id)
    sentences = [(str(pk), text) for pk, text in reading.sentences(scope, thread.latest_id).values_list("pk", "text")]
    form = Splitting(posted(request))
    _offer(form, "sentence_ids", sentences)

    def save(version: int, typed: dict[str, Any]) -> StoryThread:
        return arranging.split(scope, thread_id, version=version, **typed)

    return _form(
        request, scope, thread, form, save, _("Split into two stories"), _("Split"), possible=len(sentences) > 1
    )


def _offer(form: forms.Form, name: str, choices: list[tuple[str, str]]) -> None:
    field = form.fields[name]
    assert isinstance(field, forms.ChoiceField)
    field.choices = choices
    field.error_messages["invalid_choice"] = _("That has changed since this page was opened. Please choose again.")


def _form(
    request: HttpRequest,
    scope: Scope,
    thread: StoryThread,
    form: forms.Form,
    save: Callable[[int, dict[str, Any]], StoryThread],
    heading: str,
    action: str,
    *,
    possible: bool = True,
) -> HttpResponse:
    if form.is_valid():
        try:
            with shown_on(form):
                saved = save(version_in(request.POST), form.cleaned_data)
                messages.success(request, _("Saved."))
                return go(scope, "story", saved.pk)
        except Stale:
            thread = reading.access_thread(scope, thread.pk)
            form.add_error(None, _("This story changed meanwhile, so nothing is saved yet. Check it, then try again."))
    context = {"thread": thread, "form": form, "heading": heading, "action": action, "possible": possible}
    return show(request, scope, "stories/arrange", **context)
