"""Whom or what a sentence is about, as a thread to follow to other sentences."""

import re
from itertools import takewhile

from memory.ranking.lexicon import lexicon_for
from providers.text import HAN, fold, words

_CAPITALISED = re.compile(r"\b[A-Z][a-z]+(?: [A-Z][a-z]+)*\b", re.ASCII)
_TITLED = re.compile(r"[《「“\"]([^》」”\"\n]{2,20})[》」”\"]")
_NOUNS = ("n", "vn", "an", "j", "l", "i", "b", "eng")
_LONGEST = 14


def roles(text: str) -> list[str]:
    """What people are to her: a cousin, a neighbour."""
    folded = fold(text)
    return list(dict.fromkeys(found[0] for found in lexicon_for(folded).role.finditer(folded)))


def names(text: str) -> list[str]:
    folded = fold(text)
    lexicon = lexicon_for(folded)
    if HAN.search(folded):
        given = [found["name"] for found in lexicon.naming.finditer(folded)]
        tagged = [word.text for word in words(folded) if word.tag.startswith("nr") and len(word.text) > 1]
        found = given or [name for name in tagged if not lexicon.role.search(name)]
        found += [name.lower() for name in _CAPITALISED.findall(text)]
    else:
        runs = (run for run in _CAPITALISED.finditer(text) if _is_name(text, run))
        found = [" ".join(word for word in run[0].lower().split() if word not in lexicon.stop) for run in runs]
    return list(dict.fromkeys(filter(None, found)))


def introduction(text: str) -> list[str]:
    """The role and the name of one person, if the text gives both: 我表弟叫张伟, "my cousin, Alan"."""
    lexicon = lexicon_for(text)
    if len(role := roles(text)) != 1:
        return []
    rest = fold(text).partition(role[0])[2]
    return next(([role[0], name] for name in names(text) if _adjoins(rest, name, lexicon.apposition)), [])


def things(text: str) -> list[str]:
    """A title, and what the sentence opens with, if that is a thing."""
    folded = fold(text)
    found = _TITLED.findall(folded)
    if HAN.search(folded):
        opening = list(takewhile(lambda word: word.tag[0] not in "upxrcd" and word.text not in "是有", words(folded)))
        if any(word.tag.startswith(_NOUNS) for word in opening):
            found.append("".join(word.text for word in opening))
    return [thing for thing in found if 1 < len(thing) <= _LONGEST or " " in thing]


def _adjoins(rest: str, name: str, apposition: re.Pattern[str]) -> bool:
    between, found, _after = rest.partition(name)
    return bool(found) and (not between.strip(" ,，") or apposition.fullmatch(between.strip(" ,，")) is not None)


def _is_name(text: str, run: re.Match[str]) -> bool:
    """Any word is capitalised at the head of a sentence. There, a name is known by the verb that follows."""
    opens = not (before := text[: run.start()].rstrip()) or before[-1] in ".!?"
    return not opens or bool(re.match(r"'s\b| (is|was|has|had|just|\w+(s|ed))\b", text[run.end() :]))
