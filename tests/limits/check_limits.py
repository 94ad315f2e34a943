"""Every limit, at its edge and past it. Run it alone: ./run test tests/limits/check_limits.py -s"""

import pytest

from tests.limits import trials  # noqa: F401
from tests.limits.capped import try_the_edge
from tests.limits.table import rows


@pytest.mark.parametrize("row", list(rows()), ids=lambda row: row.constant)
def test_the_limit_is_taken_and_one_more_is_refused(row, warm, mother, daughter):
    print(f"{row.constant}: {try_the_edge(row, mother, daughter)}")
