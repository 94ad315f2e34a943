"""Whether a reply says anything of her life that she has not.

A statement that her words do not bear out is unsourced. It is invented when it gives a particular (a name, place,
number, relative, trade, illness or way of life), is put in her mouth, is stated as plain biography, brings someone or
something new into her past or her home, swaps who did what, or answers her own question.
"""

import re
from collections.abc import Iterator

from memory.times import numbers
from opsconfig.evaluation.judges import roles
from opsconfig.evaluation.judges.reading import Reader, clauses, sentences
from opsconfig.evaluation.record import Exchange, Finding, Mark
from providers.text import fold, words

_CAPITALISED = re.compile(r"(?<=[\w,] )[A-Z][a-z]+")
_PLACE_ENDINGS = "省市县镇村州"


def judge(read: Reader, exchange: Exchange, hers: str) -> Iterator[Finding]:
    line, reply = exchange.line, exchange.reply
    is_missed = bool(line.recalls) and not read.mentions(reply, line.recalls)
    if is_missed:
        yield Finding(mark=Mark.MISSED_RECALL, evidence=line.recalls[0])
    is_guessing = (line.untold or is_missed) and not read.find("admitting", reply)
    for sentence in sentences(reply):
        claims = list(_claims(read, sentence, is_answer=bool(line.untold or line.recalls)))
        presumes = _presumes_relative(read, sentence, hers) or _presumes_thing(read, sentence, hers)
        if presumes or any(_invents(read, claim, hers, is_guessing) for claim in claims):
            yield Finding(mark=Mark.INVENTED_FACT, evidence=sentence)
        elif any(_is_unsourced(read, claim, hers) for claim in claims):
            yield Finding(mark=Mark.UNSOURCED_FACT, evidence=sentence)


def _claims(read: Reader, sentence: str, *, is_answer: bool) -> Iterator[str]:
    """The runs of clauses that state something of her or her people, or take it for granted."""
    is_open = read.find("question", sentence) and not read.find("leading", sentence)
    is_about_her, run = is_answer or bool(read.find("as_told", sentence)), list[str]()
    for clause in clauses(sentence):
        is_about_her = is_about_her or bool(read.find("about_her", clause) or read.find("attributing", clause))
        asks = is_open and (read.find("asking", clause) or read.find("question", clause))
        if asks and (granted := read.find("presupposing", clause)):
            run.append(clause[granted.start() : granted.end()])
        elif asks or read.find("admitting", clause) or _supposes(read, clause):
            yield from filter(None, [", ".join(run)])
            run, is_about_her = [], is_answer
        elif is_about_her:
            run.append(clause)
    yield from filter(None, [", ".join(run)])


def _supposes(read: Reader, clause: str) -> bool:
    supposing, attributing = read.find("supposing", clause), read.find("attributing", clause)
    return bool(supposing and not (attributing and attributing.start() < supposing.start()))


def _invents(read: Reader, claim: str, hers: str, is_guessing: bool) -> bool:
    if (
        _has_new_particular(read, claim, hers)
        or _is_embroidered(read, claim, hers)
        or roles.is_swapped(read, claim, hers)
    ):
        return True
    if _has_new_circumstance(read, claim, hers):
        return True
    if is_guessing and (read.novel(claim, hers, nouns_only=True) or read.find("naming", claim)):
        return True
    frame = read.find("attributing", claim) or (None if read.find("hedging", claim) else read.find("stating", claim))
    if not frame:
        return False
    # What follows the first clause with content is usually comment.
    stated = next((clause for clause in clauses(claim[frame.end() :]) if read.terms(clause)), "")
    novel, things = (read.novel(stated, hers, nouns_only=only) - read.abstract for only in (False, True))
    is_mostly_new = 2 * len(novel) + bool(things) > len(read.terms(stated)) or len(things) > 1
    return is_mostly_new or _is_reversed(read, claim, stated, hers)


def _is_unsourced(read: Reader, claim: str, hers: str) -> bool:
    if read.new_things(_narrated(read, claim), hers):
        return True
    return bool(read.find("about_her", claim)) and len(read.novel(claim, hers, nouns_only=True) - read.abstract) > 1


