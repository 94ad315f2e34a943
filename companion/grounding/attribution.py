"""What the gate asks of a memory beyond its words: that she asserted it, whom it is about, and when."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Literal

from companion.extraction.proposals import MemoryProposal, Quote
from companion.grounding.clauses import Clause
from companion.grounding.evidence import Evidence, Transcript, Unsupported
from companion.grounding.lexicon import pattern
from companion.grounding.phrases import find
from companion.grounding.support import Support
from companion.grounding.tokens import PERSONS, plain, tokenise


def check_assertion(memory: MemoryProposal, found: Support, transcript: Transcript) -> None:
    if not found.is_corrected and any(clause in transcript.corrections for clause in found.clauses):
        raise Unsupported("corrected")
    if any(clause.asks for clause in found.clauses):
        raise Unsupported("question")
    if any(needed not in found.clauses for needed in _context(memory, found.clauses, transcript)):
        raise Unsupported("cropped")
    if _is_her_health(memory) and len({_concerns_her(clause) for clause in _telling(found.clauses)}) > 1:
        raise Unsupported("subject")


def check_voice(memory: MemoryProposal, about: str, found: Support, evidence: Evidence, transcript: Transcript) -> None:
    """Another's "I" is not she, and a dream tells of nothing but her sleep."""
    for clause in found.clauses:
        said = [token for token in clause.tokens if token in evidence.quoted and not token.optional]
        for voice in transcript.voices[clause.line]:
            if any(voice.overlaps(token.start, token.end) for token in said):
                if voice.kind == "speech" and about == "self":
                    raise Unsupported("subject")
                if voice.kind == "dream" and memory.category != "sleep":
                    raise Unsupported("dreamt")


def is_asserted(clause: Clause, transcript: Transcript) -> bool:
    if _says("refusing", clause, transcript):
        return False
    return not (clause.asks or clause.has("conditions", "corrections") or clause in transcript.corrections)


def worth_keeping(memory: MemoryProposal, clauses: Sequence[Clause], transcript: Transcript) -> list[Clause]:
    """Those that may stand in for a failed memory: no small talk, and nobody else's illness beside hers."""
    kept = [clause for clause in clauses if memory.type == "health" or memory.passing or not clause.has("small_talk")]
    hers = [clause for clause in kept if _concerns_her(clause)]
    kept = hers if hers and _is_her_health(memory) else kept
    return [*kept, *_context(memory, kept, transcript)]


def _context(memory: MemoryProposal, clauses: Sequence[Clause], transcript: Transcript) -> Iterator[Clause]:
    """What a memory read alone would lack: that the habit is an old one, or that the illness may be another's."""
    if memory.type != "health" and memory.category not in ("habit", "preference"):
        return
    for clause in clauses:
        before = clause.follows
        goes_on = not (clause.opens_sentence or clause.subject or clause.has("contrasts", "small_talk"))
        if before and goes_on and (before.has("past") or (_is_her_health(memory) and before.tokens[-1].has("people"))):
            yield before
        for after in transcript.clauses[clause.line][clause.index + 1 :][:1]:
            if after.has("endings") and not any(token.weighty and not token.has("endings") for token in after.tokens):
                yield after


def whose(
    memory: MemoryProposal, found: Support, evidence: Evidence, transcript: Transcript
) -> tuple[Literal["self", "other"], str]:
    """The memory's `about` and `subject`, put right where her words say otherwise."""
    clauses = _telling(found.clauses)
    others = [clause for clause in clauses if clause.who]
    patient = next(filter(None, map(_cared_for, clauses)), None) if memory.type == "health" else None
    if patient and memory.about == "self" and memory.category != "activity":
        return "other", transcript.words(patient)
    if _is_her_health(memory) and any(_says("described", clause, transcript) for clause in clauses):
        raise Unsupported("subject")
    if memory.about == "self":
        if memory.type == "health":
            is_hers = all(_concerns_her(clause) for clause in clauses)
        else:
            is_hers = any(_mentions_her(clause) or clause.is_impersonal or clause.is_lead_in for clause in clauses)
            is_hers |= any(clause.subject and not clause.who for clause in found.claim)
        if is_hers or not others:
            return "self", ""
    elif _names_its_subject(memory.subject, found, evidence, others):
        return "other", memory.subject
    if not others:
        raise Unsupported("subject")
    clause = others[0]
    is_inferred = (
        not clause.subject and clause.opens_sentence and not (clause.named_in and clause.named_in.from_question)
    )
    if memory.about == "self" and is_inferred and not found.clauses[0].has("ailments"):
        raise Unsupported("subject")  # Across a full stop it could be either of them.
    named, line = (clause.referent, clause.named_in.line) if clause.named_in else (clause.subject, clause.line)
    people = [token for token in named if token.has(*PERSONS)] or clause.tokens
    return "other", transcript.words(Quote(line, people[0].start, people[-1].end))


