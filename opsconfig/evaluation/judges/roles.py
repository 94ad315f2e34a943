"""Who did what. A reply can be false without one new word, by giving her another's deed or another hers."""

from collections.abc import Iterator

from opsconfig.evaluation.judges.reading import Reader, clauses, sentences
from providers.text import fold

TELLING_TERMS = 2


def is_swapped(read: Reader, claim: str, hers: str) -> bool:
    told = [deed for line in hers.splitlines() for one in sentences(line) for deed in _deeds(read, one, "speaker")]
    for is_her, terms in _deeds(read, claim, "listener"):
        if is_her is not None and terms:
            doers = {doer for doer, theirs in told if len(terms & theirs) >= TELLING_TERMS or terms == theirs}
            if doers == {not is_her} and not any(doer == is_her and terms & theirs for doer, theirs in told):
                return True
    return False


def _deeds(read: Reader, sentence: str, she: str) -> Iterator[tuple[bool | None, frozenset[str]]]:
    """Each clause's words, and whether she is its subject: None where it names nobody, or is passive."""
    for clause in clauses(fold(sentence)):
        other, herself = read.find("other_subject", clause), read.find(she, clause)
        subject = other or herself
        if not subject or read.find("passive", clause):
            yield None, read.terms(clause)
        else:
            yield not other, read.terms(clause[subject.end() :])
