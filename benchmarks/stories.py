"""How often tellings over several calls end as the right stories, and what becomes of real speech.

python -m benchmarks.stories [--seniortalk FOLDER]
"""

import argparse
import os
import re
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from config.cli import backend
from config.embedded.lease import leased, wanted_services
from providers.text import fold

CASES = Path(__file__).with_suffix(".txt")
SPEAKER_ID_LENGTH = 16


def threads_from(calls: list[list[str]]) -> list[dict[str, Any]]:
    from opsconfig.replay.cases import Case
    from opsconfig.replay.runner import play

    said = calls[0][0]
    steps = [
        {"at": f"2026-03-{2 * day:02}T10:00:00+08:00", "transcript": [{"role": "elder", "text": t} for t in turns]}
        for day, turns in enumerate(calls, 1)
    ]
    language = "en" if said.isascii() else "zh-Hans" if fold(said) == said.lower() else "zh-Hant"
    return list(play(Case.model_validate({"id": "story", "language": language, "steps": steps}))["threads"])


def is_right(case: str) -> bool:
    said, expected = case.split("=>")
    calls = [[turn.strip() for turn in call.split("/")] for call in said.split("//")]
    texts = [thread["text"] for thread in threads_from(calls)]
    edge = r"\b" if said.isascii() else ""
    barred = [edge + word[1:] + edge for word in expected.split() if word.startswith("!")]
    stories = [".*".join(word for word in story.split() if word[0] != "!") for story in expected.split(";")]
    holders = [[text for text in texts if re.search(story, text)] for story in stories if story]
    is_clean = not any(re.search(pattern, text) for pattern in barred for text in texts)
    return is_clean and all(holders) and len(texts) == len(holders)


def score() -> None:
    cases = [line for line in CASES.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
    wrong = [case for case in cases if not is_right(case)]
    print(*wrong, f"{len(cases) - len(wrong)} of {len(cases)} right", sep="\n")


def read_out(folder: Path) -> None:
    chats: dict[str, list[Any]] = defaultdict(list)
    for line in sorted((folder / "dev.txt").read_text(encoding="utf-8").splitlines()):
        name, *words = line.split(maxsplit=1)
        chats[name[:SPEAKER_ID_LENGTH]] += words
    for name, turns in chats.items():
        threads = threads_from([turns])
        print(f"{name}: {len(turns)} utterances, {len(threads)} stories", flush=True)
        for thread in threads:
            print(f"  《{thread['title']}》{thread['text']}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seniortalk", type=Path, help="Print the stories in SeniorTalk's dev.txt instead.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(WEILU_HOME=home, DJANGO_SETTINGS_MODULE="config.settings", DATABASE_URL="", REDIS_URL="")
        with leased(*wanted_services()):
            backend.load_django()
            backend.migrate()
            read_out(options.seniortalk) if options.seniortalk else score()
            backend.disconnect()


if __name__ == "__main__":
    main()
