import pytest

from tests.limits import trials  # noqa: F401
from tests.limits.capped import try_the_edge
from tests.limits.table import TRIALS, in_the_code, rows

LIGHT = [row for row in rows() if row.constant in TRIALS and not TRIALS[row.constant].heavy]


def test_every_row_has_a_trial_and_every_trial_a_row():
    assert sorted(row.constant for row in rows()) == sorted(TRIALS)


def test_the_figures_are_the_codes():
    assert [in_the_code(row) for row in rows()] == list(rows())


@pytest.mark.parametrize("row", LIGHT, ids=lambda row: row.constant)
def test_the_limit_is_taken_and_one_more_is_refused(row, warm, mother, daughter):
    try_the_edge(row, mother, daughter)
