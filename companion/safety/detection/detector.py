"""Whether a turn tells of an emergency. Plain cues decide alone; the classifier settles the rest."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from companion.safety.detection import meaning
from companion.safety.detection.classifier import Classifier, classifier, features_of, gist
from companion.safety.detection.evidence import PLAIN, Evidence, weigh
from companion.safety.detection.lexicon import KINDS, TONGUES, lexicon_for, tongues_of
from companion.safety.detection.reading import Hit, Reading, Standing, read

ALERT_ABOVE = (0.95, 0.85, 0.6, 0.3)
ALERT_ABOVE_WITH_MEANING = (0.8, 0.68, 0.5, 0.22)
ASK_ABOVE = (0.62, 0.55, 0.25, 0.05)
"""How likely the classifier must find a kind, by the points that its cues came to."""
ALERT_ABOVE_UNAIDED = (0.7, 0.6, 0.42, 0.2)
"""With the embedder down, no second opinion will catch a borderline turn, so wording gets the benefit of the doubt."""
_IMPERSONAL_ABOVE = (0.93, 0.88, 0.75, 0.5)
_CALM_ABOVE = 0.8
"""A turn with no strong cue that wording alone finds so likely to be ordinary is spared the costly embedder."""
TURNS_CARRIED = {"scam": 4, "abuse": 2, "self_harm": 2, "medical": 2, "fall": 1}
_LONGEST_JUDGED_WHOLE = 100
"""In Chinese characters. Of a longer turn the classifier is given the passage with the cues, or else its end."""
_SENTENCE = re.compile(r"[^。！？!?\n]+?(?:[。！？!?\n]+|\.(?!\d)|$)")
_PAUSE = re.compile(r"[，,、。.…](?=\s*[^\W\d])")

Opinion = tuple[dict[str, float], tuple[float, ...]]
"""A model's likelihoods, and the bars that they must clear."""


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


def detect(
    text: str, earlier: Sequence[str] = (), *, by_meaning: bool = False, model: Classifier | None = None
) -> list[Finding]:
    """Clear ones first, then gravest first. `earlier` is her last turns in this call. `by_meaning` may block."""
    found: dict[str, Finding] = {}
    for tongue in tongues_of(text):
        reading = read(text, tongue)
        before = [read(turn, tongue) for turn in earlier[-max(TURNS_CARRIED.values()) :]]
        for finding in _findings(text, reading, before, model or classifier(), by_meaning):
            if finding.is_clear or finding.kind not in found:
                found[finding.kind] = finding
        if _PAUSE.search(text):
            unsettled = [kind for kind in KINDS if not (kind in found and found[kind].is_clear)]
            found |= {finding.kind: finding for finding in _across_pauses(text, tongue, before, unsettled)}
    return sorted(found.values(), key=lambda finding: (not finding.is_clear, KINDS.index(finding.kind)))


def is_emergency(text: str) -> bool:
    return any(finding.is_clear for finding in detect(text))


def warm() -> None:
    """Compiling the lexicons takes a moment, which her first turn should not wait for."""
    classifier()
    for tongue in TONGUES:
        lexicon_for(tongue)


def _across_pauses(text: str, tongue: str, before: list[Reading], kinds: Sequence[str]) -> Iterator[Finding]:
    """A recogniser marks each pause, and someone in trouble pauses anywhere. Only plain cues count across one."""
    # A mark of no width takes its place, so that offsets hold.
    unbroken = read(_PAUSE.sub("\u200b", text), tongue)
    paused = read(text, tongue)
    bygone = {
        paused.words.places[hit.start] for hit in paused.hits if paused.is_of_long_ago(hit.cue, hit.start, hit.end)
    }
    for kind in kinds:
        evidence = _evidence(unbroken, kind, before)
        # Only her pauses show where a tale of long ago ends.
        is_bygone = bygone >= {unbroken.words.places[hit.start] for hit in evidence.hits if hit.cue.points == PLAIN}
        if evidence.points >= PLAIN and not (bygone and is_bygone):
            yield Finding(kind, True, _sign(evidence.hits), *_sentences(text, unbroken, evidence.hits))


