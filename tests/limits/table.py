"""The table in docs/ops/limits.md, and the trials of its rows."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from pkgutil import resolve_name

from core.people.throttle import Limit

KB, MB, GB = 2**10, 2**20, 2**30
_UNITS = {"KB": KB, "MB": MB, "GB": GB, "million": 10**6, "minutes": 60, "hours": 3600}
_IN_A_NAME = {"MEGABYTES": MB, "GIGABYTES": GB, "MEGAPIXELS": 10**6, "HOURS": 3600}
_FIGURE = re.compile(r"([\d,]+) ?(?:in (\d+) (minute|hour|day)|(\w*))")


@dataclass(frozen=True)
class Row:
    constant: str
    figure: int
    """In bytes, seconds or things."""
    window: timedelta | None


def rows():
    for line in (Path(__file__).parents[2] / "docs/ops/limits.md").read_text().splitlines():
        cells = [cell.strip() for cell in line.strip("|").split("|")]
        if len(cells) == 5 and cells[0] not in ("Area", "---"):
            number, count, period, unit = _FIGURE.match(cells[2]).groups()
            window = timedelta(**{f"{period}s": int(count)}) if period else None
            yield Row(cells[4].strip("`"), int(number.replace(",", "")) * _UNITS.get(unit, 1), window)


def in_the_code(row):
    value = resolve_name(row.constant)
    if isinstance(value, Limit):
        return Row(row.constant, value.tries, value.window)
    value *= next((unit for word, unit in _IN_A_NAME.items() if word in row.constant), 1)
    return Row(row.constant, value / TRIALS[row.constant].a_unit, row.window)


@dataclass(frozen=True)
class Trial:
    takes: Callable
    """Given a Home and an amount, whether that much is taken. Any refusal but the table's fails an assertion."""
    counts_up: bool
    """It reaches the amount one at a time, so passing the limit tries the limit too."""
    step: int
    """The least amount by which the limit can be passed."""
    a_unit: int
    """How many of the constant's units make one of the table's."""
    memory: int
    cpu_seconds: int


TRIALS: dict[str, Trial] = {}


def trial(constant, *, counts_up=False, step=1, a_unit=1, memory=512 * MB, cpu_seconds=30):
    def register(takes):
        TRIALS[constant] = Trial(takes, counts_up, step, a_unit, memory, cpu_seconds)
        return takes

    return register
