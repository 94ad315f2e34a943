"""What a claim may borrow from the question that she was answering: 老家是 from 您老家是哪儿的."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from companion.grounding.choices import settled
from companion.grounding.clauses import Clause
from companion.grounding.echoing import echoed
from companion.grounding.lexicon import entries, pattern, standing_for
from companion.grounding.tokens import OPERATORS, PERSONS, Token, lemma, tokenise

LONGEST_ANSWER = 14
LONGEST_FRAME = 30


@dataclass(frozen=True)
class Frame:
    answer: Clause
    required: tuple[Token, ...]
    """To be borrowed whole and in order, or 您几岁结的婚 / 二十 would yield 二十岁."""
    spare: tuple[Token, ...]
    """May be borrowed or not: the 菜 of 什么菜."""
    is_past: bool
    """Of an English question, whose verbs are otherwise compared without their tense."""
    affirmed: bool = False
    """She said yes, so the frame is the whole claim."""

    @property
    def governs(self) -> bool:
        """Whether her answer would mislead without it, as 香菜 would after 您不吃什么."""
        return any(token.has("negations", "unreal", "conditions") for token in self.required)

    def is_met_by(self, borrowed: Sequence[Token]) -> bool:
        wanted = [lemma(token.key) for token in self.required]
        spare = {lemma(token.key) for token in self.spare}
        for token in borrowed:
            if wanted and lemma(token.key) == wanted[0]:
                wanted.pop(0)
            elif not (token.has("links", "free", "selves") or lemma(token.key) in spare):
                return False
        return not wanted and _is_past(borrowed) == self.is_past

    def cuts(self, claim: Sequence[Token]) -> Iterator[tuple[int, int]]:
        """Each range of the claim that would be her answer, were the rest this frame."""
        if len(claim) > LONGEST_FRAME + LONGEST_ANSWER:
            return
        if self.affirmed:
            if self.is_met_by(claim):
                yield 0, 0
            return
        for start in range(len(claim)):
            for end in range(len(claim), start, -1):
                if (start, end) != (0, len(claim)) and self.is_met_by([*claim[:start], *claim[end:]]):
                    yield start, end


def question_in(clauses: Sequence[Clause]) -> list[Clause]:
    """The question that ends a turn, without the statements and praise around it."""
    asked = [clause for clause in clauses if clause.asks]
    if not asked:
        return []
    last = asked[-1]
    return list(clauses[max(last.index - 1, 0) : last.index + 1]) if last.tokens[0].has("choices") else [last]


def frame_of(question: Sequence[Clause], reply: Sequence[Clause]) -> Frame | None:
    tokens = [token for clause in question for token in clause.tokens]
    spoken = [clause for clause in reply if not clause.is_filler or _is_yes(clause, ())]
    if not spoken or not _may_lend(tokens):
        return None
    is_open, is_choice = (any(token.has(tag) for token in tokens) for tag in ("open", "choices"))
    if not is_open and not is_choice and (count := _count_of(tokens, spoken)):
        return Frame(count, _required(tokens), _spare(tokens), _is_past(tokens))
    if not is_open and not is_choice and _is_yes(spoken[0], tokens):
        is_qualified = any(
            clause.has("contrasts", "corrections", *OPERATORS)
            or (clause.subject and clause.who and not clause.has("number"))
            for clause in spoken[1:2]
        )
        if is_qualified or any(token.has("negations", "reports") for token in tokens):
            return None
        return Frame(spoken[0], _required(tokens), _spare(tokens), _is_past(tokens), affirmed=True)
    answer = next((clause for clause in spoken if not clause.is_filler), None)
    if answer is None or not _is_plain_answer(answer):
        return None
    if is_open:
        asked_for = [*_asked_for(tokens), *_repeated_unit(tokens, answer)]
        rest = [token for token in tokens if token not in asked_for]
        return Frame(answer, _required(rest), (*_spare(tokens), *asked_for), _is_past(rest))
    lead = _lead(tokens)
    return Frame(answer, _required(lead), _spare(lead), _is_past(lead))


def choice_frame(question: Sequence[Clause], asked: str, reply: Sequence[Clause], said: str) -> Frame | None:
    """The question as her choice or her echo settles it. `asked` and `said` are the two turns."""
    spoken = [clause for clause in reply if not clause.is_filler]
    if len(spoken) > 1 and len(spoken[0].tokens) == 1 and spoken[0].tokens[0].key in ("no", "not"):
        spoken = spoken[1:]
    if not spoken or spoken[0].asks or not _may_lend([token for clause in question for token in clause.tokens]):
        return None
    if any(
        clause.has("corrections") or (clause.has("negations") and len(clause.tokens) <= 3) for clause in spoken[1:2]
    ):
        return None
    exchange = asked[question[0].start : question[-1].end], said[spoken[0].start : spoken[0].end]
    tokens = tokenise(settled(*exchange)) or [t for t in tokenise(echoed(*exchange)) if not t.has("selves")]
    return Frame(spoken[0], _required(tokens), _spare(tokens), is_past=False, affirmed=True) if tokens else None


def _may_lend(tokens: Sequence[Token]) -> bool:
    return 0 < len(tokens) <= LONGEST_FRAME and not any(
        token.has("leading", "hidden") or _is_premise(tokens, at) or (token.key == "when" and at)
        for at, token in enumerate(tokens)
    )


def _is_premise(tokens: Sequence[Token], at: int) -> bool:
    """您当劳模那年 supposes something of her; 您年轻的时候 does not."""
    before = "".join(token.key for token in tokens[max(at - 3, 0) : at])
    return tokens[at].has("premises") and not pattern("once_young").search(before)


def _is_past(tokens: Sequence[Token]) -> bool:
    if any(token.key == "have" for token in tokens):
        tokens = [token for token in tokens if token.key != "got"]
    return any(
        token.key in ("did", "was")
        or (token.key.endswith("ed") and not token.has("links"))
        or standing_for("irregular").get(token.key, token.key) != token.key
        for token in tokens
    )


def _is_yes(clause: Clause, question: Sequence[Token]) -> bool:
    """对, "yes", or the question's own verb. 嗯 is not enough: she may only be listening."""
    echoes = {token.key for token in question if token.has("verbs") or token.key in ("过", "did", "was")}
    agreeing = [token for token in clause.tokens if token.has("yes") or token.key in echoes]
    return bool(agreeing) and not clause.asks and all(t.optional or t in agreeing for t in clause.tokens)


