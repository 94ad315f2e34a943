"""The roster's part in export. It holds none of her words, so only removing her removes it."""

from collections.abc import Sequence
from typing import Any

from core.access import Scope
from core.models import Elder, Span
from core.roster.models import Listing


def export(scope: Scope) -> dict[str, Any]:
    listed = Listing.objects.filter(elder=scope.elder).values("name", "born", "ward", "room", "contacts")
    return {"roster": listed.first()}


def erase(elder: Elder) -> None:
    pass


def rebuild(elder: Elder, retracted: Sequence[Span]) -> None:
    pass
