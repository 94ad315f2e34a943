from collections.abc import Sequence

from companion.extraction.proposals import Statement
from core.access import Scope
from core.models import Span, Turn
from core.sources import conversations
from stories.prose.revisions import Cited


class Citer:
    """Turns an extractor's line numbers back into this conversation's turns; no other turn can be named."""

    def __init__(self, scope: Scope, turns: Sequence[Turn]) -> None:
        self.scope = scope
        self.turns = {turn.sequence: turn for turn in turns}

    def spans(self, statement: Statement) -> list[Span]:
        return [conversations.cite(self.scope, self.turns[q.line], q.start, q.end) for q in statement.quotes]

    def cited(self, statement: Statement) -> Cited:
        return Cited(conversations.storable(statement.text), self.spans(statement))
