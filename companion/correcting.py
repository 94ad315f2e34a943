"""When she corrects a memory, or says that it has changed, the old version goes before the next reply."""

from collections.abc import Iterator
from itertools import islice

from companion.acts import Act, Outcome, Said
from core import conversations
from core.models import Speaker, Turn
from core.overlays import HIDDEN, blanked
from memory import reading, recording
from memory.models import Memory
from memory.reconciling import claims, signals
from memory.reconciling.lexicon import lexicon_for
from providers.ports import Language
from providers.text import fold

LONGEST = 120
"""A longer sentence is a story, and is left to extraction."""
MOST_SENTENCES = 3


class Correcting(Act):
    rank = 80

    def concerns(self, text: str, language: Language) -> bool:
        return signals.change_in(text) == signals.CORRECTED

    def hear(self, said: Said) -> Outcome | None:
        if said.turn is None or said.doubtful or not (change := signals.change_in(said.text)):
            return None
        # An earlier act may have sealed these very words.
        text = blanked(said.scope.turns().get(pk=said.turn.pk))
        sentences = islice(_sentences(text, change), MOST_SENTENCES)
        changed = [self._apply(said, said.turn, start, end, change) for start, end in sentences]
        return Outcome() if any(changed) else None

    def _apply(self, said: Said, turn: Turn, start: int, end: int, change: str) -> bool:
        content = said.text[start:end]
        claim = claims.read(content)
        subject = next(
            (person.which + person.word for clause in claim.clauses[:1] for person in sorted(clause.who)), ""
        )
        if not subject and change == signals.CORRECTED and not claim.has("herself"):
            subject = _just_mentioned(said, turn)
        finding = recording.Finding(
            content,
            [conversations.cite(said.scope, turn, start, end)],
            category="",
            about=Memory.About.OTHER if subject else Memory.About.SELF,
            subject=subject,
            change=change,
        )
        return recording.record_change(said.scope, finding)


def _sentences(text: str, change: str) -> Iterator[tuple[int, int]]:
    """Those that assert a change, less the apology that opens them."""
    folded = fold(text)
    lexicon = lexicon_for(folded)
    for sentence in lexicon["sentence"].finditer(folded):
        words = sentence[0].strip()
        if HIDDEN in words or len(words) > LONGEST or lexicon.has("unasserted", words):
            continue
        apology = lexicon["apology"].match(words)
        start = folded.index(words, sentence.start())
        start, end = start + (apology.end() if apology else 0), start + len(words.rstrip("。.！!"))
        if start < end and (change == signals.CORRECTED or signals.change_in(words)):
            yield start, end


def _just_mentioned(said: Said, turn: Turn) -> str:
    """Whom the last reply spoke of from memory, which is whom "no, she's called…" means."""
    reply = said.scope.turns().filter(conversation=turn.conversation_id, sequence=turn.sequence - 1).first()
    if reply is None or reply.speaker != Speaker.COMPANION:
        return ""
    subjects = set(reading.current(said.scope).filter(spans__in=reply.echoes.all()).values_list("subject", flat=True))
    return subjects.pop() if len(subjects) == 1 else ""
