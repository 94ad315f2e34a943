"""Each app's part in exporting, erasing and retracting, which `core` runs without knowing the apps."""

from collections.abc import Sequence
from typing import Any, Protocol

from core.access import Scope
from core.models import Elder, Span


class Keeper(Protocol):
    """An app's `keeper` module."""

    def export(self, scope: Scope) -> dict[str, Any]:
        """What this viewer may read, fit for JSON."""

    def erase(self, elder: Elder) -> None:
        """Delete everything made from her words."""

    def rebuild(self, elder: Elder, retracted: Sequence[Span]) -> None:
        """Leave nothing that rests on these spans."""


registered: list[Keeper] = []
