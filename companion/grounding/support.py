"""Decides whether her words bear out a sentence.

The sentence must be her clauses, in her order, with only what the lexicon allows left out. So a wrong name, number,
feeling or negation needs no rule of its own: it is a token that nothing accounts for.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from companion.grounding.clauses import HERSELF, Clause, Who, parse, who_is
from companion.grounding.evidence import Evidence, Unsupported
from companion.grounding.frames import Frame
from companion.grounding.tidying import is_addable, is_droppable, is_movable, may_crop_lead, may_start_at, may_stop_at
from companion.grounding.tokens import OPERATORS, Token
from providers.text import HAN

LONGEST_CLAIM = 4000
MOST_STEPS = 60_000
"""Bounds the search, which text that repeats itself could make very long."""

ANSWER = -1
"""Stands for the index of a claim's clause once a question's words are taken out of it."""

Placed = tuple[Token, Clause]


@dataclass(frozen=True)
class Support:
    clauses: tuple[Clause, ...]
    """Those of hers that the sentence is made of."""
    claim: Sequence[Clause]
    is_corrected: bool = False


def support(text: str, evidence: Evidence, told_of: Who = HERSELF) -> Support:
    """Raises Unsupported. `told_of` is whom a reader has in mind from the sentence before."""
    if len(text) > LONGEST_CLAIM:
        raise Unsupported("too_long")
    claim = parse(text)
    if all(clause.is_filler for clause in claim):
        raise Unsupported("empty")
    if evidence.corrections:
        placed = [(token, clause) for clause in claim for token in clause.tokens]
        if found := _Search(claim, evidence.corrected(), told_of).run(placed, None):
            return Support(found, claim, is_corrected=True)
    search = _Search(claim, evidence, told_of)
    for frame, tokens in _readings(claim, evidence):
        if found := search.run(tokens, frame):
            return Support(found, claim)
    raise Unsupported(search.reason or _diagnose(claim, evidence))


def _readings(claim: Sequence[Clause], evidence: Evidence) -> Iterator[tuple[Frame | None, list[Placed]]]:
    """The claim as it stands, then with the words of a question taken out of one of its clauses."""
    placed = [(token, clause) for clause in claim for token in clause.tokens]
    yield None, placed
    for frame in evidence.frames:
        for clause in claim[:3]:
            for start, end in frame.cuts(clause.tokens):
                answer = clause.tokens[start:end]
                if frame.affirmed and clause.index:
                    continue
                before, after = ([p for p in placed if side * (p[1].index - clause.index) > 0] for side in (-1, 1))
                yield frame, [*before, *((token, replace(clause, index=ANSWER)) for token in answer), *after]


class _Search:
    """Covers the claim with runs of her words. A run starts and ends where a clause does, on both sides."""

    def __init__(self, claim: Sequence[Clause], evidence: Evidence, told_of: Who) -> None:
        self.evidence = evidence
        self.source = [(token, clause) for clause in evidence.clauses for token in clause.tokens]
        self.position = {token: at for at, (token, _) in enumerate(self.source)}
        named = next((clause.index for clause in claim if clause.subject), len(claim))
        self.unnamed = {clause: {HERSELF, told_of} for clause in claim[:named]}
        self.reason = ""
        self.steps = 0
        self.claim: Sequence[Placed] = ()
        self.frame: Frame | None = None

    def run(self, claim: Sequence[Placed], frame: Frame | None) -> tuple[Clause, ...] | None:
        self.claim, self.frame = claim, frame
        stack: list[tuple[int, tuple[Clause, ...]]] = [(0, (frame.answer,) if frame and frame.affirmed else ())]
        seen = set()
        while stack and self.steps < MOST_STEPS:
            at, used = stack.pop()
            if all(token.has("free") for token, _ in claim[at:]):
                if used and self._is_whole(used):
                    return used
                continue
            for clause in self._next_clauses(used):
                for claim_at, source_at in self._starts(at, clause):
                    for end, covered in self._walk(claim_at, source_at):
                        if end > at and (end, covered[-1]) not in seen and self._may_follow(used, covered, at):
                            seen.add((end, covered[-1]))
                            stack.append((end, used + covered))
        return None

    def _refuse(self, reason: str) -> bool:
        self.reason = self.reason or reason
        return False

    def _next_clauses(self, used: tuple[Clause, ...]) -> Sequence[Clause]:
        clauses = self.evidence.clauses
        return clauses[clauses.index(used[-1]) + 1 :] if used else clauses

    def _is_whole(self, used: tuple[Clause, ...]) -> bool:
        # The frame that her "no, not any more" settles holds the denial already.
        settled = self.frame.answer if self.frame and self.frame.affirmed and self.frame.governs else None
        if any(needed not in used for clause in used if clause != settled for needed in clause.needs):
            return self._refuse("cropped")
        if any(frame.governs and frame.answer in used and not frame.answer.subject for frame in self.evidence.frames):
            return self.frame is not None or self._refuse("cropped")
        return True

    def _may_follow(self, used: tuple[Clause, ...], covered: tuple[Clause, ...], at: int) -> bool:
        """Leaving clauses out must not hang one on another that it never went with."""
        last = next((clause for clause in reversed(used) if not clause.is_filler), None)
        first = next((clause for clause in covered if not clause.is_filler), None)
        if last is None or first is None or first.follows == last:
            return True
        if first.named_in and first.named_in not in used and self.claim[at][0].has("pronouns"):
            return self._refuse("subject")
        begins_afresh = first.subject or first.opens_sentence or first.tokens[0].has("connectives", "times", "past")
        is_tied = last.is_lead_in or last.has("causes") or self.claim[at][0].has("effects", "causes")
        takes_up = first.follows is None and last.is_last
        return takes_up or (bool(begins_afresh) and not is_tied) or self._refuse("recombined")

    def _starts(self, at: int, clause: Clause) -> Iterator[tuple[int, int]]:
        first = self.position[clause.tokens[0]]
        yield at, first
        if clause.subject and self.position[clause.subject[0]] > first and may_crop_lead(clause):
            yield at, self.position[clause.subject[0]]
        for cut, token in enumerate(clause.tokens):
            if token in self.evidence.cuts and may_start_at(clause, cut):
                yield at, first + cut
        if clause.referent and (after := self._after_referent(at, clause)):
            yield after, first
            if clause.subject and all(
                token.optional for token in clause.tokens[: clause.tokens.index(clause.subject[0])]
            ):
                yield after, self.position[clause.subject[-1]] + 1

    def _after_referent(self, at: int, clause: Clause) -> int | None:
        """Where the claim goes on, if it opens with the quoted name of this clause's subject."""
        named = self.claim[at][1]
        if not named.subject or named.who != who_is(clause.referent) or not clause.named_in or named.index == ANSWER:
            return None
        head = named.tokens[: named.tokens.index(named.subject[-1]) + 1]
        source = clause.named_in.tokens[: clause.named_in.tokens.index(clause.referent[-1]) + 1]
        claimed, said = ([t for t in side if not (t.optional or t.has("possessive"))] for side in (head, source))
        said = said[-len(claimed) :]
        is_same = [token.key for token in claimed] == [token.key for token in said]
        is_cited = self.evidence.quoted.issuperset(said) or clause.named_in.from_question
        return at + len(head) if is_same and is_cited and self.claim[at][0] is head[0] else None

    def _walk(self, at: int, source_at: int) -> Iterator[tuple[int, tuple[Clause, ...]]]:
        """Each place where both sides can end together, and her clauses up to there."""
        covered: list[Clause] = []
        added: list[str] = []
        skipped: list[Token] = []
        while at < len(self.claim):
            self.steps += 1
            token, claimed = self.claim[at]
            said, clause = self.source[source_at] if source_at < len(self.source) else (None, None)
            if said and clause and covered and clause is not covered[-1] and not self._may_cross(covered[-1], clause):
                said = clause = None
            if said and clause and token.key == said.key and (said in self.evidence.quoted or said.optional):
                if not self._agrees(claimed, said, clause):
                    return
                if clause not in covered:
                    covered.append(clause)
                at, source_at = at + 1, source_at + 1
            elif is_addable(token, claimed):
                at += 1
            elif said and clause and (is_droppable(said, clause) or is_movable(said, clause)):
                skipped += [said] if said.has("times") else []
                source_at += 1
                continue
            elif token.has("times"):
                added.append(token.key)
                at += 1
            else:
                return
            if covered and (at == len(self.claim) or self.claim[at][1].index != claimed.index):
                rest = [t for t in covered[-1].tokens if self.position[t] >= source_at]
                if rest and token.has(*OPERATORS) and not all(t.optional for t in rest):
                    return  # 我不，喜欢 is not 我不喜欢
                if self._may_end(rest, covered, skipped, added):
                    yield at, tuple(covered)
                    return

    def _may_cross(self, last: Clause, clause: Clause) -> bool:
        """Whether a claim may run on where she paused."""
        if clause.is_filler or last.is_filler:
            return True
        if clause.follows is None and last.is_last:
            return not (last.has("negations") or last.tokens[-1].after.strip(","))
        if clause.follows != last or (clause.opens_sentence and not last.is_lead_in):
            return False
        if last.is_lead_in or (last in clause.needs and last.subject):
            return True
        return not (last.has("negations") or clause.has("negations"))

    def _agrees(self, claimed: Clause, said: Token, clause: Clause) -> bool:
        if said.optional:
            return True
        if clause.asks and not claimed.asks:
            return self._refuse("question")
        if claimed.index == ANSWER:
            return self.frame is not None and self.frame.answer in (clause, clause.follows)
        if self.frame and not (claimed.subject or clause.subject) and clause.follows == self.frame.answer:
            return True  # It adds a detail to her answer.
        leads_up = claimed.is_lead_in and len(self.claim) > len(claimed.tokens)
        if leads_up or (clause.is_lead_in and not clause.referent):
            return True
        is_thing = claimed.is_impersonal and clause.is_impersonal
        return is_thing or bool(self.unnamed.get(claimed, claimed.names) & clause.names) or self._refuse("subject")

    def _may_end(self, rest: list[Token], covered: list[Clause], skipped: list[Token], added: list[str]) -> bool:
        last = covered[-1]
        cut = next((token for token in rest if token in self.evidence.cuts or not token.has("free")), None)
        if cut and cut in self.evidence.cuts and may_stop_at(last, last.tokens.index(cut)):
            return not (skipped or added)
        is_place = len(rest) > 1 and rest[0].key in ("in", "at") and rest[1].has("capital", "number")
        if not all(is_droppable(t, last) or is_movable(t, last) for t in rest):
            says_enough = sum(token.weighty for token in last.tokens[: -len(rest)]) > 1
            return is_place and says_enough and not (last.has(*OPERATORS) or skipped or added)
        left = [*skipped, *(token for token in rest if token.has("times"))]
        whole = [token for clause in covered for token in clause.tokens if token.has("times")]
        if added:
            return left == whole and added == [t.key for t in left] and self.evidence.quoted.issuperset(left)
        return not left or (left == whole and all(token.has("routines") for token in left))


def _diagnose(claim: Sequence[Clause], evidence: Evidence) -> str:
    """Names the fault of a claim that is already refused."""
    claimed = [token for clause in claim for token in clause.tokens if not token.optional]
    said = [token for clause in evidence.clauses for token in clause.tokens]
    if any(HAN.match(token.key) for token in claimed) != any(HAN.match(token.key) for token in said):
        return "language"
    known = {token.key for token in said}
    new = [token for token in claimed if token.key not in known and not token.has("selves")]
    if any(token.has("number") for token in new):
        return "number"
    if any(not token.has("negations") for token in new):
        return "unsupported_words"
    if any(clause.has("negations") for clause in (*claim, *evidence.clauses)):
        return "negation"
    if claim[0].who not in {who for clause in evidence.clauses for who in clause.names}:
        return "subject"
    return "cropped" if any(clause.has(*OPERATORS) for clause in evidence.clauses) else "recombined"
