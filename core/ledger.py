"""Erasures by id, kept outside the database so that they can be made again after a restore."""

import json
import os
from collections.abc import Iterable
from typing import Literal

from django.conf import settings

from core import clock
from core.models import Elder

Erased = Literal["elder", "words", "conversation", "span", "memory", "observation", "photo", "addition", "recordings"]


def record(what: Erased, elder: Elder, **ids: object) -> None:
    """Call it before the erasure commits: a listed erasure that failed does less harm than one never listed."""
    record_each(what, [elder], **ids)


def record_each(what: Erased, elders: Iterable[Elder], **ids: object) -> None:
    at = clock.now().isoformat()
    entries = [
        {"at": at, "what": what, "elder": elder.pk, **ids} for elder in elders if not elder.organisation.throwaway
    ]
    if not entries:
        return
    with open(settings.ERASURE_LEDGER, "a", encoding="utf-8") as ledger:
        ledger.writelines(json.dumps(entry, default=str) + "\n" for entry in entries)
        ledger.flush()
        os.fsync(ledger.fileno())
