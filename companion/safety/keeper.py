"""Alerts' part in export. Their words are on their notices, whose keeper erases them."""

from collections.abc import Sequence
from typing import Any

from companion.safety import reading
from core.access import Scope
from core.models import Elder, Span


def export(scope: Scope) -> dict[str, Any]:
    return {
        "alerts": [
            {
                **{name: getattr(alert, name) for name in ("kind", "sign", "times", "created_at")},
                "words": reading.words(scope, alert),
                "acknowledged_at": alert.notice.acknowledged_at,
            }
            for alert in reading.visible(scope).filter(notice__confidential=False)
        ]
    }


def erase(elder: Elder) -> None:
    pass


def rebuild(elder: Elder, retracted: Sequence[Span]) -> None:
    pass
