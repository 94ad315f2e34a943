"""What every kind of file is read into. Free of Django."""

from dataclasses import dataclass
from datetime import datetime

ASKER = "?"
"""The label of questions put to her, and of bracketed notes, where the file names no speaker for them."""


@dataclass(slots=True)
class Line:
    """One turn of speech, or one paragraph of a memoir."""

    label: str
    """What the file calls its speaker. Empty if it names no one."""
    text: str
    start_ms: int | None = None
    end_ms: int | None = None
    at: datetime | None = None
    """When a chat message was sent, by her clock."""
    confidence: float | None = None
    doubtful: bool = False


class Unreadable(Exception):
    """`cause` is a key of `causes.WORDINGS`, and `detail` fills its blanks. Neither holds anyone's words."""

    def __init__(self, cause: str, **detail: str | int) -> None:
        super().__init__(cause)
        self.cause, self.detail = cause, detail
