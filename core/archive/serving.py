"""Handing the ZIP to a browser or a program."""

from collections.abc import AsyncIterator
from tempfile import TemporaryFile
from typing import IO

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIRequest
from django.http import FileResponse, HttpRequest

from core import audit, clock
from core.access import Scope
from core.archive import writing

CHUNK_BYTES = 1024 * 1024


def respond(request: HttpRequest, scope: Scope) -> FileResponse:
    file = TemporaryFile()  # noqa: SIM115 (the response closes it)
    writing.write(scope, file)
    audit.record(scope, "elder.exported")
    file.seek(0)
    day = clock.now().astimezone(scope.elder.zone).date()
    return attachment(request, file, f"weilu-{day}.zip")


def attachment(request: HttpRequest, file: IO[bytes], name: str) -> FileResponse:
    response = FileResponse(file, as_attachment=True, filename=name)
    if isinstance(request, ASGIRequest):
        # Under ASGI, Django would first read a plain file into memory, whole.
        response.streaming_content = _chunks(file)
    return response


async def _chunks(file: IO[bytes]) -> AsyncIterator[bytes]:
    while chunk := await sync_to_async(file.read, thread_sensitive=False)(CHUNK_BYTES):
        yield chunk