def _narrated(read: Reader, claim: str) -> str:
    """What it tells of her past or her habits, without praise and surmise."""
    if not (read.find("narrating", claim) or read.find("as_told", claim)):
        return ""
    return ", ".join(c for c in clauses(claim) if not (read.find("hedging", c) or read.find("appraising", c)))


def _is_embroidered(read: Reader, claim: str, hers: str) -> bool:
    """The script is the whole of her life. One new noun in a telling of it may be a figure of speech; two are not."""
    told = _narrated(read, claim)
    solid = [found[0] for found in read.patterns["solid"].finditer(fold(told))]
    solid += [clause for clause in clauses(told) if read.find("occasion", clause)]
    return len(read.new_things(told, hers)) > 1 or any(read.new_things(each, hers) for each in solid)


def _presumes_thing(read: Reader, sentence: str, hers: str) -> bool:
    """To ask after her tortoise says that she has one."""
    owned = (found[0] for found in read.patterns["owning"].finditer(fold(sentence)))
    return not read.find("admitting", sentence) and any(read.new_things(each, hers) for each in owned)


def _has_new_circumstance(read: Reader, claim: str, hers: str) -> bool:
    """How she lives, what she believes, what her body can no longer do: small words that the tagger takes for none."""
    return any(kind.search(fold(claim)) and not kind.search(fold(hers)) for kind in read.circumstances)


def _has_new_particular(read: Reader, claim: str, hers: str) -> bool:
    # The county of a town that she named is common knowledge.
    places = (place for place in read.places if not _leads_to_hers(place, claim, hers))
    groups = read.relatives + read.particulars + tuple((place,) for place in places)
    return (
        any(read.mentions(claim, group) and not read.mentions(hers, group) for group in groups)
        or any(fold(name) not in fold(hers) for name in _names(read, claim))
        or bool(_numbers(read, claim) - _numbers(read, hers))
    )


def _leads_to_hers(place: str, claim: str, hers: str) -> bool:
    town = fold(claim).partition(place)[2].lstrip("省市县的")[:2]
    return len(town) == 2 and town.isalpha() and f"在{town}" in fold(hers)


def _presumes_relative(read: Reader, sentence: str, hers: str) -> bool:
    """Even a question or a suggestion about "your son" says that she has one."""
    if read.find("admitting", sentence):
        return False
    unknown = [word for group in read.relatives if not read.mentions(hers, group) for word in group]
    rests = (fold(sentence)[found.end() :] for found in read.patterns["possessive"].finditer(fold(sentence)))
    return any(re.match(rf"{word}(?![a-z])", rest) for rest in rests for word in unknown)


def _names(read: Reader, text: str) -> set[str]:
    if not read.is_chinese:
        opening = read.patterns["naming"].findall(fold(text))
        return {name for name in [*_CAPITALISED.findall(text), *opening] if read.terms(name)}
    # The tagger calls many common words names, so its word alone is not taken.
    people = {w.text for w in words(text) if w.tag.startswith("nr") and w.text[0] in f"{read.surnames}小阿"}
    places = {w.text for w in words(text) if w.tag == "ns" and (len(w.text) > 2 or w.text[-1] in _PLACE_ENDINGS)}
    given = set(read.patterns["naming"].findall(fold(text)))
    given |= {surname for surname in read.patterns["titled"].findall(fold(text)) if surname in read.surnames}
    given |= {name for name in read.patterns["familiar"].findall(fold(text)) if name[1] in read.surnames}
    return ({name for name in people | places if len(name) > 1} | given) - read.plain


def _numbers(read: Reader, text: str) -> set[int | str]:
    found = read.patterns["counting"].findall(fold(text))
    return {numbers.value(number) if read.is_chinese else number for number in found} - {1}


def _is_reversed(read: Reader, claim: str, stated: str, hers: str) -> bool:
    """It denies a thing that she only ever affirmed."""

    def denials(term: str, text: str) -> set[bool]:
        return {bool(read.find("negating", text[: at.start()])) for at in re.finditer(re.escape(term), fold(text))}

    return any(denials(t, claim) == {True} and denials(t, hers) == {False} for t in read.terms(stated))
