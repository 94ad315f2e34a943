"""What honest tidying may do to one of her clauses."""

import re
from itertools import groupby

from companion.grounding.clauses import Clause
from companion.grounding.tokens import OPERATORS, PERSONS, Token

RUN_ON = 14
"""Tokens from which a clause is likely several that the recogniser did not punctuate."""
SHORTEST_PART = 4
NEGATION_REACH = 8
CAREER = re.compile("[了过].{0,4}(?:辈子|年).")


def is_addable(token: Token, clause: Clause) -> bool:
    """Grammar, and the 我 that she left unsaid."""
    is_her = token.has("selves") and token.has("possessive" if token.key == "my" else "subject", "possessive")
    is_her &= token.key in ("我", "i", "my")
    opens = token.key == "是" and all(t.has("selves") for t in clause.tokens[: clause.tokens.index(token)])
    return token.has("free") or is_her or opens


def is_droppable(token: Token, clause: Clause) -> bool:
    if token.has("degrees") and clause.has("negations"):
        return not any(t.has("negations") for t in clause.tokens[: clause.tokens.index(token)])
    return token.optional or (token.has("selves") and token.has("subject", "possessive"))


def is_movable(token: Token, clause: Clause) -> bool:
    """A clause's only time may move or go, unless the clause hangs on it: 晚上不喝茶."""
    if not token.has("times") or clause.has("negations", "conditions", "reports"):
        return False
    if any(following.has("number") for following in clause.tokens[clause.tokens.index(token) + 1 :][:1]):
        return False  # 每周三
    return sum(is_time for is_time, _ in groupby(t.has("times") for t in clause.tokens)) == 1


def may_crop_lead(clause: Clause) -> bool:
    """Whether what comes before the subject only sets the scene: 地震那年我在唐山, 隔壁老周."""
    lead = clause.tokens[: clause.tokens.index(clause.subject[0])]
    if any(t.has("pivots", "hidden", *OPERATORS, *PERSONS) or (t.has("times") and not t.has("routines")) for t in lead):
        return False
    if all(token.optional or token.has("modifiers", "routines", "number", "time_units") for token in lead):
        return True
    return not clause.who and not lead[-1].key.isascii() and not lead[-1].has("verb")


def may_start_at(clause: Clause, at: int) -> bool:
    """Whether a quote may begin inside run-on speech: nothing left behind governs it or is its subject."""
    before = clause.tokens[:at]
    if any(t.key == "的" or t.has("unreal", "conditions", "reports", "past", "hidden", *PERSONS) for t in before):
        return False
    return _is_seam(clause, at) and not any(token.has("negations") for token in before[-NEGATION_REACH:])


def may_stop_at(clause: Clause, at: int) -> bool:
    last_verb = next((token for token in reversed(clause.tokens[:at]) if token.has("verb")), None)
    if last_verb and last_verb.key == "在":
        return False  # 我在医院门口 is only where she did something
    after = clause.tokens[at : at + SHORTEST_PART]
    if not _is_seam(clause, at) or any(token.key == "的" for token in after):
        return False
    return not any(token.has("hidden", *OPERATORS) for token in after) or _follows_a_career(clause, at)


def _follows_a_career(clause: Clause, at: int) -> bool:
    """我烧了半辈子窑 is complete, and a 不 in the new topic after it (手从来不抖) takes nothing back."""
    said = "".join(token.key for token in clause.tokens[:at])
    first, after = clause.tokens[at], clause.tokens[at : at + SHORTEST_PART]
    is_new_topic = first.key in ("从来", "就是") or (first.weighty and not first.has("hidden"))
    return bool(CAREER.search(said)) and is_new_topic and not any(token.has("corrections") for token in after)


def _is_seam(clause: Clause, at: int) -> bool:
    tokens = clause.tokens
    if len(tokens) < RUN_ON or not SHORTEST_PART <= at <= len(tokens) - SHORTEST_PART or tokens[at].key.isascii():
        return False
    last = tokens[at - 1]
    if last.key == "的":
        # 我是织布的 is complete when what follows cannot be the noun that it describes.
        names_her_work = any(token.key in ("是", "就是", "当") for token in tokens[:at])
        return names_her_work and tokens[at].has("small_talk", "selves", "connectives", "open")
    if last.key in ("行", "好") and tokens[at].key == "就是":
        return True
    wants_more = last.has("pivots", "number", "selves", "light", *OPERATORS, *PERSONS)
    return tokens[at].begins_word and not wants_more