def _count_of(question: Sequence[Token], reply: Sequence[Clause]) -> Clause | None:
    """The "seven" that answers "Have you got grandchildren?" as if it had asked how many."""
    if not any(token.key in ("有", "have") for token in question) or any(t.has("number", *OPERATORS) for t in question):
        return None
    answer = next((clause for clause in reply if not _is_yes(clause, question)), None)
    is_count = answer and answer.has("number") and all(t.optional or t.has("number") for t in answer.tokens)
    return answer if answer and is_count and not answer.asks else None


def _is_plain_answer(clause: Clause) -> bool:
    is_aside = clause.has("negations", "evasions", "small_talk", "open", "unreal", "conditions", "reports")
    is_a_sentence = bool(clause.subject) and not _is_only_a_person(clause)
    return len(clause.tokens) <= LONGEST_ANSWER and not (is_aside or clause.asks or is_a_sentence)


def _is_only_a_person(clause: Clause) -> bool:
    return all(token.optional or token.has("subject", "modifiers", "number") for token in clause.tokens)


def _asked_for(tokens: Sequence[Token]) -> list[Token]:
    """The noun that the question word asks about, which her answer may replace."""
    at = next(at for at, token in enumerate(tokens) if token.has("open"))
    found: list[Token] = []
    for token in tokens[at + 1 :]:
        # The segmenter takes the 工作 of 什么工作 for a verb.
        is_verb = token.has("verb") and not (tokens[at].key in ("什么", "哪一") and not found)
        if (
            (is_verb or token.has("verbs", "links", "listeners", *OPERATORS))
            and token.key != "个"
            and token.begins_word
        ):
            break
        if token.key in ("was", "were"):
            break
        found.append(token)
    # 几个孩子 counts children, so they stay; English moves them to the end.
    is_counted = tokens[at].key in ("几", "多少")
    return [] if is_counted else found


def _repeated_unit(tokens: Sequence[Token], answer: Clause) -> list[Token]:
    """The 楼 of 几楼, when she answers 五楼."""
    said = {token.key for token in answer.tokens}
    after = next((tokens[at + 1 :] for at, token in enumerate(tokens) if token.key in ("几", "多少")), ())
    return list(takewhile(lambda unit: unit.key in said, after))


def _lead(tokens: Sequence[Token]) -> list[Token]:
    """The subject and verb before the options begin."""
    lead: list[Token] = []
    for token, following in pairwise(tokens):
        is_setting = token.has("times", *PERSONS) and not following.has("choices") and not token.after
        if token.has("choices") or not (token.optional or is_setting or token.has("verbs", "links", *OPERATORS)):
            break
        lead.append(token)
    return lead


def _is_spare(token: Token) -> bool:
    return token.optional or token.has("links") or token.key in entries("questions", "spare")


def _required(tokens: Sequence[Token]) -> tuple[Token, ...]:
    return tuple(
        token
        for token in tokens
        if not (_is_spare(token) or token.has("open", "listeners") or (token.has("marks") and token.key != "有"))
    )


def _spare(tokens: Sequence[Token]) -> tuple[Token, ...]:
    return tuple(token for token in tokens if _is_spare(token))
