"""Hearing that she does not want to talk about something, and what that something is."""

import re
from dataclasses import dataclass
from typing import Literal

from companion.replies import reluctance
from companion.replies.hearing.identity import asks_identity
from companion.replies.lexicon import Clause, Line
from memory.ranking.terms import FRAGMENT, read
from providers.recent import recent

Wish = Literal["forget", "secret", "declining"]
_WISHES: tuple[Wish, ...] = ("forget", "secret", "declining")
_NOT_RELUCTANT = ("faint", "idiom", "more_to_tell", "unbothered")
_TELLING_ANYWAY = 4
"""Characters after "Don't ask!" which show that she means to tell it."""
_LONG_CLAUSE = 11
_SURE = 0.7
_LIKELY = 0.45
_POSSIBLE = 0.15


@dataclass(frozen=True)
class Refusal:
    wish: Wish
    clause: Clause
    match: re.Match[str] | None
    """None when only the classifier heard it."""
    faint: bool
    """It names nothing, so beside a goodbye it is only part of the goodbye."""


@recent(4096)
def find_refusal(line: Line) -> Refusal | None:
    lexicon = line.lexicon
    found = [
        Refusal(wish, clause, match, faint=lexicon.finds("refusal.faint", clause.text))
        for wish in _WISHES
        for index, clause in enumerate(line.clauses)
        if (match := _match(line, wish, clause)) and _is_hers_now(line, index, match.start())
    ]
    found += [Refusal("declining", clause, None, faint=False) for clause in _reluctant(line, _LIKELY)]
    return min(found, key=lambda refusal: refusal.faint, default=None)


def is_hesitant(line: Line) -> bool:
    """Short of a refusal, but too near one to be met with a question."""
    return bool(_reluctant(line, _POSSIBLE))


def _reluctant(line: Line, at_least: float) -> list[Clause]:
    lexicon = line.lexicon
    if line.has("refusal.willing") or line.has("refusal.called_away") or asks_identity(line):
        return []
    found = []
    for index, clause in enumerate(line.clauses):
        if any(lexicon.finds(f"refusal.{kind}", clause.text) for kind in _NOT_RELUCTANT):
            continue
        needed = at_least if _could_decline(line, clause) else at_least + _SURE - _LIKELY
        if reluctance.likelihood(clause.text, lexicon) >= needed:
            cue = lexicon["refusal.negating"].search(clause.text)
            if _is_hers_now(line, index, cue.start() if cue else 0):
                found.append(clause)
    return found


def _could_decline(line: Line, clause: Clause) -> bool:
    """Otherwise the classifier must be surer. A long clause shares words with the examples by chance."""
    lexicon = line.lexicon
    is_long = (len(clause.text) if lexicon.chinese else len(clause.text.split())) > _LONG_CLAUSE
    of_talk = any(lexicon.finds(f"cues.{cue}", clause.text) for cue in "TMLP")
    return lexicon.finds("refusal.closing", clause.text) and (of_talk or not is_long)


def subject_of(line: Line) -> str:
    refusal = find_refusal(line)
    if refusal is None:
        return ""
    clause, match = refusal.clause, refusal.match
    spans = [(clause.start, clause.start + match.start())] if match else []
    if match is None and (named := line.lexicon["refusal.naming"].search(clause.text)):
        start, end = named.span(named.lastindex or 0)
        spans.append((clause.start + start, clause.start + end))
    # What follows "don't tell" is a person, and what follows "let's talk about something else" is the new topic.
    if match and refusal.wish != "secret" and not line.lexicon.finds("cues.E", match[0]):
        spans.append((clause.start + match.end(), clause.start + len(clause.text)))
    if inner := line.lexicon["refusal.enclosing"].search(clause.text):
        spans.append((clause.start + inner.start("subject"), clause.start + inner.end("subject")))
    apart = [other for other in line.clauses if other != clause and _names_a_topic(line, other)]
    spans = [(other.start, other.start + len(other.text)) for other in apart] + spans
    return next((subject for start, end in spans if (subject := _trimmed(line, start, end))), "")


def _match(line: Line, wish: Wish, clause: Clause) -> re.Match[str] | None:
    lexicon = line.lexicon
    if wish == "forget" and not lexicon.finds("refusal.ordering", clause.text):
        return None
    if wish == "declining" and lexicon.finds("refusal.idiom", clause.text):
        return None
    match = lexicon[f"refusal.{wish}"].search(clause.text)
    return match or (lexicon["refusal.faint"].search(clause.text) if wish == "declining" else None)


def _is_hers_now(line: Line, index: int, position: int) -> bool:
    """Not someone else's reluctance, not a line from a story, and not an exclamation."""
    lexicon, clause = line.lexicon, line.clauses[index]
    before = clause.text[:position]
    previous = line.clauses[index - 1].text if index else ""
    if lexicon.finds("refusal.anothers", before) or any(
        lexicon.finds("refusal.reported", text) for text in (before, previous)
    ):
        return False
    if _is_overruled(line, index, before) or _hushes_another(line, index):
        return False
    goes_on = sum(len(later.text) for later in line.clauses[index + 1 :]) >= _TELLING_ANYWAY
    return not (goes_on and lexicon.finds("refusal.exclaiming", clause.text))


def _is_overruled(line: Line, index: int, before: str) -> bool:
    """Someone named further back would have it left alone, and she quotes them or says that she does not mind."""
    lexicon = line.lexicon
    if lexicon.finds("refusal.own_voice", before):
        return False
    subjects = (lexicon["refusal.subject"].match(clause.text) for clause in reversed(line.clauses[:index]))
    last = next(filter(None, subjects), None)
    if not (last and last["other"]):
        return False
    is_quoted = lexicon.finds("refusal.always_saying", before)
    return is_quoted or any(lexicon.finds("refusal.unbothered", later.text) for later in line.clauses[index + 1 :])


def _hushes_another(line: Line, index: int) -> bool:
    """A bare "be quiet" that she then says was meant for the radio, or for someone in the room."""
    lexicon, following = line.lexicon, line.clauses[index + 1 : index + 3]
    is_bare = lexicon.finds("refusal.hushing", line.clauses[index].text)
    return is_bare and any(lexicon.finds("refusal.not_you", clause.text) for clause in following)


def _names_a_topic(line: Line, clause: Clause) -> bool:
    lexicon = line.lexicon
    if any(_match(line, wish, clause) for wish in _WISHES) or lexicon.finds("refusal.proposing", clause.text):
        return False
    rest = line.folded[clause.start + len(clause.text) :]
    return lexicon.finds("refusal.matter", clause.text) or bool(
        lexicon["refusal.topic_marker"].match(clause.text + rest[:8])
    )


def _trimmed(line: Line, start: int, end: int) -> str:
    lexicon = line.lexicon
    if matter := lexicon["refusal.matter"].search(line.folded[start:end]):
        end = start + matter.start()
    text = line.folded[start:end]
    start, text = start + len(text) - len(text.lstrip()), text.strip()
    if opening := lexicon["refusal.before_subject"].match(text):
        start, text = start + opening.end(), text[opening.end() :]
    text = lexicon["refusal.after_subject"].sub("", text)
    is_subject = any(weight >= FRAGMENT for weight in read(text).terms.values())
    is_subject = is_subject and not lexicon.finds("refusal.not_subject", text)
    return line.original[start : start + len(text)].strip() if is_subject else ""
