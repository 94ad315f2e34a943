"""A large file arrives in pieces, so that the server holds little of it and a broken connection loses one piece."""

import io
from bisect import bisect_right
from datetime import timedelta
from typing import IO, TYPE_CHECKING, cast
from uuid import UUID

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from companion.imports import causes, kinds, life
from companion.imports.audio.models import Piece, Upload
from companion.imports.lines import Unreadable
from companion.imports.models import Import
from core import clock
from core.access import Scope
from core.errors import NotFound
from core.media import files
from core.sources import conversations

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

PIECE_BYTES = 4 * life.MEGABYTE
MOST_OPEN = 3
"""For one sender and one elder. One more displaces the one left longest."""
ABANDONED_AFTER = timedelta(days=2)


@transaction.atomic
def begin(scope: Scope, name: str, size: int, version: str) -> Upload:
    """The same file, begun again by the same person, carries on where it stopped."""
    scope = life.writing(scope)
    _within(size, max(kind.largest for kind in kinds.registered.values()))
    same = {"name": conversations.storable(name)[-200:], "size": size, "version": version}
    upload = _own(scope).filter(**same).first() or Upload(elder=scope.elder, user=scope.user, **same)
    upload.touched_at = clock.now()
    upload.save()
    discard(Upload.objects.filter(pk__in=list(_own(scope).values_list("pk", flat=True)[MOST_OPEN:])))
    return upload


def access_upload(scope: Scope, upload_id: UUID) -> Upload:
    if upload := _own(scope).filter(pk=upload_id).first():
        return upload
    raise NotFound


def add(scope: Scope, upload_id: UUID, offset: int, content: "File[bytes]") -> Upload:
    """A piece that is not the next one changes nothing: the answer's `received` says where to go on from."""
    upload = access_upload(scope, upload_id)
    if offset != upload.received:
        return upload
    if content.size != min(PIECE_BYTES, upload.size - offset):
        raise ValidationError(_("This piece is not of the expected size. Start the upload again."))
    if offset == 0:
        _refuse_early(upload, cast(IO[bytes], content))
    piece, kept = Piece(upload=upload, offset=offset), False
    piece.file.save(str(piece.pk), content, save=False)
    try:
        with transaction.atomic():
            upload = access_upload(life.writing(scope), upload_id)
            if is_next := offset == upload.received:
                upload.received, upload.touched_at = offset + content.size, clock.now()
                upload.save()
                piece.save()
        kept = is_next
    finally:
        if not kept:
            piece.file.delete(save=False)
    return upload


def finish(scope: Scope, upload_id: UUID) -> tuple[Import, bool]:
    """As `life.receive`. The pieces go whether the file is taken or refused."""
    upload = access_upload(scope, upload_id)
    if upload.received < upload.size:
        raise ValidationError(_("Part of this file has not arrived yet."))
    try:
        with io.BufferedReader(_Joined(list(upload.pieces.all()), upload.size), life.MEGABYTE) as whole:
            received = life.receive(scope, whole, upload.name)
    except ValidationError:
        discard(Upload.objects.filter(pk=upload.pk))
        raise
    discard(Upload.objects.filter(pk=upload.pk))
    return received


@transaction.atomic
def discard(doomed: QuerySet[Upload]) -> None:
    files.discard(Piece.objects.filter(upload__in=doomed).values_list("file", flat=True))
    doomed.delete()


def drop_abandoned() -> None:
    discard(Upload.objects.filter(touched_at__lt=clock.now() - ABANDONED_AFTER))


def _own(scope: Scope) -> QuerySet[Upload]:
    return Upload.objects.filter(elder=scope.elder, user=scope.user).order_by("-touched_at")


def _refuse_early(upload: Upload, first_piece: IO[bytes]) -> None:
    """Before an hour is spent in sending the rest."""
    largest = kinds.recognise(first_piece).largest
    if upload.size > largest:
        discard(Upload.objects.filter(pk=upload.pk))
    _within(upload.size, largest)


def _within(size: int, largest: int) -> None:
    with causes.worded():
        if size > largest:
            raise Unreadable("too_large", megabytes=largest // life.MEGABYTE)


class _Joined(io.RawIOBase):
    """The pieces as one seekable file."""

    def __init__(self, pieces: list[Piece], size: int) -> None:
        self._pieces, self._size, self._at = pieces, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if (at := offset + (0, self._at, self._size)[whence]) < 0:
            raise OSError("before the start of the file")
        self._at = at
        return at

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        if self._at >= self._size:
            return 0
        piece = self._pieces[bisect_right(self._pieces, self._at, key=lambda piece: piece.offset) - 1]
        with default_storage.open(str(piece.file.name)) as file:
            file.seek(self._at - piece.offset)
            content = file.read(len(view))
        view[: len(content)] = content
        self._at += len(content)
        return len(content)
