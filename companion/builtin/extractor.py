"""The extractor that needs no key: it selects and tidies her own clauses."""

from collections.abc import Sequence

from companion.builtin.answers import exchanges, resolve_answers
from companion.builtin.clauses import read_clauses
from companion.builtin.corrections import apply_corrections
from companion.builtin.memories import find_memories
from companion.builtin.stance import bar_unasserted
from companion.builtin.stories import write_fragments, write_story
from companion.builtin.tellings import find_tellings
from companion.builtin.withholding import bar_withheld
from companion.extraction.proposals import Dialogue, Extraction, MemoryProposal, Statement, StoryProposal

SUMMARY_STATEMENTS = 3


class BuiltinExtractor:
    id = "builtin/1"

    def extract(self, dialogue: Dialogue) -> Extraction:
        clauses = read_clauses(dialogue)
        bar_withheld(clauses)
        bar_unasserted(clauses)
        apply_corrections(clauses, dialogue)
        answers = resolve_answers(list(exchanges(dialogue, clauses)))
        tellings = find_tellings(clauses)
        memories = find_memories(clauses, tellings)
        stories = tuple(write_story(telling, clauses, dialogue.language) for telling in tellings)
        fragments = write_fragments(clauses, tellings, dialogue.language)
        return Extraction(memories, (*stories, *fragments), _summary(memories, stories), answers)


def _summary(memories: Sequence[MemoryProposal], stories: Sequence[StoryProposal]) -> tuple[Statement, ...]:
    """How her longest stories began, then the weightiest facts from other lines, in the order that she said them."""
    chosen = [story.sentences[0] for story in sorted(stories, key=lambda story: -len(story.sentences))]
    told = {quote.line for story in stories for sentence in story.sentences for quote in sentence.quotes}
    for memory in sorted(memories, key=lambda memory: -memory.importance * memory.confidence):
        # Health has its own consent, which a summary must not get round.
        if memory.type == "general" and memory.statement.quotes[0].line not in told:
            chosen.append(memory.statement)
    return tuple(sorted(chosen[:SUMMARY_STATEMENTS], key=lambda said: (said.quotes[0].line, said.quotes[0].start)))
