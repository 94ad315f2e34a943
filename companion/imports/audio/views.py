"""Saying who speaks in a recording."""

from contextlib import suppress
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from companion.imports import undoing
from companion.imports.audio import company, marking
from companion.imports.forms import WhenForm
from companion.imports.models import Import
from core.access import Purpose, Scope
from core.errors import Stale
from core.media import playback
from core.portal.pages import FORM, elder_page, go, show
from core.portal.refusals import posted, shown_on
from providers import registry

SAMPLES = 4
FIRST_PAGE, PAGE = 12, 50
"""The first is short, since its marks are what the later ones' suggestions learn from."""
ANSWERS = {"hers": True, "other": False}


@elder_page(Purpose.EDIT, FORM)
def voices(request: HttpRequest, scope: Scope, recording_id: UUID) -> HttpResponse:
    source = marking.access_recording(scope, recording_id)
    if source.state != Import.State.PREVIEWED:
        return go(scope, "import", source.pk)
    form = WhenForm(source, posted(request))
    if form.is_valid():
        with shown_on(form):
            with suppress(Stale):
                marking.confirm(scope, source.pk, form.cleaned_data.get("recorded"), alone="alone" in request.POST)
            return go(scope, "import", source.pk)
    return show(
        request,
        scope,
        "imports/audio/voices",
        source=source,
        form=form,
        counts=marking.counts(source),
        opening=marking.shown(scope, source, list(marking.passages(source)[:SAMPLES])),
        has_company=company.is_heard(source),
        is_rough=registry.dialect_fit(scope.elder.spoken) != "good",
        may_undo=undoing.may_undo(scope, source),
    )


@elder_page(Purpose.EDIT, FORM)
def mark(request: HttpRequest, scope: Scope, recording_id: UUID) -> HttpResponse:
    source = marking.access_recording(scope, recording_id)
    if request.method == "POST":
        with suppress(Stale):
            marking.mark(scope, source.pk, _answers(request))
        return redirect(f"{request.path}?from={_number(request.POST.get('then', '')) or 0}")
    first = _number(request.GET.get("from", ""))
    first = marking.first_unmarked(source) if first is None else first
    run = list(marking.passages(source)[first : first + (PAGE if first else FIRST_PAGE)])
    if not run:
        return go(scope, "import_voices", source.pk)
    suggested, counts = marking.suggestions(source, run), marking.counts(source)
    return show(
        request,
        scope,
        "imports/audio/marking",
        source=source,
        counts=counts,
        rows=[
            (passage, suggested.get(passage.id, passage.hers), passage.id in suggested)
            for passage in marking.shown(scope, source, run)
        ],
        has_suggestions=bool(suggested),
        is_beginning=not first and counts["total"] > FIRST_PAGE and scope.hears_voice,
        first=first + 1,
        last=first + len(run),
        previous=max(first - PAGE, FIRST_PAGE) if first > FIRST_PAGE else 0,
    )


@elder_page(Purpose.EDIT)
def sound(request: HttpRequest, scope: Scope, recording_id: UUID, passage_id: UUID) -> HttpResponse:
    return playback.respond(request, marking.sound(scope, marking.access_recording(scope, recording_id), passage_id))


def _answers(request: HttpRequest) -> dict[UUID, bool]:
    answers = {}
    for name, value in request.POST.dict().items():
        with suppress(ValueError, KeyError):
            answers[UUID(name)] = ANSWERS[str(value)]
    return answers


def _number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 9 else None