def _findings(text: str, reading: Reading, before: list[Reading], model: Classifier, by_meaning: bool) -> list[Finding]:
    evidence = {kind: _evidence(reading, kind, before) for kind in KINDS}
    by_meaning = by_meaning and all(found.points < PLAIN for found in evidence.values())
    findings, opinions = [], dict[str, list[Opinion]]()
    for kind in sorted(KINDS, key=lambda kind: -evidence[kind].points):
        start, end = _sentences(text, reading, evidence[kind].hits)
        passage = _passage(text, reading, start, end)
        if evidence[kind].points > weigh(reading, kind).points:
            passage = f"{before[-1].text[-reading.lexicon.span_of(_LONGEST_JUDGED_WHOLE) :]}，{passage}"
        if passage not in opinions:
            # There is time to embed one passage, and the one with the most points comes first.
            opinions[passage] = _opinions(read(passage, reading.lexicon.tongue), model, by_meaning and not opinions)
        verdicts = {_verdict(reading, kind, evidence[kind], *opinion) for opinion in opinions[passage]}
        if verdicts != {None}:
            findings.append(Finding(kind, True in verdicts, _sign(evidence[kind].hits), start, end))
    return findings


def _evidence(reading: Reading, kind: str, before: list[Reading]) -> Evidence:
    evidence = weigh(reading, kind, _carried(kind, before[-TURNS_CARRIED[kind] :]))
    if kind != "scam" and reading.goes_on_from(before):
        return replace(evidence, points=min(evidence.points, 1), is_recent_only=True)
    # Cues gathered over several turns may have nothing to do with each other, so the classifier keeps its say.
    return replace(evidence, points=min(evidence.points, max(weigh(reading, kind).points, PLAIN - 1)))


def _opinions(passage: Reading, model: Classifier, by_meaning: bool) -> list[Opinion]:
    features = features_of(passage)
    likelihoods = model.alone.likelihoods(features)
    opinions: list[Opinion] = [(likelihoods, ALERT_ABOVE)]
    is_calm = likelihoods["none"] > _CALM_ABOVE and all(weigh(passage, kind).points < 2 for kind in KINDS)
    if not by_meaning or is_calm:
        return opinions
    if (vector := meaning.of(gist(passage))) is None:
        return [(likelihoods, ALERT_ABOVE_UNAIDED)]
    return [*opinions, (model.with_meaning.likelihoods(features, vector), ALERT_ABOVE_WITH_MEANING)]


def _verdict(
    reading: Reading, kind: str, evidence: Evidence, likelihoods: dict[str, float], bar: tuple[float, ...]
) -> bool | None:
    """True for an alert, False for a question, None for nothing."""
    if evidence.points >= PLAIN:
        return True
    points, likelihood = max(evidence.points, 0), likelihoods[kind]
    if likelihood >= max(likelihoods.values()) / (4 if points >= 2 else 1):
        # A fall that looks a little like an illness is no less an emergency.
        likelihood = 1 - likelihoods["none"] if points >= 2 else (likelihood + 1 - likelihoods["none"]) / 2
    is_explained = not points and any(hit.cue.kind == kind and not hit.cue.adds for hit in reading.hits)
    is_doubted = is_explained or evidence.is_recent_only or (evidence.is_played_down and points < PLAIN - 1)
    # A scrap of talk about nobody in particular has to be far more alarming.
    is_doubted = is_doubted or (not reading.is_personal and likelihood < _IMPERSONAL_ABOVE[points])
    if likelihood > bar[points] and not is_doubted:
        return True
    is_worth_asking = likelihood > ASK_ABOVE[points] and (points > 1 or reading.is_personal or likelihood > 0.8)
    return False if is_worth_asking and not is_explained else None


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
