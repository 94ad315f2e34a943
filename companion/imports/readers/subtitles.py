"""SRT and WebVTT, as subtitle editors, Zoom and Teams write them."""

import html
import re
from collections.abc import Iterator, Sequence

from companion.imports.lines import ASKER, Line, Unreadable
from companion.imports.readers import dialogue, labels, lexicon, prose, times
from companion.imports.readers.dialogue import Row

_TIMING = re.compile(rf"(?:\d+\s+)?(?P<start>{times.OFFSET})\s*(?:-{{1,2}}|[–—]) ?>\s*(?P<end>{times.OFFSET})(?:\s.*)?")
_CUE_ID = re.compile(r"\d+|[0-9a-f]{8}-[0-9a-f-]{27}\S*", re.I)
_NOT_A_CUE = re.compile(r"(?:NOTE|STYLE|REGION|WEBVTT)(?:\s|$)")
_VOICE = re.compile(r"<v(?:\.[\w.-]+)?\s+([^<>]{1,100})>")
_MARKUP = re.compile(
    r"<rt>[^<]*</rt>|</?(?:[vibuc]|font|lang|ruby)(?:[ .][^<>]{0,200})?>|<[\d:.]+>|\{\\[^{}]{0,60}\}", re.I
)
_DASH = re.compile(r"(?:[-–—]|>>)\s*")
PAUSE_MS = 3000
LONG_ENOUGH = 400
"""Characters, after which a turn ends with its sentence, so that a quote plays from near where it was said."""


def read(texts: Sequence[str]) -> prose.Transcript | None:
    opening = [text for text in texts[:200] if text]
    is_vtt = bool(opening) and opening[0].startswith("WEBVTT")
    if not (is_vtt or any(map(_TIMING.fullmatch, opening[:20]))):
        return None
    first = next((index for index, text in enumerate(texts) if _TIMING.fullmatch(text)), len(texts))
    cues = list(_cues(texts, first))
    rows = [row for timing, said in cues for row in _rows(timing, said)]
    if voices := {row.label for row in rows if row.label}:
        names = voices
    else:
        names = dialogue.speakers([dialogue.labelled(row) for row in rows])
    heading = [text for text in texts[:first] if text and not (_NOT_A_CUE.match(text) or _CUE_ID.fullmatch(text))]
    recorded = next(filter(None, map(times.moment, heading)), None)
    spoken = list(dialogue.split(rows, names))
    return prose.Transcript("vtt" if is_vtt else "srt", list(_merged(spoken, bool(voices))), heading, recorded)


def _cues(texts: Sequence[str], first: int) -> Iterator[tuple[re.Match[str], list[str]]]:
    """Blank lines may be missing or doubled, so each cue runs up to the next one's timing."""
    timing, said, in_note = None, list[str](), False
    for index in range(first, len(texts)):
        text, after_gap = texts[index], not texts[index - 1]
        if following := _TIMING.fullmatch(text):
            is_named = len(said) > 1 and not after_gap and not texts[index - 2]
            if said and (is_named or _CUE_ID.fullmatch(said[-1])) and (len(said) > 1 or not after_gap):
                said.pop()
            if timing:
                yield timing, said
            timing, said, in_note = following, [], False
        elif "-->" in text and re.search(r"\d:\d", text):
            raise Unreadable("bad_time", line=index + 1)
        elif text:
            in_note = bool(_NOT_A_CUE.match(text)) if after_gap else in_note
            said += [] if in_note else [text]
    if timing:
        yield timing, said


def _rows(timing: re.Match[str], said: list[str]) -> Iterator[Row]:
    start, end = times.offset_ms(timing["start"]), times.offset_ms(timing["end"])
    unvoiced, *voiced = _VOICE.split("\n".join(said))
    for text in filter(None, map(_plain, unvoiced.split("\n"))):
        yield Row(text, start, end)
    for name, words in zip(voiced[::2], voiced[1::2], strict=True):
        for text in filter(None, map(_plain, words.split("\n"))):
            yield Row(text, start, end, labels.tidy(html.unescape(name)), text)


def _plain(text: str) -> str:
    text = html.unescape(_MARKUP.sub("", text)).replace("\xa0", " ").strip()
    return "" if text[:1] in "[(（【" and lexicon.is_a("no_words", text[1:-1]) else text


def _merged(rows: Sequence[Row], voiced: bool) -> Iterator[Line]:
    line = None
    for cue in _by_cue(rows, voiced):
        if line and line.label == cue.label and not _is_over(line, cue):
            line.text, line.end_ms = f"{line.text}{'' if line.text[-1] in '，。！？、' else ' '}{cue.text}", cue.end_ms
            continue
        if line:
            yield line
        line = cue
    if line:
        yield line


def _is_over(line: Line, cue: Line) -> bool:
    paused = (cue.start_ms or 0) - (line.end_ms or 0) > PAUSE_MS
    return paused or len(line.text) > LONG_ENOUGH * (1 if prose.is_sentence(line.text) else 2)


def _by_cue(rows: Sequence[Row], voiced: bool) -> Iterator[Line]:
    """A subtitler names a speaker once. A program names them in every cue, so one without a name is no one's."""
    cues: list[Line] = []
    dashed = set()
    for row in rows:
        dash = _DASH.match(row.said)
        said, last = row.said[dash.end() if dash else 0 :], cues[-1] if cues else None
        if last and last.start_ms == row.start_ms and row.label in ("", last.label) and not dash:
            last.text = prose.joined([text for text in (last.text, said) if text])
        else:
            cues.append(Line(row.label, said, row.start_ms, row.end_ms))
            dashed.update([len(cues) - 1] if dash else [])
    named = sum(bool(cue.label) for cue in cues)
    carries, label = not voiced and named < 0.8 * len(cues), ""
    for index, cue in enumerate(cues):
        # A dash says that the speaker has changed, but not to whom.
        label = cue.label or (label if carries and index not in dashed else "")
        cue.label = label if named else ASKER * prose.is_question(cue.text)
        if cue.text:
            yield cue
