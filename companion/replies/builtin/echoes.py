"""Saying a little of her own words back to her, with "I" turned to "you". When in doubt, nothing is said back."""

import re
from collections.abc import Sequence

from companion.replies.lexicon import Clause, Line
from memory.ranking.terms import keywords
from providers.ports import Language
from providers.text import fold, in_script, words

_CHINESE_CLAUSE = range(5, 16)
_ENGLISH_CLAUSE = range(3, 10)
_LAST_NOUN = re.compile(r"\b(the|my|our) [a-z]+(?=[,.]|$)")
_CHINESE_ANSWER = 7
_ENGLISH_ANSWER = 4
_NOUN_PHRASE = re.compile(r"\b(the|my|our) [a-z]+(?=[,.]|$| (was|is|were|had)\b)")


def turned(line: Line, language: Language, start: int = 0, end: int | None = None) -> str:
    """That stretch of the line as the companion would say it to her."""
    lexicon, folded, original = line.lexicon, line.folded[start:end], line.original[start:end]
    pieces, position = [], 0
    for match in lexicon.any_of(list(lexicon.turning)).finditer(folded):
        pieces += [original[position : match.start()], in_script(lexicon.turning[match[0]], language)]
        position = match.end()
    text = "".join((*pieces, original[position:]))
    if lexicon.chinese:
        return _in_her_script(text, language)
    # It will stand mid-sentence, where only a name keeps its capital.
    return text[:1].lower() + text[1:] if lexicon.finds("echo.common_opening", text.lower()) else text


def _in_her_script(text: str, language: Language) -> str:
    """Converts only text in the other script, since a round trip changes characters such as 台."""
    is_simplified = fold(text) == text.lower()
    return in_script(text, language) if is_simplified == (language == "zh-Hant") else text


def can_say_back(line: Line, language: Language) -> bool:
    return line.lexicon.chinese == (language != "en")


def liking(line: Line, language: Language) -> str:
    """Such as 喜欢出去散步, when she said so of herself."""
    for clause in line.clauses[:2]:
        match = line.lexicon["listening.liking"].search(clause.text)
        is_hers = clause is line.clauses[0] or clause.text.startswith(("我", "i "))
        if match and is_hers and not line.lexicon.finds("echo.garbled", match["liking"]):
            return turned(line, language, clause.start + match.start("liking"), clause.start + match.end("liking"))
    return ""


def short_clause(line: Line, language: Language) -> str:
    """The last clause that is short, fluent and means the same alone."""
    if line.has("echo.dangling"):
        return ""
    for clause in reversed(line.clauses[-3:]):
        start, end = _core(line, clause)
        text = line.folded[start:end]
        if not any(line.lexicon.finds(key, text) for key in ("echo.unfit", "echo.garbled")) and _is_whole(line, text):
            return turned(line, language, start, end)
    return ""


def short_answer(line: Line, language: Language) -> str:
    """Such as 韭菜鸡蛋的: a few words that answer a question and are no sentence."""
    if not line.clauses or line.has("text.negation"):
        return ""
    start, end = _core(line, line.clauses[0])
    text = line.folded[start:end]
    is_short = 1 < len(text) <= _CHINESE_ANSWER if line.lexicon.chinese else len(text.split()) <= _ENGLISH_ANSWER
    is_fit = not any(line.lexicon.finds(key, text) for key in ("echo.garbled", "mentions.no_answer"))
    return turned(line, language, start, end) if is_short and is_fit and keywords(text) else ""


def thing(line: Line, language: Language) -> str:
    """Something that she bought, grew, cooked or ate."""
    if not line.lexicon.chinese or line.has("text.negation"):
        return ""
    tagged = words(line.folded)
    for word in tagged:
        ends_clause = not re.match(r"\w", line.folded[word.end : word.end + 1])
        if (
            word.tag == "n"
            and len(word.text) > 1
            and ends_clause
            and line.lexicon.finds("echo.thing_before", line.folded[: word.start])
            and not line.lexicon.finds("echo.not_things", word.text)
        ):
            return turned(line, language, word.start, word.end)
    return ""


def last_noun(line: Line, language: Language) -> str:
    """A thing that ends a clause, where the segmenter can be trusted to have cut it whole."""
    if line.has("mentions.denied") or line.has("text.negation"):
        return ""
    if line.lexicon.chinese:
        nouns = (word for word in words(line.folded) if word.tag == "n" and word.end - word.start > 1)
        spans = [(word.start, word.end) for word in nouns if not line.folded[word.end : word.end + 1].isalnum()]
    else:
        spans = [match.span() for match in _LAST_NOUN.finditer(line.folded)]
    for start, end in reversed(spans):
        noun = line.folded[start:end]
        if keywords(noun) and not any(line.lexicon.finds(key, noun) for key in ("echo.not_things", "text.person")):
            return turned(line, language, start, end)
    return ""


def recurring_noun(line: Line, earlier: Sequence[Line], language: Language) -> str:
    """What she keeps coming back to. Hearing it twice also shows that it was heard and segmented rightly."""
    if line.lexicon.chinese:
        spans = [(w.start, w.end) for w in words(line.folded) if w.tag in ("n", "ns") and w.end - w.start > 1]
    else:
        spans = [match.span() for match in _NOUN_PHRASE.finditer(line.folded)]
    for start, end in spans:
        noun = line.folded[start:end]
        is_vague = line.lexicon.finds("echo.not_things", noun) or line.lexicon.finds("text.person", noun)
        if not is_vague and keywords(noun) and any(noun in other.folded for other in earlier):
            return turned(line, language, start, end)
    return ""


def _core(line: Line, clause: Clause) -> tuple[int, int]:
    lead_in = line.lexicon["echo.lead_in"].match(clause.text)
    tail = line.lexicon["echo.tail"].search(clause.text)
    return clause.start + (lead_in.end() if lead_in else 0), clause.start + (tail.start() if tail else len(clause.text))


def _is_whole(line: Line, text: str) -> bool:
    if not line.lexicon.chinese:
        return len(text.split()) in _ENGLISH_CLAUSE and bool(keywords(text))
    tags = [word.tag for word in words(text)]
    has_verb = any(tag.startswith("v") or tag in ("ul", "p") for tag in tags)
    describes = len(tags) > 2 and tags[0] in ("r", "n") and tags[-1] == "a"
    return len(text) in _CHINESE_CLAUSE and (has_verb or describes or "我" in text) and bool(keywords(text))
