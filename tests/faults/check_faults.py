"""The whole run: `./run test tests/faults/check_faults.py -s`. FAULTS_SEED and FAULTS_ROUNDS change it."""

import os
from collections import Counter
from pprint import pp

from tests.faults import checker, run
from tests.faults.stage import staged


def test_nothing_is_lost_over_hundreds_of_faults(tmp_path):
    seed, rounds = int(os.environ.get("FAULTS_SEED", 1)), int(os.environ.get("FAULTS_ROUNDS", 10))
    faults = list(run.plan(seed, rounds))
    with staged(tmp_path, seed, elders=5) as stage:
        print(f"\nLogs are in {tmp_path}. A full disk is", "real." if stage.disk.is_mounted else "a file-size limit.")
        run.endure(stage, faults, pause_seconds=2)
        run.settle(stage)
        with stage.connect() as database:
            evidence = checker.Evidence.of(stage)
            tally = checker.tally(database, evidence)
            pp({"faults": len(faults), **Counter(harm.name for harm, _ in faults), **tally})
            pp(found := checker.breaches(database, evidence))
    assert not found
    # A run in which every job died, or nobody was heard, breaks no promise either.
    assert all(tally[name] for name in ("acknowledged", "memories", "stories", "alerts", "recordings"))
