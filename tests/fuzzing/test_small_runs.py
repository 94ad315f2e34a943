"""Enough to keep the fuzzers working and to catch a gross fault. The deep runs are the check_*.py beside this."""

import pytest

from tests.fuzzing.parsers import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_no_input_crashes_a_parser(name):
    TARGETS[name].fuzz(12, 0)


def test_no_request_gets_a_500(family):
    for operation in family.operations:
        for mode in family.modes_for(operation):
            family.fuzz(operation, mode, 2, 0)
    reached = [name for name, statuses in family.answers.items() if set(statuses) - {401, 403, 404}]
    assert len(reached) > 0.85 * len(family.operations)
