"""Viking's part in erasure: the records stay, to see that the copies go."""

from collections.abc import Sequence
from typing import Any

from core.access import Scope
from core.models import Elder, Role, Span
from memory.viking import identities
from memory.viking.models import Identity


def export(scope: Scope) -> dict[str, Any]:
    """Viking holds only copies."""
    return {}


def erase(elder: Elder) -> None:
    if identity := Identity.objects.filter(elder=elder).first():
        identity.awaited_by.set(elder.accesses.filter(role=Role.OWNER).values_list("membership__user", flat=True))
        identities.changed(elder)


def rebuild(elder: Elder, retracted: Sequence[Span]) -> None:
    identities.changed(elder)
