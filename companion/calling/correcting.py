"""When she corrects a memory, or says that it has changed, the old version goes before the next reply."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import cast

from companion.calling.acts import Act, Outcome, Said
from companion.extraction import proposals
from companion.extraction.proposals import Line
from companion.grounding import slips
from core.access import Scope
from core.models import Speaker, Turn
from core.sources import conversations
from core.sources.overlays import HIDDEN, blanked
from memory import reading, recording
from memory.models import Memory
from memory.reconciling import claims, signals
from memory.reconciling.lexicon import lexicon_for
from providers.ports import Language
from providers.text import fold, is_chinese

LONGEST = 60
"""In Chinese characters. A longer sentence is a story, and is left to extraction."""
MOST_SENTENCES = 3


class Correcting(Act):
    rank = 80

    def concerns(self, text: str, language: Language) -> bool:
        return signals.change_in(text) == signals.CORRECTED

    def hear(self, said: Said) -> Outcome | None:
        if said.turn is None or not (signals.change_in(said.text) or slips.may_hold_one(said.text)):
            return None
        # Read afresh, since an earlier act may have sealed these very words.
        return Outcome() if _apply(said.scope, said.scope.turns().get(pk=said.turn.pk)) else None


def catch_missed(scope: Scope, turns: Iterable[Turn]) -> None:
    """After extraction, for the changes that it did not propose. An import had no call in which to hear them."""
    for turn in turns:
        if turn.speaker == Speaker.ELDER:
            _apply(scope, turn)


def _apply(scope: Scope, turn: Turn) -> bool:
    text = blanked(turn)
    if turn.doubtful:
        return False
    if mended := list(_mended(scope, turn, text)):
        changes = [recording.record_change(scope, finding) for finding in mended]
        return any(changes)
    if not (change := signals.change_in(text)):
        return False
    changed = False
    for start, end in islice(_statements(text, change), MOST_SENTENCES):
        claim = claims.read(text[start:end])
        subject = _subject_of(claim)
        unnamed = not subject or claim.lexicon["pronoun"].fullmatch(subject)
        if unnamed and change == signals.CORRECTED and not claim.has("herself"):
            subject = _named_in(text[:start]) or _just_mentioned(scope, turn) or subject
        about = Memory.About.OTHER if subject else Memory.About.SELF
        spans = [conversations.cite(scope, turn, start, end)]
        finding = recording.Finding(text[start:end], spans, "", about, subject, change=change)
        changed |= recording.record_change(scope, finding)
    return changed


def _subject_of(claim: claims.Claim) -> str:
    """Empty for herself. "She lives in Wells" is not about her, though nobody is named."""
    named = next((one.which + one.word for clause in claim.clauses[:1] for one in sorted(clause.who)), "")
    pronoun = claim.lexicon["pronoun"].match(claim.text)
    return named or (pronoun[0] if pronoun else "")


def _named_in(lead_up: str) -> str:
    """The one person of whom she has just said that she got something wrong."""
    named = {one.which + one.word for one in claims.read(lead_up).people}
    named = named or {found["name"] for found in lexicon_for(lead_up)["concerning"].finditer(lead_up)}
    return named.pop() if len(named) == 1 else ""


def _mended(scope: Scope, turn: Turn, text: str) -> Iterator[recording.Finding]:
    """Her last sentence, with the word that she now gives in place of the one that she takes back."""
    if not slips.may_hold_one(text):
        return
    near = scope.turns().filter(conversation=turn.conversation_id, sequence__range=(turn.sequence - 2, turn.sequence))
    turns = {one.sequence: one for one in near.order_by("sequence") if not one.doubtful}
    lines = {at: Line(at, cast(proposals.Speaker, one.speaker), blanked(one)) for at, one in turns.items()}
    for slip in islice(slips.slips_in(list(lines.values())), MOST_SENTENCES):
        told, wrong, right = slip.told, slip.wrong, slip.right
        earlier = lines[told.line].text
        if right.line != turn.sequence or lexicon_for(earlier).has("supposed", fold(earlier[told.start : told.end])):
            continue
        content = earlier[told.start : wrong.start] + text[right.start : right.end] + earlier[wrong.end : told.end]
        spans = [conversations.cite(scope, turns[quote.line], quote.start, quote.end) for quote in (told, right)]
        subject = _subject_of(claims.read(content))
        about = Memory.About.OTHER if subject else Memory.About.SELF
        old = earlier[wrong.start : wrong.end]
        yield recording.Finding(content, spans, "", about, subject, change=signals.CORRECTED, replaces=old)


def _statements(text: str, change: str) -> Iterator[tuple[int, int]]:
    """Of each sentence that asserts a change, the longest stretch that is not about the talk itself."""
    folded = fold(text)
    lexicon = lexicon_for(folded)
    longest = LONGEST if is_chinese(text) else 3 * LONGEST
    for sentence in lexicon["sentence"].finditer(folded):
        words = sentence[0].strip().rstrip("。.")
        if HIDDEN in words or len(words) > longest or lexicon.has("supposed", words):
            continue
        parts = lexicon["phrase"].finditer(folded, *sentence.span())
        runs = [list(run) for aside, run in groupby(parts, lambda part: lexicon.has("aside", part[0])) if not aside]
        start, end = max(((run[0].start(), run[-1].end()) for run in runs), key=lambda r: r[1] - r[0], default=(0, 0))
        if start < end and (change == signals.CORRECTED or signals.change_in(text[start:end])):
            yield start, end


def _just_mentioned(scope: Scope, turn: Turn) -> str:
    """Whom the last reply spoke of from memory, which is whom "no, she's called…" means."""
    reply = scope.turns().filter(conversation=turn.conversation_id, sequence=turn.sequence - 1).first()
    if reply is None or reply.speaker != Speaker.COMPANION:
        return ""
    subjects = set(reading.current(scope).filter(spans__in=reply.echoes.all()).values_list("subject", flat=True))
    return subjects.pop() if len(subjects) == 1 else ""
