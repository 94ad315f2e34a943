"""Passages into turns. One speaker's neighbouring passages are one turn, so that a pause parts no sentence."""

from collections.abc import Iterator, Sequence

from companion.imports.audio.models import Passage
from companion.imports.audio.sound import packets
from companion.imports.audio.sound.cutting import LONGEST_LEAD
from companion.imports.lines import Line
from companion.imports.models import Import
from core.access import Scope
from core.models import Turn
from core.sources import recordings
from providers.ports import SAMPLE_RATE
from providers.text import HAN

HERS, SOMEONE_ELSE = "voice", ""
LONGEST_GAP_MS = 1000 * LONGEST_LEAD // SAMPLE_RATE
USUAL_TURN_MS, LONGEST_TURN_MS = 8_000, 30_000
"""A turn is played whole or not at all, so past the first it ends with the next sentence."""
SENTENCE_ENDS = "。！？.!?"


def lines(source: Import) -> Iterator[Line]:
    """With no passage marked, all are hers. Once any is, only those marked as hers are."""
    is_alone = not source.passages.exclude(hers=None).exists()
    run: list[Passage] = []
    for passage in source.passages.defer("sound", "lead", "timbre").iterator():
        if run and not (passage.text and _carries_on(run, passage)):
            yield _line(run, is_alone)
            run = []
        if passage.text:
            run.append(passage)
    if run:
        yield _line(run, is_alone)


def give_voice(scope: Scope, source: Import, turns: Sequence[Turn]) -> None:
    """Each turn gets the sound of its own passages and no other, as in a call."""
    for turn in turns:
        start, end = turn.audio_start_ms, turn.audio_end_ms
        if start is None or end is None:
            continue
        within = source.passages.filter(start_ms__gte=start, end_ms__lte=end)
        sounds = [(bytes(lead), bytes(sound)) for lead, sound in within.values_list("lead", "sound")]
        if turn.recording_id is None and sounds and all(sound for _lead, sound in sounds):
            _first_lead, *packed = (part for pair in sounds for part in pair)
            recordings.keep(scope, turn, packets.to_ogg(packed), end - start, start_ms=start)
        within.delete()


def _carries_on(run: list[Passage], passage: Passage) -> bool:
    last = run[-1]
    longest = USUAL_TURN_MS if last.text[-1] in SENTENCE_ENDS else LONGEST_TURN_MS
    is_near = passage.start_ms - last.end_ms <= LONGEST_GAP_MS and last.end_ms - run[0].start_ms < longest
    return is_near and (bool(last.hers), last.doubtful) == (bool(passage.hers), passage.doubtful)


def _line(run: list[Passage], is_alone: bool) -> Line:
    text = run[0].text
    for passage in run[1:]:
        joint = "，" if HAN.match(text[-1]) else "" if text[-1] in "，。！？；：、…" else " "
        text += joint + passage.text
    return Line(
        HERS if is_alone or run[0].hers else SOMEONE_ELSE,
        text,
        run[0].start_ms,
        run[-1].end_ms,
        confidence=min((passage.confidence for passage in run if passage.confidence is not None), default=None),
        doubtful=run[0].doubtful,
    )
