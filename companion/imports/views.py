"""Bringing a file in, checking it, watching it and undoing it."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.translation import gettext as _

from companion.imports import causes, kinds, life, originals, results, transcripts, undoing, wording
from companion.imports.forms import ConfirmForm, ReadingForm, UploadForm
from companion.imports.models import Import
from core.access import Purpose, Scope
from core.errors import Forbidden, Stale
from core.media import uploads
from core.portal.pages import CHANGE, FORM, elder_page, go, paged, show
from core.portal.refusals import posted, shown_on

PAGE_SIZE = 20
State = Import.State


@elder_page(Purpose.VIEW, FORM)
def imports(request: HttpRequest, scope: Scope) -> HttpResponse:
    if request.method == "POST":
        scope.require(Purpose.EDIT)
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        with shown_on(form, "file"):
            upload = form.cleaned_data["file"]
            source, is_new = life.receive(scope, upload, upload.name)
            if not is_new and source.state in (State.RUNNING, State.DONE):
                messages.success(request, causes.word("duplicate", {}))
            return go(scope, "import", source.pk)
    page = paged(request, life.visible(scope), PAGE_SIZE)
    response = show(request, scope, "imports/list", form=form, page=page)
    return uploads.with_ticket(request, response) if scope.may_edit else response


@elder_page(Purpose.VIEW)
def detail(request: HttpRequest, scope: Scope, import_id: UUID) -> HttpResponse:
    source = life.access_import(scope, import_id)
    if source.state == State.PREVIEWED and scope.may_edit:
        return go(scope, kinds.of(source).page, source.pk)
    return show(
        request,
        scope,
        "imports/import",
        source=source,
        harvest=results.harvest(scope, source) if source.state == State.DONE else None,
        page=paged(request, results.talks(scope, source), PAGE_SIZE),
        may_undo=source.state in Import.LIVE and undoing.may_undo(scope, source),
        has_original=originals.may_have(scope, source),
    )


@elder_page(Purpose.EDIT, FORM)
def preview(request: HttpRequest, scope: Scope, import_id: UUID) -> HttpResponse:
    source = life.access_import(scope, import_id)
    if source.state != State.PREVIEWED or source.kind != kinds.TRANSCRIPT:
        return go(scope, "import", source.pk)
    form = ConfirmForm(source, posted(request))
    try:
        if form.is_valid():
            with shown_on(form):
                life.confirm(scope, source.pk, form.cleaned_data["speakers"], form.cleaned_data.get("recorded"))
                return go(scope, "import", source.pk)
    except Stale:
        return go(scope, "import", source.pk)
    return _preview(request, scope, source, form, ReadingForm(source))


@elder_page(Purpose.EDIT, CHANGE)
def read_again(request: HttpRequest, scope: Scope, import_id: UUID) -> HttpResponse:
    source = life.access_import(scope, import_id)
    form = ReadingForm(source, request.POST)
    try:
        if form.is_valid():
            with shown_on(form):
                encoding, as_memoir = form.cleaned_data.get("encoding", ""), form.cleaned_data["as_memoir"]
                transcripts.read_again(scope, source.pk, encoding, as_memoir=as_memoir)
                return go(scope, "import", source.pk)
    except Stale:
        return go(scope, "import", source.pk)
    if source.state != State.PREVIEWED:
        return go(scope, "import", source.pk)
    return _preview(request, scope, source, ConfirmForm(source), form)


@elder_page(Purpose.VIEW, FORM)
def undo(request: HttpRequest, scope: Scope, import_id: UUID) -> HttpResponse:
    source = life.access_import(scope, import_id)
    if not undoing.may_undo(scope, source):
        raise Forbidden
    if request.method != "POST":
        return show(request, scope, "imports/undo", source=source, harvest=results.harvest(scope, source))
    if undoing.undo(scope, source.pk).state == State.UNDONE:
        messages.success(request, _("The import was undone, with all that came of it."))
    return go(scope, "imports")


@elder_page(Purpose.MANAGE)
def original(request: HttpRequest, scope: Scope, import_id: UUID) -> HttpResponseBase:
    return originals.respond(scope, life.access_import(scope, import_id))


def _preview(
    request: HttpRequest, scope: Scope, source: Import, form: ConfirmForm, reading: ReadingForm
) -> HttpResponse:
    return show(
        request,
        scope,
        "imports/preview",
        source=source,
        form=form,
        reading=reading,
        layout=wording.LAYOUTS[source.layout],
        opening=[
            (wording.speaker(line["label"]) if line["label"] else "", line["start_ms"], line["text"])
            for line in source.preview["opening"]
        ],
        unnamed=source.layout != "memoir" and not any(each["label"].strip("?") for each in form.listed),
        may_undo=undoing.may_undo(scope, source),
    )
