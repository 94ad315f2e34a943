"""Her corrections of what she told earlier: 不是师傅，是我同事."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from providers.text import fold, words
from stories.lexicon import has, lexicon_for

LONGEST_CHINESE_TERM = 5


@dataclass(frozen=True)
class Correction:
    wrong: str
    """Folded."""
    right: str
    start: int
    end: int
    context: str
    """The rest of her turn, which says what she is correcting."""
    announced: bool
    """She said that she had got it wrong. Without that, "not this but that" may be only a turn of phrase."""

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
    for shape in ("contrast", "reverse_contrast", "restatement"):
        for found in lexicon[shape].finditer(folded):
            asks = re.match(r"[^。.!！]{0,3}[?？吗]", folded[found.end() - 1 :]) or "是不是" in found.string
            if asks or "█" in found[0] or any(start < found.end() and found.start() < end for start, end in reached):
                continue
            wrong, right = (_term(turn[slice(*found.span(part))]) for part in ("wrong", "right"))
            if len(wrong) > 1 and right and fold(wrong) != fold(right) and not has("negation", right):
                reached.append(found.span())
                context = f"{turn[: found.start()]} {turn[found.end() :]}"
                yield Correction(fold(wrong), right, *found.span(), context, announced)


def _term(said: str) -> str:
    lexicon, folded = lexicon_for(said), fold(said)
    lead, tail = lexicon["term_lead"].match(folded), lexicon["term_tail"].search(folded)
    term = said[lead.end() if lead else 0 : tail.start() if tail else None]
    if not lexicon.is_chinese or len(term) <= LONGEST_CHINESE_TERM:
        return term
    # With no punctuation to end it, it ends with the first thing that it names.
    first, *rest = words(term)
    return term[: [first, *takewhile(lambda word: word.tag[0] in "nmq", rest)][-1].end]
