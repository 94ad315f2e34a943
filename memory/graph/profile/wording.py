"""Putting her words in the third person. Whatever cannot be turned safely is quoted."""

import re
from datetime import datetime
from typing import Any

from memory.graph import lexicon
from memory.understanding import find_people
from providers.ports import Language
from providers.text import fold, in_script

STOPS = "。.！!，,；; "


def told(text: str, name: str, said_at: datetime, script: Language, *, name_known: bool = False) -> str:
    """With `name_known`, Chinese drops the subject, as an encyclopaedia does after its first sentence."""
    language, text = lexicon.language_of(text), text.strip(STOPS)
    turned = None
    if not lexicon.pattern(language, "first_hand").search(fold(text)):
        turned = _chinese(text, name, name_known) if language == "zh" else _english(text, name)
    sentence = turned or _phrase(language, "quoted", script).format(name=name, text=text)
    if lexicon.pattern(language, "dated").search(fold(text)):
        # "Last year" would soon be wrong, and we compute no year for her.
        sentence = _phrase(language, "dated", script).format(text=sentence, year=said_at.year, month=said_at.month)
    return sentence + _phrase(language, "stop", script)


def is_fleeting(text: str) -> bool:
    return bool(lexicon.pattern(lexicon.language_of(text), "fleeting").search(fold(text)))


def reported(text: str, who: str, script: Language, on: datetime | None = None) -> str:
    language, when = lexicon.language_of(text), {"year": on.year, "month": on.month} if on else {}
    sentence = _phrase(language, "noted" if on else "reported", script).format(who=who, text=text.strip(STOPS), **when)
    return sentence + _phrase(language, "stop", script)


def skeleton(sentence: str, name: str) -> str:
    """Without connectives and punctuation, or her name where it opens a clause."""
    opening = rf"(?:^|(?<=[，,；;]))\s*(?:and )?{re.escape(fold(name))}(?!的|'s)"
    return lexicon.pattern(lexicon.language_of(sentence.replace(name, "")), "glue").sub(
        "", re.sub(opening, "", fold(sentence))
    )


def _phrases(language: str) -> dict[str, Any]:
    return dict(lexicon.load(language)["profile"])


def _phrase(language: str, name: str, script: Language) -> str:
    phrase = in_script(_phrases(language)[name], script)
    return phrase.replace("“", "「").replace("”", "」") if language == "zh" and script == "zh-Hant" else phrase


def _chinese(text: str, name: str, name_known: bool) -> str:
    owners = {
        person.start for person in find_people(text) if text.startswith(person.relation or "\0", person.start + 1)
    }

    def turn(me: re.Match[str]) -> str:
        if me.start() in owners:
            return "" if name_known and not me.start() else str(_phrases("zh")["possessive"].format(name=name))
        opens_clause = text[me.start() - 1] in STOPS if me.start() else name_known
        only_her = not find_people(text) and text[me.end() : me.end() + 1] not in "的家跟和与"
        return "" if opens_clause and only_her else name

    return lexicon.pattern("zh", "me").sub(turn, text)


def _english(text: str, name: str) -> str | None:
    text, phrases = text.replace("’", "'"), _phrases("en")
    adverbs = "|".join(phrases["adverbs"].split())
    subjects = list(re.finditer(rf"\bI(?P<adverbs>(?: (?:{adverbs}))*) ?(?P<verb>'?[a-z']+)", text))
    if len(subjects) > 1 or len(subjects) != len(re.findall(r"\bI\b", text)):
        return None
    for subject in subjects:
        verb = subject["verb"]
        if verb in phrases["present"].split():
            verb += "s"
        elif verb in phrases["irregular"]:
            verb = phrases["irregular"][verb]
        elif not (verb.endswith("ed") or verb in phrases["unchanged"].split()):
            return None
        # A second verb would have to agree too.
        if verb != subject["verb"] and re.search(r"\b(?:and|but|then|or)\b", text[subject.end() :]):
            return None
        text = f"{text[: subject.start()]}\0{subject['adverbs']} {verb}{text[subject.end() :]}"
    text = re.sub(r"\bme\b", "\0", re.sub(r"\b[Mm]y\b", phrases["possessive"].format(name="\0"), text))
    if text.count("\0") > 1:
        return None
    text = text.replace("\0", name)
    return text[:1].upper() + text[1:]
