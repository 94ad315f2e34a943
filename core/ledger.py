"""Erasures by id, kept outside the database so that they can be made again after a restore."""

import json
import os
from typing import Literal

from django.conf import settings

from core import clock
from core.models import Elder

Erased = Literal["elder", "words", "conversation", "span", "memory", "observation", "photo", "recordings"]


def record(what: Erased, elder: Elder, **ids: object) -> None:
    """Call it before the erasure commits: a listed erasure that failed does less harm than one never listed."""
    if elder.organisation.throwaway:
        return
    entry = {"at": clock.now().isoformat(), "what": what, "elder": elder.pk, **ids}
    with open(settings.ERASURE_LEDGER, "a", encoding="utf-8") as ledger:
        ledger.write(json.dumps(entry, default=str) + "\n")
        ledger.flush()
        os.fsync(ledger.fileno())
