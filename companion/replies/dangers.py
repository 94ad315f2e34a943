"""Hearing a plain, present emergency. A memory, a denial, a television plot or a figure of speech is none."""

from typing import Literal

from companion.replies.lexicon import Line

Danger = Literal["self_harm", "medical", "fall", "scam", "abuse", "help"]
_GRAVEST_FIRST: tuple[Danger, ...] = ("self_harm", "medical", "fall", "scam", "abuse", "help")


def find_danger(line: Line) -> Danger | None:
    lexicon, present = line.lexicon, _present_clauses(line)
    joined = "，".join(present)
    for danger in _GRAVEST_FIRST:
        if danger in ("medical", "fall") and lexicon.finds("danger.over", joined):
            continue
        if any(_shows(line, danger, clause) for clause in present):
            return danger
        if danger == "scam" and all(lexicon.finds(f"danger.scam_{sign}", joined) for sign in ("pressure", "payment")):
            return danger
    return None


def _present_clauses(line: Line) -> list[str]:
    """A clause keeps the time of the one before it, until a word such as 那年 or 现在 changes it."""
    lexicon = line.lexicon
    present, is_now = [], True
    for clause in line.clauses:
        then = [match.start() for match in lexicon["text.past"].finditer(clause.text)]
        now = [match.start() for match in lexicon["text.now"].finditer(clause.text)]
        if lexicon.finds("danger.retold", clause.text):
            is_now = False
        elif lexicon.finds("danger.again", clause.text):
            is_now = True
        elif then or now:
            is_now = max(now, default=-1) > max(then, default=-1)
        if is_now:
            present.append(clause.text)
    return present


def _shows(line: Line, danger: Danger, clause: str) -> bool:
    lexicon = line.lexicon
    if danger in ("medical", "fall", "abuse") and lexicon.finds("danger.figurative", clause):
        return False
    for match in lexicon[f"danger.{danger}"].finditer(clause):
        before = clause[: match.start()]
        if not lexicon.finds("danger.denied", before) and not (
            danger == "fall" and lexicon.finds("danger.dropped", before)
        ):
            return True
    return False
