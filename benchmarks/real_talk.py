"""Turns SeniorTalk into cases for `weilu replay`, and draws memories from the result for someone to read.

python -m benchmarks.real_talk cases FOLDER/dev.txt > cases.jsonl
weilu replay cases.jsonl > results.jsonl
python -m benchmarks.real_talk sample results.jsonl
"""

import argparse
import json
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

SIDE = 16
"""The characters of an utterance's id that name one speaker's side of one chat."""
SAMPLE = 100


def cases(path: Path) -> Iterator[str]:
    sides: defaultdict[str, list[str]] = defaultdict(list)
    for line in sorted(path.read_text(encoding="utf-8").splitlines()):
        name, _, said = line.partition(" ")
        sides[name[:SIDE]].append(said)
    for side, lines in sides.items():
        step = {"at": "2026-03-01T10:00:00+08:00", "transcript": [{"role": "elder", "text": said} for said in lines]}
        yield json.dumps({"id": side, "steps": [step]}, ensure_ascii=False)


def sample(path: Path) -> Iterator[str]:
    results = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    memories = [memory for result in results for memory in result["memories"]]
    yield f"{len(memories)} memories"
    for memory in random.Random(0).sample(memories, min(SAMPLE, len(memories))):
        yield f"{memory['category']}\t{memory['about']}\t{memory['content']}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("step", choices=["cases", "sample"])
    parser.add_argument("file", type=Path)
    arguments = parser.parse_args()
    print(*(cases if arguments.step == "cases" else sample)(arguments.file), sep="\n")


if __name__ == "__main__":
    main()
