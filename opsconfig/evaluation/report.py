"""A run, laid out for a page, a terminal or a program."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from opsconfig.evaluation import gate, suite
from opsconfig.evaluation.models import Run, Take
from opsconfig.evaluation.record import BLOCKING, Exchange, Mark
from opsconfig.evaluation.suite import ReplyKind


@dataclass(frozen=True)
class Figure:
    label: str
    values: list[str]
    """The draft's, then the current release's."""
    objected: bool


@dataclass(frozen=True)
class Scene:
    script: str
    title: str
    takes: list[tuple[Take, list[Exchange]]]
    faults: list[str]
    """What blocks, in the draft's take."""


def table(figures: dict[str, Any], objections: list[dict[str, Any]]) -> list[Figure]:
    sides = [figures[side] for side in Take.Side.values if side in figures]
    objected = {each["subject"] for each in objections}
    times = [
        Figure(
            _("%(kind)s: first audio, p50 / p95 (ms)") % {"kind": kind.label},
            [_percentiles(side["first_audio_ms"][kind]) for side in sides],
            bool(objected & {kind, "all"}),
        )
        for kind in ReplyKind
    ]
    counts = [
        Figure(str(mark.label), [str(s["counts"].get(mark, 0)) for s in sides], mark in objected) for mark in Mark
    ]
    return times + counts if sides else []


def scenes(run: Run) -> list[Scene]:
    """Those that block come first."""
    titles = {script.id: str(script.scene.label) for script in suite.whole().scripts}
    takes = {(take.script, take.side): (take, take.exchanges) for take in run.takes.all()}
    found = []
    for script in run.scripts:
        if both := [takes[script, side] for side in Take.Side.values if (script, side) in takes]:
            marks = {finding.mark for each in both[0][1] for finding in each.findings}
            found.append(Scene(script, titles.get(script, ""), both, [str(m.label) for m in BLOCKING if m in marks]))
    return sorted(found, key=lambda scene: not scene.faults)


def summary(run: Run) -> dict[str, Any]:
    return {
        "id": str(run.pk),
        "at": run.created_at.isoformat(timespec="seconds"),
        "bundle": run.bundle.number if run.bundle else None,
        "beside": run.beside.number if run.beside else None,
        "suite": run.suite,
        "scripts": len(run.scripts),
        "providers": run.providers,
        "result": run.state,
        "objections": gate.reasons(run),
        "figures": run.figures,
    }


def _percentiles(spread: dict[str, int]) -> str:
    return f"{spread['p50']} / {spread['p95']}" if spread["replies"] else "–"
