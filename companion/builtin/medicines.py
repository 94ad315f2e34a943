"""The name of a medicine that she gives only after hunting for it: 一天两次，我找找瓶子，奥美拉唑."""

from collections.abc import Sequence
from itertools import takewhile

from companion.builtin.classifiers import classifiers
from companion.builtin.clauses import Clause
from providers.text import words

LONGEST_HUNT = 4
"""Clauses between how she takes it and its name."""


def hunts(clauses: Sequence[Clause]) -> dict[Clause, list[Clause]]:
    """Each such name, with the clauses in which she looked for it."""
    found = {}
    for at, name in enumerate(clauses):
        if name.bar or not name.has("bare_name"):
            continue
        before = [clause for clause in clauses[max(at - 2 * LONGEST_HUNT, 0) : at] if clause.line == name.line]
        hunt = list(takewhile(lambda clause: clause.has("hunting"), reversed(before)))
        told = before[: len(before) - len(hunt)][-3:]
        if 0 < len(hunt) <= LONGEST_HUNT and _is_a_dose(told) and _may_be_a_drug(name, hunt):
            found[name] = hunt
    return found


def _is_a_dose(told: Sequence[Clause]) -> bool:
    for clause in reversed(told):
        if clause.bar or clause.scores["medication"] > 0.5:
            return not clause.bar
        if not clause.has("dosing"):
            break
    return False


def _may_be_a_drug(name: Clause, hunt: Sequence[Clause]) -> bool:
    """A drug's name is no everyday word, as what else she finds (眼镜, "slippers") is."""
    if name.has("medicine") or name.has("medicine_topic"):
        return True
    # After a bare "hang on" she may be calling to someone.
    if name.subject.kind != "unsaid" or all(clause.has("just_waiting") for clause in hunt):
        return False
    found = name.lexicon["bare_name"].match(name.folded)
    word = found["name"] if found else ""
    if name.lexicon.language == "en":
        is_coined = name.text[-len(word)].isupper() or name.scores["medication"] > 0.5 or name.has("drug_ending")
        return is_coined and word not in classifiers().ordinary_words and not name.lexicon.has("not_name", word)
    parts = words(word)
    everyday = any(len(part.text) > 1 and not part.tag.startswith(("nr", "nz", "ns", "x")) for part in parts)
    return (name.has("drug_ending") or not everyday) and not name.lexicon.has("no_drug", word)
