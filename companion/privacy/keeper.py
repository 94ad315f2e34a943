"""Her wishes' part in export and erasure."""

from collections.abc import Sequence
from typing import Any

from companion.privacy.models import Wish
from core.access import Scope
from core.models import Elder, Span


def export(scope: Scope) -> dict[str, Any]:
    """Nothing: that she has a secret is itself hers."""
    return {}


def erase(elder: Elder) -> None:
    Wish.objects.filter(elder=elder).delete()


def rebuild(elder: Elder, retracted: Sequence[Span]) -> None:
    """A wish cites no span."""
