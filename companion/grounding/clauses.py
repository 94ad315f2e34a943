"""Reads a turn as clauses: whom each is about, and which others it cannot be parted from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from companion.grounding.lexicon import pattern
from companion.grounding.tokens import OPERATORS, PERSONS, STOPS, Token, tokenise

Who = tuple[str, ...]
"""The keys that name a subject; 女儿的同事 has two."""
HERSELF: Who = ()
LONGEST_TOPIC = 4
CONDITION_REACH = 4
"""Clauses that an "if" or a "he said" can govern."""


@dataclass(eq=False, repr=False)
class Clause:
    """Equal by its place in the dialogue, so that a corrected copy stands where the original did."""

    tokens: list[Token]
    line: int = 0
    index: int = 0
    sentence: int = 0
    subject: list[Token] = field(default_factory=list)
    """Empty when the clause names none."""
    who: Who = HERSELF
    referent: list[Token] = field(default_factory=list)
    """The earlier words that its pronoun, or its missing subject, stands for."""
    named_in: "Clause | None" = None
    """The earlier clause that holds the referent."""
    needs: list["Clause"] = field(default_factory=list)
    """Clauses without which this one would mean something else."""
    asks: bool = False
    follows: "Clause | None" = None
    """The clause before it in this turn, fillers aside."""
    is_last: bool = False
    """It ends its turn, fillers aside."""
    from_question: bool = False
    """It stands for the subject of the companion's question."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Clause) and (self.line, self.index) == (other.line, other.index)

    def __hash__(self) -> int:
        return hash((self.line, self.index))

    def has(self, *tags: str) -> bool:
        return any(token.has(*tags) for token in self.tokens)

    @property
    def start(self) -> int:
        return self.tokens[0].start

    @property
    def end(self) -> int:
        return self.tokens[-1].end

    @property
    def names(self) -> set[Who]:
        return {self.who, who_is(self.referent)} if self.referent else {self.who}

    @property
    def topic(self) -> Who:
        """Whom a next clause without a subject would be about."""
        return who_is(_introduced(self)) or self.who

    @property
    def opens_sentence(self) -> bool:
        return self.follows is None or self.follows.sentence != self.sentence

    @property
    def is_filler(self) -> bool:
        return all(token.optional for token in self.tokens)

    @property
    def is_lead_in(self) -> bool:
        """Only a time or a name, which belongs to what follows."""
        tags = ("times", "past", "time_units", "number", "subject", "possessive")
        return all(token.optional or token.has(*tags) for token in self.tokens)

    @property
    def is_impersonal(self) -> bool:
        """It has a thing for its subject: 那台车床是苏联的, "it was cold"."""
        first = next((token for token in self.tokens if token.has("impersonal") or not token.optional), None)
        return not self.subject and first is not None and first.has("impersonal") and not first.has("fillers")


def who_is(tokens: Sequence[Token]) -> Who:
    return tuple(token.key for token in tokens if token.has(*PERSONS) and not token.has("stutter", "possessive"))


def parse(text: str, line: int = 0, inherited: Clause | None = None, earlier: Sequence[Clause] = ()) -> list[Clause]:
    """The turn may go on with the subject of `inherited`, and its pronouns may point into her `earlier` turn."""
    clauses: list[Clause] = []
    sentence, last = 0, None
    for index, tokens in enumerate(_split(tokenise(text))):
        clause = Clause(tokens, line, index, sentence, follows=last)
        last = last if clause.is_filler else clause
        _find_subject(clause)
        clauses.append(clause)
        sentence += any(mark in STOPS for mark in tokens[-1].after)
    if last:
        last.is_last = True
    _carry_subjects(clauses, inherited, earlier)
    _find_questions(clauses)
    _bind(clauses)
    _bind_speech(clauses)
    return clauses


def _split(tokens: list[Token]) -> Iterator[list[Token]]:
    start, last = 0, None
    for at, token in enumerate(tokens):
        if (
            last
            and not last.has("subject", "selves", *OPERATORS)
            and _begins_clause(tokens, at)
            and not _is_topic(tokens[start:at], token)
        ):
            yield tokens[start:at]
            start, last = at, None
        if at > start and last and token.has("openers") and not token.has("fillers", "degrees"):
            token.tags.discard("openers")  # 我不过生日, "bread and butter"
        if not token.optional:
            last = token
        if token.after or at == len(tokens) - 1:
            yield tokens[start : at + 1]
            start, last = at + 1, None


def _is_topic(before: list[Token], subject: Token) -> bool:
    """The 豆浆 of 豆浆我不喝了 is no clause of its own."""
    named = [token for token in before if not token.optional]
    is_a_thing = len(named) <= LONGEST_TOPIC and not any(
        t.has("verb", "ailments", "hidden", "corrections", *PERSONS) for t in named
    )
    return subject.has("selves") and is_a_thing


