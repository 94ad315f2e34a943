"""Imports' part in export, erasure and retraction."""

from collections.abc import Sequence
from typing import Any

from companion.imports import kinds, life, originals
from companion.imports.models import Import
from core.access import Scope
from core.models import Elder, Span


def export(scope: Scope) -> dict[str, Any]:
    done = life.visible(scope).filter(state=Import.State.DONE)
    return {"imports": list(done.values("id", "name", "kind", "created_at", "recorded_at"))}


def erase(elder: Elder) -> None:
    for source in Import.objects.filter(elder=elder):
        kinds.of(source).clear(source)
        originals.discard(source)
        source.delete()


def rebuild(elder: Elder, retracted: Sequence[Span]) -> None:
    originals.discard_outdated(elder)
