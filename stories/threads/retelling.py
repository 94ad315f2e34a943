"""What is new when she tells a story again."""

import re
from collections.abc import Sequence

from memory.ranking.terms import read
from providers.recent import recent
from providers.text import HAN, fold, words
from stories.lexicon import clauses, has, lexicon_for
from stories.prose.tidying import finished

MOSTLY = 0.7
_TELLING_CHARACTERS, _TELLING_WORDS = 6, 4
_CARRYING_TAGS = ("n", "v", "a", "s", "t", "m", "i", "l", "j", "eng")
_LIGHT = frozenset("的了着过是在有就都也还个一啊儿得地去来到")
_ENGLISH_SUBJECT = re.compile(r"(?:[Ii]|[Hh]e|[Ss]he|[Ww]e|[Tt]hey|[Ii]t|[Mm]y|[Oo]ur|[Tt]he|[Tt]hat|[A-Z]\w+)\b")


def what_is_new(sentence: str, told: Sequence[str]) -> str:
    """The sentence less the clauses that it opens or ends with and that are told already. Empty if all are."""
    parts = clauses(sentence)
    new = [at for at, part in enumerate(parts) if not _is_told(part, told)]
    if not new:
        return ""
    first, last = new[0], new[-1]
    # One old clause at the start is how she takes a story up, and at the end how she rounds it off.
    if len(parts) - (last - first + 1) < 2:
        return sentence
    kept = parts[first : last + 1]
    if first and not stands_alone(kept[0]):
        # Without its own subject it would be read as said of whoever came last.
        kept.insert(0, next((part for part in reversed(parts[:first]) if stands_alone(part)), parts[0]))
    return finished(lexicon_for(sentence).comma.join(kept))


def retells(passage: str, story: str) -> bool:
    """Whether it repeats two of the story's clauses, beyond saying when it was."""
    told = clauses(story)
    least = _TELLING_CHARACTERS if HAN.search(passage) else _TELLING_WORDS
    repeated = [part for part in clauses(passage) if _is_told(part, told) and not has("lead_in", finished(part))]
    return sum(len(_substance(part)) for part in repeated) >= least and len(repeated) > 1


def bears_out(quotes: str, text: str) -> bool:
    """Whether every word that carries the text is in the quotes."""
    return _substance(text) <= _substance(quotes)


def stands_alone(clause: str) -> bool:
    lead = lexicon_for(clause)["connective"].match(fold(clause))
    rest = clause[lead.end() if lead else 0 :]
    if not HAN.search(rest):
        return bool(_ENGLISH_SUBJECT.match(rest))
    return words(rest)[0].tag[0] in "nr"


def _is_told(clause: str, told: Sequence[str]) -> bool:
    """By one sentence, with every name and number that it holds, and denied only if that was."""
    ours = _substance(clause)
    if not ours:
        # Small words alone can still say something: "and she named one after me".
        is_slight = len(clause if HAN.search(clause) else clause.split()) <= _TELLING_WORDS
        return is_slight or any(fold(clause) in fold(sentence) for sentence in told)
    particulars = _particulars(clause)
    for sentence in told:
        theirs = _substance(sentence)
        if len(ours & theirs) >= MOSTLY * len(ours) and all(_mostly_in(word, theirs) for word in particulars):
            nearest = max(clauses(sentence), key=lambda part: len(ours & _substance(part)))
            if has("negation", nearest) == has("negation", clause):
                return True
    return False


@recent(2048)
def _substance(text: str) -> frozenset[str]:
    """Characters for Chinese, whose words come apart and change order; stems for English."""
    digits = set(re.findall(r"\d+", text))
    if not HAN.search(text):
        return frozenset(read(text).terms) | digits
    carried = "".join(word.text for word in words(text) if word.tag.startswith(_CARRYING_TAGS))
    return (frozenset(HAN.findall(carried or fold(text))) - _LIGHT) | digits | set(re.findall("[a-z]+", carried))


def _particulars(clause: str) -> list[frozenset[str]]:
    if not HAN.search(clause):
        names = re.findall(r"(?<=\w )[A-Z]\w+|\d+", clause)
        return [_substance(name) for name in names]
    return [_substance(word.text) for word in words(clause) if word.tag[0] in "nm"]


def _mostly_in(word: frozenset[str], theirs: frozenset[str]) -> bool:
    return len(word & theirs) > len(word) / 2 or not word
