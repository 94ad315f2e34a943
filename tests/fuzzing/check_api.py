"""The deep run, which takes minutes: ./run test tests/fuzzing/check_api.py -s

FUZZ_EXAMPLES and FUZZ_SEED set the requests to each operation, of each kind, and which they are.
"""

import os
from collections import Counter

EXAMPLES, SEED = int(os.environ.get("FUZZ_EXAMPLES", 50)), int(os.environ.get("FUZZ_SEED", 1))


def test_no_request_gets_a_500(family, subtests):
    for operation in family.operations:
        for mode in family.modes_for(operation):
            with subtests.test(f"{operation.label} {mode.value}"):
                family.fuzz(operation, mode, EXAMPLES, SEED)
    statuses = sum(family.answers.values(), Counter())
    never = {name: dict(seen) for name, seen in family.answers.items() if min(seen) >= 300}
    print(f"{len(family.answers)} operations, {statuses.total()} requests: {dict(statuses)}\nNever succeeded: {never}")
