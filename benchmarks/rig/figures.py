"""Reading options and printing results."""

import argparse
import math
import os
from collections.abc import Iterable, Sequence


def options_parser(description: str | None) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)


def percentile(values: Iterable[float | None], share: int) -> float:
    """By nearest rank. None, a reply that never came, counts as the slowest of all."""
    ordered = sorted(math.inf if value is None else value for value in values)
    return ordered[math.ceil(len(ordered) * share / 100) - 1] if ordered else math.nan


def milliseconds(values: Sequence[float | None], *shares: int) -> list[str]:
    return [f"{1000 * percentile(values, share):.0f}" if values else "-" for share in shares]


def load_average() -> str:
    return f"{os.getloadavg()[0]:.1f}"


class Table:
    """Prints each row as it comes, ending with the machine's load average over the last minute."""

    def __init__(self, first: str, *headings: str) -> None:
        self._widths = [max(len(heading), 5) + 2 for heading in (*headings, "load")]
        self._first = len(first)
        self._print(first, [*headings, "load"])

    def row(self, first: object, *cells: object) -> None:
        self._print(str(first), [*map(str, cells), load_average()])

    def _print(self, first: str, cells: list[str]) -> None:
        rest = "".join(cell.rjust(width) for cell, width in zip(cells, self._widths, strict=True))
        print(first.ljust(self._first) + rest, flush=True)
