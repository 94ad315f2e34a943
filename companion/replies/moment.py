"""Everything that a reply may draw on."""

from dataclasses import dataclass
from datetime import datetime

from companion.brief.types import Brief, Fact, Persona
from providers.ports import Message


@dataclass(frozen=True)
class Moment:
    persona: Persona
    brief: Brief
    history: tuple[Message, ...]
    """This call's earlier turns, in order."""
    text: str
    """What she has just said. Secrets appear as █."""
    doubtful: bool
    recalled: tuple[Fact, ...]
    now: datetime
    """In her time zone."""
    last_reply: str = ""
    """All of it, even if she heard only a part."""
    at_limit: bool = False
    """She asks for a loudness or a pace beyond the last step."""
    misheard: frozenset[str] = frozenset()
    """Those of her earlier turns whose recognition was doubtful."""
    settled: str = ""
    """The whole reply, when something was done within the turn and she must be told."""
    aside: str = ""
    """To be added after an ordinary reply."""
    library: tuple[str, ...] = ()
    """What ops staff wrote that bears on her words. It is not about her."""
