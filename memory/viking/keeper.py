"""Viking's part in erasure: the records stay, to see that the copies go."""

from collections.abc import Sequence
from typing import Any

from core.access import Scope
from core.models import Elder, Role, Span, User
from memory.viking import identities
from memory.viking.models import Identity


def export(scope: Scope) -> dict[str, Any]:
    """Viking holds only copies."""
    return {}


def erase(elder: Elder) -> None:
    if identity := Identity.objects.filter(elder=elder).first():
        owners = elder.accesses.filter(role=Role.OWNER).values("membership__user")
        identity.awaited_by.set(User.objects.filter(pk__in=owners))
        identities.changed(elder)


def rebuild(elder: Elder, retracted: Sequence[Span]) -> None:
    identities.changed(elder)
