"""The cover, a chapter's name, and where each chapter and story stands."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from core.access import Purpose, Scope
from core.portal.pages import CHANGE, FORM, elder_page, go, show
from core.portal.refusals import posted, shown_on
from stories import reading
from stories.books import arranging
from stories.books.plan import plan, printable_photos
from stories.books.portal.forms import Cover, Moving, Placing, Renaming


@elder_page(Purpose.VIEW, FORM)
def cover(request: HttpRequest, scope: Scope) -> HttpResponse:
    found = plan(arranging.as_maker(scope))
    kept = {name: getattr(found.book, name) for name in Cover.base_fields}
    form = Cover(posted(request), initial=kept | {"script": found.script})
    form.fields["title"].widget.attrs["placeholder"] = found.title
    if form.is_valid():
        typed = form.cleaned_data
        with shown_on(form):
            arranging.describe(
                scope, **typed | {"script": "" if typed["script"] == scope.elder.script else typed["script"]}
            )
            messages.success(request, _("Saved."))
            return go(scope, "book")
    chosen = str(form["cover_id"].value() or "")
    choices = [(photo, str(photo.pk) == chosen) for photo in printable_photos(scope)]
    return show(
        request, scope, "book/cover", form=form, choices=choices, is_plain=not any(is_it for _photo, is_it in choices)
    )


@elder_page(Purpose.VIEW, FORM)
def chapter(request: HttpRequest, scope: Scope, stage: str) -> HttpResponse:
    part = plan(arranging.as_maker(scope)).part(stage)
    form = Renaming(posted(request), initial={"title": part.chapter.title})
    form.fields["title"].widget.attrs["placeholder"] = part.title
    if form.is_valid():
        with shown_on(form):
            arranging.change_chapter(scope, stage, **form.cleaned_data)
            return _back_to(scope, stage)
    return show(request, scope, "book/change", form=form, heading=_("Rename the chapter"), name=part.title)


@elder_page(Purpose.VIEW, FORM)
def story(request: HttpRequest, scope: Scope, thread_id: UUID) -> HttpResponse:
    found = plan(arranging.as_maker(scope))
    placed = found.story(thread_id)
    initial = {"stage": placed.stage, "polished": placed.is_polished, "left_out": placed.entry.left_out}
    form = Placing(posted(request), initial=initial)
    stage = form.fields["stage"]
    assert isinstance(stage, forms.ChoiceField)
    stage.choices = [(part.chapter.stage, part.title) for part in found.parts]
    if not placed.has_polished:
        del form.fields["polished"]
    if form.is_valid():
        with shown_on(form):
            arranging.change_story(scope, thread_id, **form.cleaned_data)
            return _back_to(scope, thread_id)
    pinned = [sentence.text for sentence in reading.sentences(scope, placed.revision.pk)]
    context = {"heading": _("This story in the book"), "name": placed.thread.title, "placed": placed, "pinned": pinned}
    return show(request, scope, "book/change", form=form, **context)


@elder_page(Purpose.VIEW, CHANGE)
def move_chapter(request: HttpRequest, scope: Scope, stage: str) -> HttpResponse:
    arranging.change_chapter(scope, stage, position=_pressed(request).get("position"))
    return _back_to(scope, stage)


@elder_page(Purpose.VIEW, CHANGE)
def move_story(request: HttpRequest, scope: Scope, thread_id: UUID) -> HttpResponse:
    pressed = _pressed(request)
    try:
        arranging.change_story(scope, thread_id, position=pressed.get("position"), revision=pressed.get("revision"))
    except ValidationError as refusal:
        messages.error(request, refusal.messages[0])
    return _back_to(scope, thread_id)


def _pressed(request: HttpRequest) -> dict[str, int | None]:
    form = Moving(request.POST)
    return form.cleaned_data if form.is_valid() else {}


def _back_to(scope: Scope, anchor: object) -> HttpResponse:
    return redirect(f"{reverse('book', args=[scope.elder.pk])}#at-{anchor}")
