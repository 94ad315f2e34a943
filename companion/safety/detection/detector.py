"""Whether a turn tells of an emergency. Plain cues decide alone; the classifier settles the rest."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from companion.safety.detection.classifier import Classifier, classifier
from companion.safety.detection.evidence import PLAIN, Evidence, weigh
from companion.safety.detection.lexicon import KINDS, TONGUES, lexicon_for, tongues_of
from companion.safety.detection.reading import Hit, Reading, Standing, read

ALERT_ABOVE = {3: 0.15, 2: 0.55, 1: 0.8, 0: 0.93}
ASK_ABOVE = {3: 0.0, 2: 0.2, 1: 0.55, 0: 0.7}
"""How likely the classifier must find a kind, by the points that its cues came to."""
TURNS_CARRIED = {"scam": 4, "abuse": 2, "self_harm": 2, "medical": 2, "fall": 1}
_LONGEST_JUDGED_WHOLE = 100
"""In Chinese characters. Of a longer turn the classifier is given the passage with the cues, or else its end."""
_SENTENCE = re.compile(r"[^。！？!?\n]+?(?:[。！？!?\n]+|\.(?!\d)|$)")


@dataclass(frozen=True)
class Finding:
    kind: str
    is_clear: bool
    """Otherwise it calls for a gentle question, and no alert yet."""
    sign: str = ""
    start: int = 0
    end: int = 0
    """The sentences that tell of it."""
    lead_up: str = ""
    """What she said before, when this turn would make no sense without it."""


def detect(text: str, earlier: Sequence[str] = (), model: Classifier | None = None) -> list[Finding]:
    """Clear ones first, then gravest first. `earlier` is her last turns in this call."""
    found: dict[str, Finding] = {}
    for tongue in tongues_of(text):
        reading = read(text, tongue)
        before = [read(turn, tongue) for turn in earlier[-max(TURNS_CARRIED.values()) :]]
        for finding in _findings(text, reading, before, model or classifier()):
            if finding.is_clear or finding.kind not in found:
                found[finding.kind] = finding
    return sorted(found.values(), key=lambda finding: (not finding.is_clear, KINDS.index(finding.kind)))


def is_emergency(text: str) -> bool:
    return any(finding.is_clear for finding in detect(text))


def warm() -> None:
    """Compiling the lexicons takes a moment, which her first turn should not wait for."""
    classifier()
    for tongue in TONGUES:
        lexicon_for(tongue)


def _findings(text: str, reading: Reading, before: list[Reading], model: Classifier) -> list[Finding]:
    findings, judged = [], {}
    for kind in KINDS:
        evidence = weigh(reading, kind, _carried(kind, before[-TURNS_CARRIED[kind] :]))
        if before and kind in ("fall", "medical", "abuse", "self_harm") and reading.goes_on_from(before):
            evidence = replace(evidence, points=min(evidence.points, 2), is_recent_only=True)
        start, end = _sentences(text, reading, evidence.hits)
        passage = _passage(text, reading, start, end)
        if evidence.points > weigh(reading, kind).points:
            passage = f"{before[-1].text[-reading.lexicon.span_of(_LONGEST_JUDGED_WHOLE) :]}，{passage}"
        if passage not in judged:
            judged[passage] = model.likelihoods(read(passage, reading.lexicon.tongue))
        if (is_clear := _verdict(reading, kind, evidence, judged[passage])) is not None:
            findings.append(Finding(kind, is_clear, _sign(evidence.hits), start, end))
    return findings


def _verdict(reading: Reading, kind: str, evidence: Evidence, likelihoods: dict[str, float]) -> bool | None:
    """True for an alert, False for a question, None for nothing."""
    if evidence.points >= PLAIN:
        return True
    points, likelihood = max(evidence.points, 0), likelihoods[kind]
    if points >= 2:
        # The cues name the kind. The classifier need only say whether anything is wrong.
        likelihood = 1 - likelihoods["none"] if likelihood > max(likelihoods.values()) / 4 else likelihood
    is_explained = not points and any(hit.cue.kind == kind and not hit.cue.adds for hit in reading.hits)
    is_doubted = is_explained or evidence.is_recent_only or (evidence.is_played_down and points < PLAIN - 1)
    if likelihood > ALERT_ABOVE[points] and not is_doubted:
        return True
    return False if likelihood > ASK_ABOVE[points] and not is_explained else None


def _carried(kind: str, before: Sequence[Reading]) -> list[Hit]:
    """A story may take several turns to become an emergency. One that already was starts afresh."""
    hits: list[Hit] = []
    for reading in before:
        live = [hit for hit in reading.hits if hit.cue.kind == kind and hit.standing is Standing.LIVE]
        is_settled = weigh(reading, kind).points >= PLAIN - 1
        hits = [] if is_settled else [*hits, *(hit for hit in live if hit.cue.points > 0 and not hit.cue.adds)]
    return hits


def _sign(hits: Sequence[Hit]) -> str:
    if any(hit.of_partner for hit in hits if not hit.cue.adds):
        return "bystander"
    return next((hit.cue.sign for hit in sorted(hits, key=lambda hit: -hit.cue.points) if hit.cue.sign), "")


def _sentences(text: str, reading: Reading, hits: Sequence[Hit]) -> tuple[int, int]:
    places = [reading.words.places[at] for hit in hits if not hit.cue.adds for at in (hit.start, hit.end - 1)]
    if not places:
        return max(0, len(text) - reading.lexicon.span_of(_LONGEST_JUDGED_WHOLE)), len(text)
    first, last, margin = min(places), max(places), reading.lexicon.span_of(_LONGEST_JUDGED_WHOLE // 2)
    spans = [match.span() for match in _SENTENCE.finditer(text) if match.end() > first and match.start() <= last]
    start, end = (spans[0][0], spans[-1][1]) if spans else (first, last + 1)
    return max(start, first - margin), min(end, last + margin)


def _passage(text: str, reading: Reading, start: int, end: int) -> str:
    spare = reading.lexicon.span_of(_LONGEST_JUDGED_WHOLE)
    return text if len(text) <= spare else text[max(0, start - spare // 4) : end]
