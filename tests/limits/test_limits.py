"""The trials themselves are in check_limits.py. They fork, which can deadlock beside other tests' threads."""

from tests.limits import trials  # noqa: F401
from tests.limits.table import TRIALS, in_the_code, rows


def test_every_row_has_a_trial_and_every_trial_a_row():
    assert sorted(row.constant for row in rows()) == sorted(TRIALS)


def test_the_figures_are_the_codes():
    assert [in_the_code(row) for row in rows()] == list(rows())
