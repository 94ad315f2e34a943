"""Whether a line tells of a present emergency. The call's watch answers it; here it only rules out small talk."""

from companion.replies.lexicon import Line
from companion.safety.detection.detector import detect


def find_danger(line: Line) -> str | None:
    return next((finding.kind for finding in detect(line.original) if finding.is_clear), None)
