"""Deleting stored files. A crash or a bucket that is away must not leave an erased voice behind."""

import logging
import time
from collections.abc import Iterable
from functools import partial

from django.core.files.storage import default_storage
from django.db import transaction

from core.logs import describe
from core.models import DoomedFile

logger = logging.getLogger(__name__)

SECONDS_AT_ONCE = 10
"""Someone may be waiting, and a lifetime of recordings takes a bucket many minutes."""
SWEEP_BATCH = 10_000


def discard(names: Iterable[str | None]) -> None:
    """They go when the transaction that deletes their rows has committed."""
    if doomed := DoomedFile.objects.bulk_create((DoomedFile(name=name) for name in names if name), batch_size=5000):
        transaction.on_commit(partial(_delete, doomed))


def sweep() -> None:
    """In no order, so that one file which cannot be deleted holds up no other for good."""
    _delete(DoomedFile.objects.order_by("?")[:SWEEP_BATCH])


def _delete(doomed: Iterable[DoomedFile]) -> None:
    deadline, gone = time.monotonic() + SECONDS_AT_ONCE, []
    try:
        for file in doomed:
            default_storage.delete(file.name)
            gone.append(file.pk)
            if time.monotonic() > deadline:
                break
    except OSError as error:
        logger.warning("A file could not be deleted, and will be tried again: %s", describe(error))
    DoomedFile.objects.filter(pk__in=gone).delete()