def _begins_clause(tokens: list[Token], at: int) -> bool:
    """Where unpunctuated speech starts afresh: at a connective, or at a person who has a predicate."""
    token, before, ahead = tokens[at], tokens[at - 1], tokens[at + 1 : at + 3]
    if token.has("connectives") or (before.has("corrections") and not token.key.isascii() and not token.has("free")):
        return True
    if token.key.isascii():
        return token.has("openers") and bool(ahead) and ahead[0].key in ("i", "we", "my", "he", "she", "they")
    if not token.has("selves", "pronouns") or token.after or not ahead:
        return False
    starts_over = before.has("hidden") or ahead[0].has("past")
    if token.has("selves") and starts_over and not before.has("pivots", "selves", *OPERATORS):
        return True
    if before.has("pivots", "times", "time_units", "selves", "connectives", *PERSONS) and not before.has("name"):
        return before.has("people") and token.has("selves") and ahead[0].has("predicates")
    if before.has("verb") and (before.begins_word or any(t.has(*PERSONS) for t in tokens[max(at - 4, 0) : at])):
        return False
    return ahead[0].has("predicates") or (ahead[0].has("people") and ahead[-1].has("predicates"))


def _persons(tokens: list[Token]) -> Iterator[tuple[int, int]]:
    """Each run that names one person, with its possessors: 我女儿的同事."""
    at = 0
    while at < len(tokens):
        end = at + 1
        if tokens[at].has("selves", *PERSONS):
            for ahead in range(at + 1, len(tokens)):
                if tokens[ahead].has("people"):
                    end = ahead + 1
                elif not tokens[ahead].has("modifiers", "name_prefixes") or not _can_modify(tokens, ahead):
                    break
            yield at, end
        at = end


def _can_modify(tokens: list[Token], at: int) -> bool:
    """ "My son's a doctor" and "I'm a nurse" name one person each."""
    return tokens[at].key not in ("a", "an") and not (tokens[at].key == "is" and tokens[at - 1].has("pronouns"))


def _find_subject(clause: Clause) -> None:
    tokens = clause.tokens
    for start, end in _persons(tokens):
        is_her_title = start > 1 and tokens[start - 1].has("namers") and tokens[start - 2].key == "都"
        if end - start > 1 and tokens[start].has("selves", "listeners") and not (is_her_title and end == len(tokens)):
            tokens[start].tags.add("possessive")
        if not clause.subject and not tokens[start].has("stutter") and _is_subject(tokens, start):
            clause.subject = tokens[start:end]
            clause.who = who_is(clause.subject)
            for token in clause.subject:
                token.tags = token.tags | {"subject"}


def _is_subject(tokens: list[Token], at: int) -> bool:
    if tokens[at].has("listeners") and any(token.has("selves") for token in tokens[at:]):
        return False
    before = [token for token in tokens[:at] if not token.optional]
    if tokens[at].key.isascii():
        is_nominative = tokens[at].key in ("i", "we", "he", "she", "they") and tokens[at].end - tokens[at].start == len(
            tokens[at].key
        )
        leads = ("modifiers", "name_prefixes", "times", "past", "number", "time_units", "conditions")
        return is_nominative or all(token.has(*leads) for token in before)
    if tokens[at].has("selves", "pronouns"):
        if before and at == len(tokens) - 1:
            return False
        if tokens[at].key == "他们" and any(token.key == "和" for token in before):
            return False  # 跟邻居他们去
        return not (before and before[-1].has("verb", "pivots") and not before[-1].has("conditions", "reports"))
    if tokens[at - 1].key == "个" and at and not any(token.has("selves") for token in before[-2:-1]):
        return False
    is_predicate = any(token.key in ("是", "就是") for token in tokens[:at]) and not any(
        t.has("verb") for t in tokens[at:]
    )
    return not is_predicate and not any(token.has("verb", "pivots") and not token.has("conditions") for token in before)


def _mentions(clause: Clause) -> list[list[Token]]:
    """The people whom a later 他 or "she" could mean. A name after 叫, or a job after 是, is no new person."""
    found = []
    for start, end in _persons(clause.tokens):
        run, before = clause.tokens[start:end], clause.tokens[max(start - 2, 0) : start]
        is_label = clause.subject and any(t.has("namers") or t.key in ("是", "当", "做", "is", "was") for t in before)
        if any(token.has("people") for token in run) and (run[0].has("subject") or not is_label):
            found.append(run)
    return found


def _introduced(clause: Clause) -> list[Token]:
    """The person in 我有个邻居, whom the next clause is about."""
    for start, end in _persons(clause.tokens):
        lead = clause.tokens[max(start - 4, 0) : start]
        is_one = any(token.key in ("个", "位", "那是", "a", "1", "this") for token in lead)
        if is_one and any(token.has("introducers") for token in lead) and not clause.has("negations"):
            return clause.tokens[start:end]
    return []


