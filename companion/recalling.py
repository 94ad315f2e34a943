"""Recall for one reply."""

from dataclasses import dataclass

from companion import boundaries
from companion.replies.moment import Moment
from core.access import Scope
from memory import recall
from memory.models import Memory


@dataclass(frozen=True)
class Recollection:
    scope: Scope
    memories: list[Memory]

    async def relevant(self, moment: Moment) -> list[Memory]:
        return await recall.relevant(moment.text, self.memories, remote_allowed=self.scope.remote_allowed)


def prepare(scope: Scope) -> Recollection:
    """The part that needs the database."""
    return Recollection(scope, list(boundaries.sayable(scope).order_by("-said_at")))
