"""Hearing a goodbye. A mistake hangs up on her, so doubt counts as no."""

from companion.replies.lexicon import Clause, Line

_LAST_CLAUSES = 6
_CLAUSES_AFTER_CLOSING = 2


def is_farewell(line: Line) -> bool:
    return any(_takes_leave(line, index) for index in range(len(line.clauses))[-_LAST_CLAUSES:])


def _takes_leave(line: Line, index: int) -> bool:
    lexicon, clause = line.lexicon, line.clauses[index]
    closing = lexicon.finds("farewell.closing", clause.text)
    if not (closing or lexicon.finds("farewell.parting", clause.text)) or not _is_only_leave_taking(line, clause):
        return False
    before, after = line.folded[: clause.start], line.folded[clause.start + len(clause.text) :]
    earlier = [other for other in line.clauses[:index] if not _is_only_leave_taking(line, other)]
    later = [other for other in line.clauses[index + 1 :] if not _is_only_leave_taking(line, other)]
    if lexicon.finds("farewell.staying", after) or (earlier and lexicon.finds("farewell.quoted", earlier[-1].text)):
        return False
    if closing:
        return len(later) <= _CLAUSES_AFTER_CLOSING
    # A courtesy or a full stop between a story and the goodbye shows that she has stepped out of the story.
    sentence = before[max(before.rfind(stop) for stop in "。.!！") + 1 :]
    in_story = bool(earlier) and earlier[-1] == line.clauses[index - 1] and _is_storytelling(line, sentence)
    return not in_story and all(lexicon.finds("farewell.errand", other.text) for other in later)


def _is_storytelling(line: Line, text: str) -> bool:
    return any(
        line.lexicon.finds(key, text) for key in ("text.past", "text.habit", "text.retold", "farewell.other_sense")
    )


def _is_only_leave_taking(line: Line, clause: Clause) -> bool:
    rest = clause.text
    for key in ("farewell.closing", "farewell.parting", "farewell.courtesy"):
        rest = line.lexicon[key].sub("", rest)
    return not rest.strip()