def _carry_subjects(clauses: list[Clause], inherited: Clause | None, earlier: Sequence[Clause]) -> None:
    topic = inherited
    candidates = [*earlier, inherited] if inherited else earlier
    mentioned = next((clause for clause in reversed(candidates) if _mentions(clause)), None)
    for clause in clauses:
        if topic and topic.line == clause.line and clause.sentence > topic.sentence + 1:
            topic = None
        if len(clause.who) == 1 and clause.subject[0].has("pronouns"):
            # With two people to choose from, nobody may choose.
            if mentioned and len(people := _mentions(mentioned)) == 1:
                clause.referent, clause.named_in = people[0], mentioned
        elif not clause.subject and topic and not _introduced(clause):
            named = _introduced(topic) or topic.subject
            is_her_news = clause.opens_sentence and clause.has("times") and not topic.has("ailments")
            if who_is(named) and not is_her_news and not any(token.has("carers", "listeners") for token in named):
                clause.who = who_is(named)
                is_pronoun = topic.referent and named is topic.subject
                clause.referent, clause.named_in = (topic.referent, topic.named_in) if is_pronoun else (named, topic)
        if clause.subject or _introduced(clause):
            topic = clause
        if _mentions(clause):
            mentioned = clause


def _find_questions(clauses: list[Clause]) -> None:
    for clause in clauses:
        if clause.is_filler and not clause.has("marks") and not any(t.has("connectives") for t in clause.tokens):
            continue
        clause.asks = "?" in clause.tokens[-1].after or clause.has("marks")
        if clause.asks and clause.index:
            before = clauses[clause.index - 1]
            is_tag = not any(token.weighty and not token.has("marks") for token in clause.tokens)
            is_tag &= "?" in clause.tokens[-1].after and not (clause.is_filler or _asks_if_told(clause))
            goes_on = clause.tokens[0].has("choices") or clause.tokens[0].key == "and"
            before.asks |= before.sentence == clause.sentence and (goes_on or (is_tag and not clause.subject))


def _asks_if_told(clause: Clause) -> bool:
    """我跟你说过没 doubts only her having told it, and not what she told."""
    return clause.asks and bool(pattern("told_before").match("".join(token.key for token in clause.tokens)))


def _bind(clauses: list[Clause]) -> None:
    spoken = [clause for clause in clauses if not clause.is_filler]
    for at, clause in enumerate(spoken):
        rest = [other for other in spoken[at + 1 : at + 1 + CONDITION_REACH] if other.sentence == clause.sentence]
        last = next(token for token in reversed(clause.tokens) if not token.optional)
        if clause.has("conditions") or _reports(clause):
            for distance, other in enumerate(rest):
                returns_to_her = other.subject and not other.who and not clause.has("conditions")
                is_new = other.tokens[0].has("contrasts") or (returns_to_her and (distance or not last.has("reports")))
                if is_new:
                    break
                other.needs.append(clause)
        elif rest and last.has(*OPERATORS) and (not rest[0].subject or last.has("past", "unreal")):
            # She paused after 不 or 以前.
            if not last.has("stutter") and not (last.has("negations") and rest[0].tokens[0].has("impersonal")):
                rest[0].needs.append(clause)
        elif rest and not rest[0].subject and _runs_into(clause, rest[0]):
            rest[0].needs.append(clause)
        if not at:
            continue
        before = spoken[at - 1]
        # 要是…就… has its own consequence, and so does not bear on the clause before.
        is_afterthought = clause.tokens[0].has("conditions") and not rest and before.sentence == clause.sentence
        is_afterthought &= not any(token.key == "就" for token in clause.tokens[2:-1])
        is_source = not rest and _reports(clause) and sum(token.weighty for token in clause.tokens) <= 2
        is_source &= not _asks_if_told(clause)
        if clause.has("corrections") or is_afterthought or (is_source and before.sentence == clause.sentence):
            before.needs += [clause, *(rest[:1] if clause.has("corrections") else ())]


def _runs_into(clause: Clause, following: Clause) -> bool:
    """The rest of a wish (我想去西藏，看布达拉宫), or of a list that she denies (不吃葱，蒜)."""
    if following.tokens[0].has("contrasts") or following.has(*OPERATORS) or following.is_impersonal:
        return False
    is_item = len(following.tokens) <= 3 and not following.has("verb", "light")
    return clause.has("intentions") or (is_item and clause.has("negations") and bool(clause.subject))


def _bind_speech(clauses: list[Clause]) -> None:
    """Between quotation marks, 我 is whoever spoke."""
    speaker = None
    for clause in clauses:
        if not clause.tokens[0].is_speech:
            speaker = clause if _reports(clause) else None
        elif speaker:
            clause.needs.append(speaker)
            if not clause.who:
                clause.who, clause.referent, clause.named_in = speaker.who, speaker.subject, speaker


def _reports(clause: Clause) -> bool:
    """Whether it opens someone else's account, or a dream. Her own 我说 does not."""
    is_hers = bool(clause.subject) and not clause.who
    return any(
        token.has("reports") and not (is_hers and token.key in ("说", "告诉", "问", "said", "told", "asked"))
        for token in clause.tokens
    )
