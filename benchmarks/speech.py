"""Plays a folder of clips through the socket of a real server, and reports the character error.

python -m benchmarks.speech FOLDER [--address http://127.0.0.1:8000 --elder ID]

FOLDER holds the clips and transcripts.tsv, with a file name, a tab and the words on each line. Without --address a
throwaway server is started. With it, WEILU_HOME must be that server's, and the clips are kept as that elder's words.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

import numpy as np

from providers import audio
from providers.ports import SAMPLE_RATE
from providers.text import fold

WEILU = [sys.executable, str(Path(__file__).resolve().parents[1] / "manage.py")]
ENROL = """
from core.models import Elder, Family, Organisation
home = Organisation.objects.create(name="Benchmark")
print(Elder.objects.create(organisation=home, family=Family.objects.create(organisation=home), name="Benchmark").pk)
"""


def weilu(*arguments: str) -> str:
    return subprocess.run([*WEILU, *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


@contextmanager
def own_server() -> Iterator[tuple[str, str]]:
    """Its address and an elder's id."""
    with tempfile.TemporaryDirectory(prefix="weilu-speech-") as home:
        os.environ["WEILU_HOME"] = home
        with subprocess.Popen([*WEILU, "up", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
            try:
                for line in server.stdout or ():
                    if ready := re.search(r"ready at (http://[\d.:]+)", line):
                        yield ready[1], weilu("shell", "--no-imports", "--command", ENROL)
                        return
                sys.exit("weilu up stopped.")
            finally:
                server.terminate()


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


def measure(folder: Path, address: str, elder: str) -> None:
    # Imported by name, since test code has no annotations for the type checker to follow.
    tablet = import_module("tests.support.call_client").Tablet(address)
    weilu("pair", tablet.code, "--elder", elder, "--name", "Speech benchmark")
    errors = total = 0
    for line in filter(None, (folder / "transcripts.tsv").read_text(encoding="utf-8").splitlines()):
        name, transcript = line.split("\t", 1)
        samples = audio.decode((folder / name).read_bytes(), SAMPLE_RATE).samples
        with tablet.call(has_voice=True) as call:
            call.play(np.concatenate([np.zeros(SAMPLE_RATE), samples]), real_time=True)
            began = time.monotonic()
        heard = " ".join(message["text"] for message in call.messages if message["type"] == "heard")
        wrong, length = edits(characters(transcript), characters(heard)), len(characters(transcript))
        errors, total = errors + wrong, total + length
        print(f"{name}: {wrong} of {length} wrong, {time.monotonic() - began:.1f} s after its end")
        print(f"  said  {transcript}\n  heard {heard}", flush=True)
    print(f"Character error: {errors / total:.1%} ({errors} of {total})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--address")
    parser.add_argument("--elder")
    options = parser.parse_args()
    if bool(options.address) != bool(options.elder):
        parser.error("--address and --elder go together")
    if options.address:
        measure(options.folder, options.address, options.elder)
    else:
        with own_server() as (address, elder):
            measure(options.folder, address, elder)


if __name__ == "__main__":
    main()
