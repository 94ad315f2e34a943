"""What differs between two bundles or two personas, for a person to read."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any, cast

from django.db.models import Field
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from opsconfig.models import AgentBundle
from opsconfig.models.bundles import PERSONA_FIELDS
from opsconfig.publishing import bundles

CONTEXT_LINES = 1
_MOST_COMPARED = 600
"""Lines, or words in a line. Matching is quadratic, so more than this is shown as replaced whole."""
_WORD = re.compile(r"[A-Za-z0-9']+|.")

Piece = tuple[str, str]
"""`same`, `del` or `ins`, and its text."""


@dataclass(frozen=True)
class Diff:
    settings: list[tuple[str, str, str]]
    """Label, before, after."""
    personas: list[tuple[str, list[list[Piece]]]]

    def __bool__(self) -> bool:
        return bool(self.settings or self.personas)


def between(old: AgentBundle | None, new: AgentBundle | None) -> Diff:
    before, after = bundles.settings_of(old), bundles.settings_of(new)
    said, says = bundles.rules_of(old), bundles.rules_of(new)
    return Diff(
        [
            (label(name), shown(name, before[name]), shown(name, now))
            for name, now in after.items()
            if now != before[name]
        ],
        [(label(name), lines(said[key], says[key])) for key, name in PERSONA_FIELDS.items() if said[key] != says[key]],
    )


def label(name: str) -> str:
    return capfirst(str(_field(name).verbose_name))


def shown(name: str, value: object) -> str:
    if isinstance(value, bool):
        return _("Switched on") if value else _("Switched off")
    return str(dict(_field(name).flatchoices).get(value, value)) or "—"


def lines(old: str, new: str) -> list[list[Piece]]:
    """Changed lines and their neighbours, with changed words marked. An empty list stands for lines left out."""
    before, after = old.split("\n"), new.split("\n")
    if max(len(before), len(after)) > _MOST_COMPARED:
        return [[("del", old)], [("ins", new)]]
    found: list[list[Piece]] = []
    for hunk in SequenceMatcher(None, before, after).get_grouped_opcodes(CONTEXT_LINES):
        found += [[]] if found else []
        for tag, i, j, k, end in hunk:
            if tag == "equal":
                found += [[("same", line)] for line in before[i:j]]
            elif j - i == end - k:
                found += map(_words, before[i:j], after[k:end])
            else:
                found += [[("del", line)] for line in before[i:j]] + [[("ins", line)] for line in after[k:end]]
    return found


def _words(old: str, new: str) -> list[Piece]:
    before, after = _WORD.findall(old), _WORD.findall(new)
    matcher = SequenceMatcher(None, before, after, autojunk=False)
    if max(len(before), len(after)) > _MOST_COMPARED or matcher.ratio() < 0.5:
        return [("del", old), ("ins", new)]
    pieces: list[Piece] = []
    for tag, i, j, k, end in matcher.get_opcodes():
        gone, come = "".join(before[i:j]), "".join(after[k:end])
        pieces += [("same", gone)] if tag == "equal" else [("del", gone), ("ins", come)]
    return [piece for piece in pieces if piece[1]]


def _field(name: str) -> "Field[Any, Any]":
    return cast("Field[Any, Any]", AgentBundle._meta.get_field(name))
