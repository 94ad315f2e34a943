"""The deep run, which takes minutes: ./run test tests/fuzzing/check_parsers.py

FUZZ_EXAMPLES and FUZZ_SEED set the inputs to each parser, and which they are.
"""

import os
from itertools import product

import pytest

from companion.replies.lexicon import parse
from companion.safety.detection.reading import read
from tests.fuzzing.archives import Archives
from tests.fuzzing.mutating import within
from tests.fuzzing.parsers import TARGETS

EXAMPLES, SEED = int(os.environ.get("FUZZ_EXAMPLES", 5000)), int(os.environ.get("FUZZ_SEED", 1))


@pytest.mark.parametrize("name", TARGETS)
def test_no_input_crashes_or_hangs(name):
    TARGETS[name].fuzz(EXAMPLES, SEED)


def test_no_archive_crashes_the_importer_or_a_page(db, subtests):
    archives = Archives()
    assert archives.is_imported(archives.whole)
    for number in range(SEED * 10**6, SEED * 10**6 + EXAMPLES // 20):
        with subtests.test(number=number):
            archives.is_imported(archives.damaged(number))


def test_no_pattern_that_reads_her_turns_backtracks_on_a_run():
    """At this length a linear pattern takes milliseconds, and a quadratic one seconds."""
    for tongue, pieces in ("zh", "十1d，我啊就了"), ("en", ["d", " ", "1", "a ", ", ", "my "]):
        spoken, danger = parse("好" if tongue == "zh" else "well", "en").lexicon, read("", tongue).lexicon
        patterns = [pattern for table in spoken.tables.values() for pattern in table.values()]
        for pattern, piece in product([*patterns, *danger.scope.values(), *danger.cues.values()], pieces):
            with within(0.5, f"{pattern.pattern[:80]} on {piece!r}"):
                pattern.search(piece * (10_000 // len(piece)) + "☃x")
