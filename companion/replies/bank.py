"""The question bank, for someone who does not know where to begin."""

from companion.replies.call import Call
from companion.replies.cleaner import sentences
from companion.replies.phrasebook import Opening, phrasebook
from providers.ports import Language

_WARMED_UP = 8
"""Replies before a question on hard times or on her life as a whole."""
_WEIGHTY = frozenset({"hardship", "legacy"})
_REACH = 4
"""Replies for which one of its questions stays the subject."""


def key_of(question: str, language: Language) -> str:
    return next((key for key, entry in phrasebook(language).bank.items() if question.endswith(entry.question)), "")


def under_way(call: Call, reach: int = _REACH) -> Opening | None:
    """The question that she is answering."""
    for reply in reversed(call.replies[-reach:]):
        if key := next(filter(None, (key_of(sentence, call.language) for sentence in sentences(reply))), ""):
            return call.phrases.bank[key]
    return None


def next_question(call: Call, area: str = "", light: bool = False) -> str:
    """One that she has never heard, in the part of her life least told. This call's subjects come last."""
    bank, brief = call.phrases.bank, call.moment.brief
    opened = [entry.area for entry in bank.values() if call.has_said(entry.question)]
    is_early = light or len(call.replies) < _WARMED_UP
    areas = [each for each in brief.areas if not (is_early and each in _WEIGHTY)]
    added = "" if area else next(filter(call.may_ask, brief.library_questions), "")
    # The library's questions take turns with the bank's.
    if added and (len(brief.asked) + len(opened)) % 2 and not any(map(call.has_said, brief.library_questions)):
        return added
    for each in [area] if area else sorted(areas, key=opened.count):
        for key, entry in bank.items():
            is_unheard = entry.area == each and key not in brief.asked and not call.has_said(entry.question)
            if is_unheard and not _is_told(call, key) and call.may_ask(entry.question):
                return entry.question
    return added


def chosen_area(call: Call) -> str:
    """The part of her life that she names as where to begin."""
    line = call.line
    for area, pattern in line.lexicon.tables["areas"].items():
        for clause in line.clauses[-2:]:
            if pattern.search(clause.text):
                rest = pattern.sub("", clause.text)
                is_choice = line.lexicon.finds("guide.proposing", rest) or call.just_said("choose")
                if is_choice and not line.lexicon["guide.choosing"].sub("", rest).strip():
                    return area
    return ""


def _is_told(call: Call, key: str) -> bool:
    """Whether she has answered it unasked, in this call or in what the brief holds."""
    brief, lexicon = call.moment.brief, call.line.lexicon
    pattern = lexicon.tables["told"].get(key.replace(".", "_"))
    known = [line.folded for line in (*call.earlier, call.line)] + [fact.text for fact in brief.facts]
    return pattern is not None and any(map(pattern.search, known))
