"""Her corrections of what she told earlier: 不是师傅，是我同事."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from providers.text import fold, words
from stories.lexicon import has, lexicon_for

LONGEST_CHINESE_TERM = 5
_SHAPES = ("contrast", "reverse_contrast", "restatement")
_CLIPPED_SHAPES = ("clipped_contrast", "clipped_reverse")
"""Too like ordinary talk to count unless she says that she erred."""
_NAME = re.compile(r"\w [A-Z][a-z]")
_ENGLISH_PLACE = re.compile(r"\b(?:in|to|at|from|outside|near) ([A-Z]\w+(?: [A-Z]\w+)?)")


@dataclass(frozen=True)
class Correction:
    wrong: str
    """Folded. Empty if she gave only the right word."""
    right: str
    start: int
    end: int
    context: str
    """The rest of her turn, which says what she is correcting."""
    announced: bool
    """She said that she had got it wrong. Without that, "not this but that" may be only a turn of phrase."""

    def aimed_at(self, story: str) -> "Correction | None":
        """Given only the right word, it replaces the story's one word of that kind. Of two, it replaces neither."""
        if self.wrong:
            return self
        for kind, word in _kinds(self.right, alone=True):
            alike = {other for its_kind, other in _kinds(story) if its_kind == kind}
            if kind == "place" and _may_be_no_place(self.right, story):
                continue
            if len(alike) == 1 and word == fold(self.right) and word not in alike:
                return replace(self, wrong=alike.pop())
        return None

    def mend(self, text: str) -> str:
        whole = re.escape(self.wrong) if lexicon_for(self.wrong).is_chinese else rf"\b{re.escape(self.wrong)}\b"
        folded = fold(text)
        # Mending 姐 to 三姐 must leave 三姐 alone.
        right = [found.span() for found in re.finditer(re.escape(fold(self.right)), folded)]
        for found in reversed(list(re.finditer(whole, folded))):
            if not any(start <= found.start() and found.end() <= end for start, end in right):
                before, after = text[: found.start()], text[found.end() :]
                text = before + self._less_what_follows(after) + after
        return text

    def _less_what_follows(self, after: str) -> str:
        """She says 是温州外头，不是舟山 of a story that reads 舟山外头."""
        for word in words(self.right)[1:]:
            if after.startswith(self.right[word.start :]):
                return self.right[: word.start]
        return self.right


def corrections_in(turn: str) -> Iterator[Correction]:
    lexicon, folded = lexicon_for(turn), fold(turn)
    reached: list[tuple[int, int]] = []
    announced = has("correcting", turn) or has("resuming", turn)
    for shape in _SHAPES + _CLIPPED_SHAPES * announced:
        for found in lexicon[shape].finditer(folded):
            asks = re.match(r"[^。.!！]{0,3}[?？吗]", folded[found.end() - 1 :]) or "是不是" in found.string
            if asks or "█" in found[0] or any(start < found.end() and found.start() < end for start, end in reached):
                continue
            wrong, right = (_term(turn[slice(*found.span(part))]) for part in ("wrong", "right"))
            if len(wrong) > (not announced) and right and fold(wrong) != fold(right) and not has("negation", right):
                reached.append(found.span())
                first, second = sorted((found.span("wrong"), found.span("right")))
                context = f"{turn[: found.start()]} {turn[first[1] : second[0]]} {turn[found.end() :]}"
                yield Correction(fold(wrong), right, *found.span(), context, announced)
    if not reached and "█" not in turn and (only := lexicon["replacement"].search(folded)):
        yield Correction("", _term(turn[slice(*only.span("right"))]), *only.span(), turn[: only.start()], True)


def _kinds(text: str, alone: bool = False) -> Iterator[tuple[str, str]]:
    """Its relatives, quantities and places, folded. In English, any name that stands `alone` may be a place."""
    lexicon, folded = lexicon_for(text), fold(text)
    yield from (("kin", word) for word in lexicon["kind_kin"].findall(folded))
    for word in lexicon["kind_number"].findall(folded):
        yield f"number of {word[-1] * lexicon.is_chinese}", word
    if lexicon.is_chinese:
        yield from (("place", word.text) for word in words(text) if word.tag == "ns")
    else:
        yield from (("place", fold(name)) for name in _ENGLISH_PLACE.findall(f"in {text}" if alone else text))


def _may_be_no_place(name: str, story: str) -> bool:
    """English does not show whether a name is a place's, so nothing else in the story may go by one."""
    if lexicon_for(name).is_chinese:
        return False
    rest = _ENGLISH_PLACE.sub("", story)
    return has("calendar", name) or has("someone_else", rest) or has("kind_kin", rest) or bool(_NAME.search(rest))


def _term(said: str) -> str:
    lexicon, folded = lexicon_for(said), fold(said)
    lead, tail = lexicon["term_lead"].match(folded), lexicon["term_tail"].search(folded)
    term = said[lead.end() if lead else 0 : tail.start() if tail else None]
    if not lexicon.is_chinese or len(term) <= LONGEST_CHINESE_TERM:
        return term
    # With no punctuation to end it, it ends with the first thing that it names.
    first, *rest = words(term)
    return term[: [first, *takewhile(lambda word: word.tag[0] in "nmq", rest)][-1].end]
