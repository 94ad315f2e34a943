"""What Weilu remembers, for her family to check."""

from datetime import timedelta
from itertools import groupby
from operator import attrgetter
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.db.models import Case, Count, F, QuerySet, Value, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from core import clock
from core.access import Purpose, Scope
from core.errors import Stale
from core.portal.pages import CHANGE, FORM, elder_page, go, paged, show
from core.portal.refusals import posted, shown_on
from memory import history, reading, review
from memory.models import MAX_CONTENT, Memory

PAGE_SIZE = 40
GROUPS = {**dict(Memory.Category.choices), "past": _("In the past")}


class CorrectionForm(forms.Form):
    content = forms.CharField(
        label=_("What should Weilu remember?"),
        help_text=_("It will be shown as your wording. The original words stay as they were said."),
        max_length=MAX_CONTENT,
        widget=forms.Textarea({"rows": 3}),
    )


class ClearingForm(forms.Form):
    understood = forms.BooleanField(label=_("I understand that this cannot be undone"))


@elder_page(Purpose.VIEW)
def memories(request: HttpRequest, scope: Scope) -> HttpResponse:
    listed = _grouped(reading.listed(scope).exclude(status=Memory.Status.REVIEW))
    counts = dict(listed.order_by().values_list("group").annotate(Count("pk")))
    chosen = request.GET.get("group") if request.GET.get("group") in counts else None
    page = paged(request, listed.filter(group=chosen) if chosen else listed, PAGE_SIZE)
    return show(
        request,
        scope,
        "memories/list",
        page=page,
        chosen=chosen,
        waiting=reading.doubtful(scope).count(),
        filters=[(group, label, counts[group]) for group, label in GROUPS.items() if group in counts],
        groups=[(group, GROUPS[group], list(rows)) for group, rows in groupby(page, attrgetter("group"))],
    )


@elder_page(Purpose.VIEW)
def card(request: HttpRequest, scope: Scope, memory_id: UUID) -> HttpResponse:
    """A link to a version that was replaced leads to the one that stands."""
    newest = _newest(scope, get_object_or_404(reading.readable(scope), pk=memory_id))
    if newest.pk != memory_id:
        return go(scope, "memory", newest.pk)
    memory = reading.access_memory(scope, memory_id)
    return show(
        request,
        scope,
        "memories/card",
        memory=memory,
        versions=history.versions(scope, memory),
        last_day=memory.valid_until and memory.valid_until - timedelta(seconds=1),
        over=memory.valid_until and memory.valid_until <= clock.now(),
    )


@elder_page(Purpose.VIEW)
def queue(request: HttpRequest, scope: Scope) -> HttpResponse:
    page = paged(request, reading.doubtful(scope), PAGE_SIZE)
    rivals = history.rivals(scope, page)
    return show(request, scope, "memories/review", page=page, items=[(one, rivals[one.pk]) for one in page])


@elder_page(Purpose.MANAGE, FORM)
def clear(request: HttpRequest, scope: Scope) -> HttpResponse:
    form = ClearingForm(posted(request))
    if form.is_valid():
        review.clear(scope)
        messages.success(request, _("All memories cleared."))
        return go(scope, "memories")
    return show(request, scope, "memories/clear", form=form, count=reading.listed(scope).count())


@elder_page(Purpose.EDIT, CHANGE)
def confirm(request: HttpRequest, scope: Scope, memory_id: UUID) -> HttpResponse:
    review.confirm(scope, memory_id)
    messages.success(request, _("Memory confirmed."))
    return _back_to_list(request, scope)


@elder_page(Purpose.EDIT, FORM)
def correct(request: HttpRequest, scope: Scope, memory_id: UUID) -> HttpResponse:
    # Not `access_memory`: one that was replaced while this form was open must not cost the viewer what she typed.
    memory = get_object_or_404(reading.readable(scope), pk=memory_id)
    form = CorrectionForm(posted(request), initial={"content": memory.content})
    if form.is_valid():
        try:
            with shown_on(form):
                review.correct(scope, memory_id, form.cleaned_data["content"])
                messages.success(request, _("Memory corrected."))
                return _back_to_list(request, scope)
        except Stale:
            form.add_error(None, _("This memory changed while you were writing. Read it again, then save."))
    return show(request, scope, "memories/correct", memory=_newest(scope, memory), form=form)


@elder_page(Purpose.EDIT, FORM)
def delete(request: HttpRequest, scope: Scope, memory_id: UUID) -> HttpResponse:
    if request.method != "POST":
        return show(request, scope, "memories/delete", memory=reading.access_memory(scope, memory_id))
    review.delete(scope, memory_id)
    messages.success(request, _("Memory deleted."))
    return _back_to_list(request, scope)


def _grouped(rows: QuerySet[Memory]) -> QuerySet[Any]:
    group = Case(
        When(valid_until__lte=clock.now(), then=Value("past")),
        default=F("category"),
    )
    place = Case(*(When(group=name, then=place) for place, name in enumerate(GROUPS)))
    return rows.annotate(group=group).order_by(place, "-said_at", "pk")


def _newest(scope: Scope, memory: Memory) -> Memory:
    while memory.status == Memory.Status.SUPERSEDED and (
        replacement := reading.readable(scope).filter(pk__in=history.after(memory)).order_by("created_at").last()
    ):
        memory = replacement
    return memory


def _back_to_list(request: HttpRequest, scope: Scope) -> HttpResponse:
    """The list's filter and page ride along in the query string."""
    if request.GET.get("from") == "review":
        return go(scope, "review")
    return redirect(reverse("memories", args=[scope.elder.pk], query=request.GET))
