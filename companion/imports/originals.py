"""The file as it was brought. No mark can be laid over it, so it is given out whole or not at all."""

from django.core.files.storage import default_storage
from django.db.models import Exists, OuterRef
from django.http import HttpResponse
from django.utils.http import content_disposition_header

from companion.imports.models import Import, Part
from core.access import Scope
from core.errors import NotFound
from core.media import files
from core.models import Elder, Mark

RECORDING = "recording"


def may_have(scope: Scope, source: Import) -> bool:
    """Not before all of it is stored, since any line may ask for another to be kept private."""
    if not (source.original and source.state == Import.State.DONE and scope.may_manage and scope.sees_words):
        return False
    marks = Mark.objects.filter(turn__conversation__import_part__source=source).exclude(kind=Mark.Kind.MENDED)
    return (source.kind != RECORDING or scope.hears_voice) and not marks.exists()


def respond(scope: Scope, source: Import) -> HttpResponse:
    """Always as a download, whatever its name claims that it is."""
    if not (may_have(scope, source) and default_storage.exists(str(source.original.name))):
        raise NotFound
    headers = {"Content-Disposition": str(content_disposition_header(True, source.name))}
    with source.original.open("rb") as file:
        return HttpResponse(file.read(), "application/octet-stream", headers=headers)


def discard(source: Import) -> None:
    if source.original:
        files.discard([source.original.name])
        source.original = ""
        Import.objects.filter(pk=source.pk).update(original="")


def discard_outdated(elder: Elder) -> None:
    """Those that hold words which have been taken back. One that is still running needs its file until it ends."""
    taken = Mark.objects.filter(turn__conversation__import_part__source=OuterRef("pk"), kind=Mark.Kind.RETRACTED)
    deleted = Part.objects.filter(source=OuterRef("pk"), conversation=None)
    kept = Import.objects.filter(elder=elder, state=Import.State.DONE).exclude(original="")
    for source in kept.filter(Exists(taken) | Exists(deleted)):
        discard(source)
