"""The little of a file that a caregiver needs in order to say whose words are hers."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from companion.grounding.secrets import find_secrets
from companion.imports.lines import Line
from core.sources import overlays

OPENING_LINES = 8
EXCERPT = 160
MOST_SPEAKERS = 200


def of(lines: Sequence[Line], left_out: Sequence[str] = ()) -> dict[str, Any]:
    """For `Import.preview`. Whoever says most comes first."""
    turns = Counter(line.label for line in lines)
    characters: Counter[str] = Counter()
    samples: dict[str, int] = {}
    for index, line in enumerate(lines):
        characters[line.label] += len(line.text)
        if line.label not in samples or len(lines[samples[line.label]].text) < min(len(line.text), 12):
            samples[line.label] = index
    return {
        "turns": len(lines),
        "characters": characters.total(),
        "dated": bool(lines) and lines[0].at is not None,
        "speakers": [
            {"label": label, "turns": turns[label], "characters": count, "sample": _excerpt(lines, samples[label])}
            for label, count in characters.most_common(MOST_SPEAKERS)
        ],
        "left_out": [_excerpt([Line("", text)], 0) for text in left_out[:OPENING_LINES]],
        "opening": [
            {"label": line.label, "start_ms": line.start_ms, "text": _excerpt(lines, index)}
            for index, line in enumerate(lines[:OPENING_LINES])
        ],
    }


def _excerpt(lines: Sequence[Line], index: int) -> str:
    text = lines[index].text[: 2 * EXCERPT]
    before = " ".join(line.text[-EXCERPT:] for line in lines[max(index - 2, 0) : index])
    shown = overlays.dotted(overlays.blank(text, find_secrets(text, before=before)))
    return shown if len(shown) <= EXCERPT else f"{shown[:EXCERPT]}…"
