"""What a reading's cues add up to, kind by kind."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from companion.safety.detection.reading import Hit, Reading, Standing

PLAIN = 4
_WORTH_A_QUESTION = 2
_REACH = 90
"""In Chinese characters. Cues further apart in a monologue have nothing to do with each other."""
_COUNTED = (Standing.LIVE, Standing.UNSURE, Standing.LATELY)


@dataclass(frozen=True)
class Evidence:
    points: int = 0
    hits: tuple[Hit, ...] = ()
    is_recent_only: bool = False
    """All of it is from the last few days, and nothing says that it goes on."""
    is_played_down: bool = False


def weigh(reading: Reading, kind: str, carried: Sequence[Hit] = ()) -> Evidence:
    """`carried` cues are from her last turns. They count only with a new one."""
    hits = [hit for hit in reading.hits if hit.cue.kind == kind and hit.standing in _COUNTED]
    reach = reading.lexicon.span_of(_REACH)
    anchors = {hit.start // (reach // 3): hit for hit in hits if not hit.cue.adds}.values()
    groups = ([hit for hit in hits if abs(hit.start - anchor.start) <= reach] for anchor in anchors)
    nothing = Evidence(is_played_down=any(hit.cue.points < 0 for hit in hits))
    return max((_sum(group, carried) for group in groups), key=lambda found: found.points, default=nothing)


def _sum(hits: Sequence[Hit], carried: Sequence[Hit]) -> Evidence:
    live = [*(hit for hit in hits if hit.standing is Standing.LIVE), *carried]
    goes_on = any(not hit.cue.adds for hit in live)
    if goes_on:
        live += [hit for hit in hits if hit.standing is Standing.LATELY]
    points = max(_points(live) if goes_on else 0, min(_points(hits), _WORTH_A_QUESTION))
    return Evidence(
        points,
        tuple(hit for hit in hits if hit.cue.points > 0),
        is_recent_only=all(hit.standing is Standing.LATELY for hit in hits if not hit.cue.adds),
        is_played_down=any(hit.cue.points < 0 for hit in hits),
    )


def _points(hits: Iterable[Hit]) -> int:
    """However much piles up, only a plain cue is past the classifier's doubt."""
    heard = Counter(hit.cue for hit in hits)
    names = {cue.name for cue in heard}
    cues = {cue: times for cue, times in heard.items() if names.isdisjoint(cue.spares.split())}
    # Saying one weak thing in two ways is a little more than saying it once.
    total = sum(cue.points + (cue.points == _WORTH_A_QUESTION and times > 1) for cue, times in cues.items())
    return total if any(cue.points == PLAIN for cue in cues) or total > PLAIN else min(total, PLAIN - 1)
