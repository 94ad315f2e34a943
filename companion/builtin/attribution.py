"""Whom a fact is about. A mistake here gives her someone else's illness, so a doubtful fact is dropped."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from companion.builtin.classifiers import HEALTH
from companion.builtin.clauses import Clause, join
from companion.builtin.facts import head
from companion.builtin.people import Mention, mentions, with_subject
from companion.grounding.changes import revision_in


@dataclass(frozen=True)
class Attributed:
    clauses: Sequence[Clause]
    """With the person named in them, where she only implied them."""
    subject: str = ""
    unnamed: bool = False
    """It is about someone else, for whom she gave only a pronoun."""


@dataclass(frozen=True)
class _Person:
    clause: Clause
    mention: Mention

    @property
    def name(self) -> str:
        return self.clause.text[self.mention.name_start : self.mention.end]


def attribute(run: Sequence[Clause], kind: str, earlier: Sequence[Clause]) -> Attributed | None:
    if kind == "plan" and run[0].has("calling_round") and run[0].subject.kind != "other":
        return Attributed(run)
    leading = next((clause for clause in run if clause.subject.kind != "unsaid"), None)
    if leading is None or (leading is not run[0] and run.index(leading) > run.index(head(run))):
        source = _carried_over(run[0], kind, earlier)
        if source is not None:
            return _naming(run, _last_person(earlier[: earlier.index(source) + 1]), None)
        leading = None
    if leading is None or not leading.subject.mention:
        if kind not in HEALTH:
            return Attributed(run)
        return None if leading and leading.subject.kind == "outsider" else _whose_health(run, earlier)
    mention = leading.subject.mention
    is_her_visitor = kind == "plan" and leading.has("someone_coming")
    if is_her_visitor or (kind in (*HEALTH, "event", "plan") and _acts_on_her(leading, mention)):
        return Attributed(run)
    if leading.subject.kind == "other":
        return Attributed(run, _Person(leading, mention).name)
    at = run.index(leading)
    named = _naming(run[at:], _last_person([*earlier, *run[:at]]), mention)
    # 她不叫小方，叫晓芳: the old value says whom she means.
    return named or (Attributed(run[at:], unnamed=True) if kind not in HEALTH and _mends(run[at:]) else None)


def _mends(run: Sequence[Clause]) -> bool:
    revision = revision_in(join(run).text)
    return revision.change == "corrected" and bool(revision.replaces)


def _naming(run: Sequence[Clause], person: _Person | None, pronoun: Mention | None) -> Attributed | None:
    if person is None:
        return None
    first, source = run[0], person.clause
    if pronoun and first.text != first.said and source.line != first.line:
        # The pronoun is the question's, so her own mention goes before it: 我养了只猫，它叫团子.
        return Attributed([source, *run], person.name)
    text = with_subject(first.text, source.text[person.mention.start : person.mention.end], pronoun, first.lexicon)
    named = replace(first, text=text, support=(*first.support, source.quote, *source.support))
    return Attributed([named, *run[1:]], person.name)


def _acts_on_her(clause: Clause, subject: Mention) -> bool:
    """女儿带我去看病 is about her; 老周跟我说他血糖高 is not."""
    rest = clause.folded[subject.end :]
    me = clause.lexicon["me"].search(rest)
    if not me or not clause.lexicon.has("reporting", rest[: me.start()]):
        return False
    after = rest[me.end() :]
    others = any(mention.start >= me.start() for mention in mentions(rest, clause.lexicon))
    return not (others or clause.lexicon.has("pronoun", after) or clause.lexicon.has("saying", after))


def _whose_health(run: Sequence[Clause], earlier: Sequence[Clause]) -> Attributed | None:
    """She may be the clause's subject and the health someone else's: 我给老伴打针, 我有个同事中风了."""
    clause = head(run)
    folded, lexicon = clause.folded, clause.lexicon
    if clause.has("resulting"):
        return Attributed(run)
    for member in (clause, run[0]) if run[0].has("ailment") else (clause,):
        for mention in mentions(member.folded, lexicon):
            before, after = member.folded[: mention.start], member.folded[mention.end :]
            if not lexicon.has("beside", before) and not lexicon.has("me", after):
                return Attributed(run, _Person(member, mention).name)
    verb = lexicon["caring"].search(folded)
    if verb and (pronoun := lexicon["pronoun"].search(folded, verb.end())):
        place = Mention(pronoun.start(), *pronoun.span())
        return _naming(run[run.index(clause) :], _last_person(earlier), place)
    return Attributed(run)


def _last_person(earlier: Sequence[Clause]) -> _Person | None:
    for clause in reversed(earlier):
        if clause.bar in ("withheld", "retold", "hidden", "request") or clause.subject.kind == "outsider":
            return None
        if clause.subject.kind == "other" and clause.subject.mention:
            return _Person(clause, clause.subject.mention)
        if clause.subject.kind != "pronoun" and (people := mentions(clause.folded, clause.lexicon)):
            return _Person(clause, people[-1])
    return None


def _carried_over(first: Clause, kind: str, earlier: Sequence[Clause]) -> Clause | None:
    """The clause about someone else that one with no subject goes on from, or None when she means herself."""
    since: list[Clause] = []
    for clause in reversed(earlier):
        if first.addressed or (since and since[-1].addressed):
            return None
        since.append(clause)
        if clause.subject.kind != "unsaid" and not clause.has("you"):
            return clause if _carries(clause, since, first, kind) else None
    return None


def _carries(clause: Clause, since: Sequence[Clause], first: Clause, kind: str) -> bool:
    of_health = any(member.scores.of(*HEALTH) > 0.4 or member.has("ailment") for member in since)
    if clause.subject.kind == "self":
        # 我去看了老张，瘫在床上了
        people = mentions(clause.folded, clause.lexicon)
        visited = bool(people) and clause.lexicon.has("introducing", clause.folded[: people[0].start])
        if clause.sentence == first.sentence:
            return visited and kind in (*HEALTH, "family")
        return visited and kind in HEALTH and len(since) <= 3 and not first.has("time_of_telling")
    if clause.sentence == first.sentence:
        mention = clause.subject.mention
        return not (mention and _acts_on_her(clause, mention))
    same_matter = (kind in HEALTH) == of_health
    if clause.line == first.line:
        return clause.scores.idle < 0.6 and (same_matter or not first.has("time"))
    adjoining = since[0].line == clause.line and first.line - clause.line <= 2
    return adjoining and same_matter and kind in (*HEALTH, "family") and not first.has("time_of_telling")
