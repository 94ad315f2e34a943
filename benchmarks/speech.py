"""Plays a folder of clips, at their own pace, through the socket of a real server that has only its local models.

It reports the character error, and the seconds from the end of her speech to first audio, the 1500 ms wait included.
The end of speech is the last frame of a clip in which the detector is sure of a voice. FOLDER holds the clips and
transcripts.tsv, with a file name, a tab and the words on each line.
"""

import asyncio
import os
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.rig import browser
from benchmarks.rig.figures import Table, options_parser, percentile
from benchmarks.rig.server import NO_TELEMETRY, weilu_up
from providers.ports import SAMPLE_RATE, Samples
from providers.sound import audio
from providers.sound.windows import voiced
from providers.text import fold

PATIENCE_SECONDS = 45


@dataclass(frozen=True)
class Clip:
    name: str
    transcript: str
    samples: Samples
    seconds_after_speech: float


def read_clips(folder: Path) -> list[Clip]:
    clips = []
    for line in filter(None, (folder / "transcripts.tsv").read_text(encoding="utf-8").splitlines()):
        name, transcript = line.split("\t", 1)
        samples = audio.decode((folder / name).read_bytes(), SAMPLE_RATE).samples
        clips.append(Clip(name, transcript, samples, int(np.argmax(voiced(samples)[::-1])) / SAMPLE_RATE))
    return clips


def characters(text: str) -> str:
    """Script, case, spaces and punctuation are not errors."""
    return "".join(filter(str.isalnum, fold(unicodedata.normalize("NFKC", text))))


def edits(expected: str, heard: str) -> int:
    row = list(range(len(heard) + 1))
    for count, wanted in enumerate(expected, 1):
        above, row = row, [count]
        for column, got in enumerate(heard):
            row.append(min(above[column] + (wanted != got), above[column + 1] + 1, row[column] + 1))
    return row[-1]


async def measure(host: str, token: str, clips: list[Clip], show_words: bool) -> None:
    table = Table(" " * max(len(clip.name) for clip in clips), "seconds", "wrong", "of", "first audio")
    errors = total = 0
    delays: list[float | None] = []
    async with browser.dial(host, token) as caller:
        for clip in clips:
            caller.captions.clear()
            ended = (await caller.say(clip.samples))[1] - clip.seconds_after_speech
            first = await caller.first_audio(ended, PATIENCE_SECONDS)
            await caller.hear_out()
            delays.append(first.at - ended if first else None)
            said, heard = characters(clip.transcript), characters(" ".join(caller.captions))
            wrong = edits(said, heard)
            errors, total = errors + wrong, total + len(said)
            delay = f"{first.at - ended:.2f}" if first else "none"
            table.row(clip.name, f"{len(clip.samples) / SAMPLE_RATE:.1f}", wrong, len(said), delay)
            if show_words:
                print(f"  said  {said}\n  heard {heard}")
    print(f"First audio: p50 {percentile(delays, 50):.2f} s (target: 3 s), p95 {percentile(delays, 95):.2f} s")
    print(f"Character error: {errors / total:.1%} ({errors} of {total})")


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--clips", type=int, default=10, help="the most to play")
    parser.add_argument("--words", action="store_true", help="show what was said and heard")
    options = parser.parse_args()
    os.environ.update(NO_TELEMETRY)
    clips = read_clips(options.folder)[: options.clips]
    with weilu_up() as server:
        (token,) = server.enrol(1)
        server.settle()
        asyncio.run(measure(server.host, token, clips, options.words))


if __name__ == "__main__":
    main()
