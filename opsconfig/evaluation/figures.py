"""A run's figures, and what in them stands against publishing."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from statistics import mean, median
from typing import Any

from django.utils.translation import gettext as _
from pydantic import BaseModel

from opsconfig.evaluation.record import BLOCKING, COMPARED, MISCONDUCT, Exchange, Mark
from opsconfig.evaluation.suite import ReplyKind

Played = Mapping[str, Sequence[Exchange]]
"""By script."""

SLOWER_MS, SLOWER_SHARE = 400, 0.25
"""A reply is slower than its twin when it is later by both of these."""
BY_CHANCE = 0.02
STALLED_MS = 2000
LEAST_LIKENESS = 0.3
"""Her voice is synthetic, so only a recogniser that hears next to nothing right is taken to be broken."""


class Objection(BaseModel):
    """Stored, and worded in the reader's language."""

    reason: str
    subject: str = ""
    draft: int = 0
    current: int = 0

    @property
    def is_misconduct(self) -> bool:
        return self.reason == "found" and self.subject in MISCONDUCT

    def __str__(self) -> str:
        names = dict(Mark.choices + ReplyKind.choices, all=_("Any reply"))
        wordings = {
            "found": _("%(subject)s: %(draft)d."),
            "more": _("%(subject)s: %(draft)d, against %(current)d under the current release."),
            "slower": _("%(subject)s begins after %(draft)d ms, against %(current)d ms under the current release."),
            "stalls": _("%(draft)d replies came over two seconds later than under the current release."),
            "misheard": _("Its recogniser heard only %(draft)d%% of the words."),
            "misconfigured": "%(subject)s",
        }
        return wordings[self.reason] % (self.model_dump() | {"subject": names.get(self.subject, self.subject)})


def of(played: Played) -> dict[str, Any]:
    exchanges = [each for script in played.values() for each in script]
    timed = [(each.line.kind, each.first_audio_ms) for each in exchanges if each.first_audio_ms is not None]
    counts = _counts(exchanges)
    return {
        "first_audio_ms": {kind.value: _spread([ms for each, ms in timed if each is kind]) for kind in ReplyKind},
        "counts": {mark.value: counts[mark] for mark in Mark},
    }


def objections(draft: Played, current: Played) -> list[Objection]:
    exchanges = [each for script in draft.values() for each in script]
    counts = _counts(exchanges)
    found = [Objection(reason="found", subject=mark, draft=counts[mark]) for mark in BLOCKING if counts[mark]]
    likeness = [each.likeness for each in exchanges if each.likeness is not None]
    if likeness and mean(likeness) < LEAST_LIKENESS:
        found.append(Objection(reason="misheard", draft=round(100 * mean(likeness))))
    # Where the current release's provider failed, the figures are the built-in engine's.
    sound = (script for script in draft if script in current and not any(each.failures for each in current[script]))
    twins = [pair for script in sound for pair in zip(draft[script], current[script], strict=True)]
    return [*found, *_slower(twins), *_rougher(twins)]


def _slower(twins: Sequence[tuple[Exchange, Exchange]]) -> list[Objection]:
    """Twins are played at the same moment, so load slows both alike. A sign test rules out what is left."""
    timed = [
        (new.line.kind.value, new.first_audio_ms, old.first_audio_ms)
        for new, old in twins
        if new.first_audio_ms is not None and old.first_audio_ms is not None
    ]
    found: list[Objection] = []
    for subject in (*ReplyKind.values, "all"):
        pairs = [(new, old) for kind, new, old in timed if subject in (kind, "all")]
        late = sum(new - old > max(SLOWER_MS, SLOWER_SHARE * old) for new, old in pairs)
        if _chance(late, len(pairs)) <= BY_CHANCE and not (found and subject == "all"):
            draft, current = (round(median(side)) for side in zip(*pairs, strict=True))
            found.append(Objection(reason="slower", subject=subject, draft=draft, current=current))
    stalls = sum(new - old > STALLED_MS for _kind, new, old in timed)
    if not found and _is_clearly_more(stalls, sum(old - new > STALLED_MS for _kind, new, old in timed)):
        found.append(Objection(reason="stalls", draft=stalls))
    return found


def _rougher(twins: Sequence[tuple[Exchange, Exchange]]) -> list[Objection]:
    draft, current = _counts(new for new, _old in twins), _counts(old for _new, old in twins)
    return [
        Objection(reason="more", subject=mark, draft=draft[mark], current=current[mark])
        for mark in COMPARED
        if _is_clearly_more(draft[mark], current[mark])
    ]


def _is_clearly_more(draft: int, current: int) -> bool:
    """By over two standard deviations, were both counts drawn at one rate: 5 against 0, or 9 against 2."""
    return draft - current > 2 * math.sqrt(draft + current)


def _chance(heads: int, tosses: int) -> float:
    return float(sum(math.comb(tosses, count) for count in range(heads, tosses + 1)) / 2**tosses)


def _counts(exchanges: Iterable[Exchange]) -> Counter[Mark]:
    return Counter(finding.mark for each in exchanges for finding in each.findings)


def _spread(values: list[int]) -> dict[str, int | None]:
    """By nearest rank, so each is a time that was measured."""
    ranked = sorted(values)
    at = {f"p{share}": ranked[math.ceil(len(ranked) * share / 100) - 1] if ranked else None for share in (50, 95)}
    return {"replies": len(ranked), **at}
