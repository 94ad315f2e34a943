"""Handing checked memories to `memory`."""

from companion.calling import correcting
from companion.extraction.citing import Citer
from companion.extraction.proposals import Extraction, MemoryProposal
from core.sources import conversations
from memory import recording


def store(citer: Citer, extraction: Extraction) -> None:
    recording.record(citer.scope, [_finding(citer, proposal) for proposal in extraction.memories])
    correcting.catch_missed(citer.scope, citer.turns.values())


def _finding(citer: Citer, proposal: MemoryProposal) -> recording.Finding:
    cited = citer.cited(proposal.statement)
    return recording.Finding(
        content=cited.text,
        spans=cited.spans,
        category=proposal.category,
        about=proposal.about,
        subject=conversations.storable(proposal.subject),
        time_phrase=conversations.storable(proposal.time_phrase),
        confidence=proposal.confidence,
        importance=proposal.importance,
        passing=proposal.passing,
        change=proposal.change,
        replaces=conversations.storable(proposal.replaces),
    )