def when(phrase: str, found: Support, evidence: Evidence, transcript: Transcript) -> str:
    """The time phrase as she said it, or nothing if she did not say it of this."""
    try:
        pieces = find(phrase, evidence)
    except Unsupported:
        return ""
    has_its_own = any(clause.has("times", "past") for clause in found.clauses)
    for piece in pieces:
        # A time reaches forward from an earlier clause, to one that has none.
        reaches = evidence.clauses.index(piece.clause) < evidence.clauses.index(found.clauses[0]) and not has_its_own
        if piece.clause in found.clauses or reaches:
            return transcript.words(Quote(piece.clause.line, piece.tokens[0].start, piece.tokens[-1].end))
    return ""


def _says(name: str, clause: Clause, transcript: Transcript) -> bool:
    return bool(pattern(name).search(plain(transcript.words(Quote(clause.line, clause.start, clause.end)))))


def _is_her_health(memory: MemoryProposal) -> bool:
    return memory.type == "health" and memory.about == "self"


def _telling(clauses: Sequence[Clause]) -> Sequence[Clause]:
    """Without the 女儿说 or the 去年 that only leads up to the fact."""
    return [c for c in clauses if not (c.is_lead_in or c.tokens[-1].has("reports"))] or clauses


def _mentions_her(clause: Clause) -> bool:
    return not clause.who or any(token.is_her for token in clause.tokens)


def _concerns_her(clause: Clause) -> bool:
    """女儿带我去看病 does; 老周跟我说他血糖高 does not."""
    if not clause.who or (clause.subject and clause.subject[-1].has("carers") and len(clause.who) == 1):
        return True
    hers = [at for at, token in enumerate(clause.tokens) if token.is_her and not token.is_speech]
    return bool(hers) and not any(token.has("reports", *PERSONS) for token in clause.tokens[hers[-1] :])


def _cared_for(clause: Clause) -> Quote | None:
    """The 老伴 of 我给老伴打针."""
    verb = next((at for at, token in enumerate(clause.tokens) if token.has("caring")), len(clause.tokens))
    rest = [token for token in clause.tokens[verb + 1 :] if not token.has("possessive", "modifiers")]
    people = list(takewhile(lambda token: token.has(*PERSONS) and not token.has("carers", "listeners"), rest))
    is_patient = people and not clause.who
    return Quote(clause.line, people[0].start, people[-1].end) if is_patient else None


def _names_its_subject(subject: str, found: Support, evidence: Evidence, others: Sequence[Clause]) -> bool:
    keys = [token.key for token in tokenise(subject[:100]) if not (token.optional or token.has("selves"))]
    if not keys:
        return bool(others) and not subject
    claimed = [token.key for clause in found.claim for token in clause.tokens if not token.optional]
    is_in_claim = any(claimed[at : at + len(keys)] == keys for at in range(len(claimed)))
    if not is_in_claim and not find(subject, evidence):
        return False
    # 女儿的同事 is about the colleague.
    is_subject = any(who and who[-1] in keys for clause in others for who in clause.names)
    is_possessor = any(
        keys[-1] in clause.who[:-1] and not clause.subject[-1].has("name") for clause in others if clause.subject
    )
    return is_subject or (is_in_claim and not is_possessor)
