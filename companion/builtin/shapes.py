"""Picks whole facts out of rambling talk by their form, which data/shapes.LANGUAGE.toml lists."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise, product

from companion.builtin.classifiers import HEALTH
from companion.builtin.clauses import Clause
from companion.builtin.lexicon import Lexicon
from companion.builtin.people import subject_of
from providers.text import Word, fold, words

PLACE, THING = "◎", "◇"
MOST_PAUSES = 2
MOST_FORMS = 64
LONGEST = 30
"""Characters. No shape is longer, and these bounds keep matching quick."""


@dataclass(frozen=True)
class Shaped:
    said: Sequence[Clause]
    clauses: Sequence[Clause]
    """The same without their padding."""
    kind: str


def shaped(clauses: Sequence[Clause]) -> Iterator[Shaped]:
    """Each whole fact in these consecutive clauses, though she paused in it, with the details that follow."""
    bare = [_bare(clause) for clause in clauses]
    at = 0
    while at < len(bare):
        readings = (bare[at : at + length] for length in range(MOST_PAUSES + 1, 0, -1))
        stated, kind = next(((part, kind) for part in readings if (kind := _kind(part))), ([], ""))
        end = at + max(len(stated), 1)
        while kind and end < len(bare) and _is_a_detail(bare[end], bare[end - 1]):
            end += 1
        if kind:
            # A pause inside the fact is no comma.
            fluent = [stated[0], *(replace(clause, pause=False) for clause in stated[1:])]
            yield Shaped(clauses[at:end], [*fluent, *bare[at + len(stated) : end]], kind)
        at = end


def _kind(clauses: Sequence[Clause]) -> str:
    first, last = clauses[0], clauses[-1]
    if "shapes" not in last.lexicon.source or (first is not last and not _goes_on(clauses)):
        return ""
    forms = _forms("".join(clause.folded for clause in clauses), last.lexicon)
    kind = next((kind for kind, shape in last.lexicon.table("shapes").items() if any(map(shape.fullmatch, forms))), "")
    if kind == "health":
        kind = last.scores.best(HEALTH)
    # Giving up coffee sounds to the classifier like coming off a pill.
    return "diet" if kind == "medication" and last.has("going_without") else kind


def _goes_on(clauses: Sequence[Clause]) -> bool:
    """Whether they may be one sentence with pauses in it. A pause after 不 may be a full stop."""
    first = clauses[0]
    is_her_own = first.has("me") or first.has("relation")
    if not is_her_own and not (first.has("lead") and first.sentence == clauses[1].sentence):
        return False
    ended = any(
        clause.has("negation") or (clause.has("finished") and clause.sentence != following.sentence)
        for clause, following in pairwise(clauses)
    )
    # 我哥，哥哥，有一个哥哥: she is groping, and not pausing.
    gropes = any(clause.folded[-1] in following.folded for clause, following in pairwise(clauses))
    return not (ended or gropes or clauses[-1].has("lead"))


def _is_a_detail(clause: Clause, before: Clause) -> bool:
    if clause.lexicon is not before.lexicon or (clause.line != before.line and not clause.has("given_up")):
        return False
    return any(map(clause.lexicon["detail"].fullmatch, _forms(clause.folded, clause.lexicon)))


def _bare(clause: Clause) -> Clause:
    text, lexicon = clause.text, clause.lexicon
    if "shapes" not in lexicon.source:
        return clause
    for found in reversed(list(lexicon["padding"].finditer(clause.folded))):
        # The 额 of 额头 and the 哈 of 哈尔滨 are no padding.
        if {0, *(word.end for word in words(fold(text)))}.issuperset(found.span()):
            text = text[: found.start()] + text[found.end() :]
    for found in reversed(list(lexicon["false_start"].finditer(fold(text)))):
        if not lexicon.has("meant_twice", fold(text)[max(found.start() - 1, 0) : found.end()]):
            text = text[: found.start()] + text[found.end("twice") :]
    if not text or text == clause.text:
        return clause
    return replace(clause, text=text, said=text, subject=subject_of(text, fold(text), lexicon, frozenset()))


def is_concrete(folded: str, lexicon: Lexicon) -> bool:
    """Whether it names a thing, a place, a pastime or the like, and says something of it."""
    if "shapes" not in lexicon.source:
        return True
    has_predicate = any(word.tag[0] in "vailm" for word in words(folded))
    names = any(len(reading) > 1 and len(reading[-1]) > 1 for reading in _readings(folded, lexicon))
    return has_predicate and (names or lexicon.has("concrete", folded))


def _forms(folded: str, lexicon: Lexicon) -> list[str]:
    """The clause with each name and noun either as it is or as its sign."""
    if len(folded) > LONGEST:
        return []
    return ["".join(form) for form in islice(product(*_readings(folded, lexicon)), MOST_FORMS)]


def _readings(folded: str, lexicon: Lexicon) -> Iterator[tuple[str, ...]]:
    plain = {at for found in lexicon["no_thing"].finditer(folded) for at in range(*found.span())}
    for word in words(folded):
        signs = () if plain.issuperset(range(word.start, word.end)) else _signs(word, lexicon)
        # The segmenter takes 月季 and 秋葵 for times.
        if word.tag == "t" and word.start not in plain and lexicon["taking"].match(folded[: word.start][-1:]):
            signs = (THING,)
        yield (*signs, word.text)


def _signs(word: Word, lexicon: Lexicon) -> tuple[str, ...]:
    text = word.text
    if lexicon.has("not_a_noun", text):
        return ()
    if (region := lexicon["region"].match(text)) and text[region.end() :] in ("", "人"):
        return (PLACE + text[region.end() :],)
    # 吃水果 is one word to the segmenter.
    if len(text) > 2 and lexicon["taking"].match(text):
        return (text[0] + THING,)
    # It also takes many a food for a place, and many a place for a person.
    if word.tag in ("ns", "nr", "nrt", "nz") and len(text) > 1 and not lexicon.has("not_place", text):
        return PLACE, THING
    return (THING,) if word.tag[0] == "n" or word.tag in ("s", "j") else ()
