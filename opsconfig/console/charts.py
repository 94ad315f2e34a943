"""The geometry of a chart, for `admin/console/chart.html` to draw as SVG."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.utils.translation import gettext as _

LEFT, RIGHT, TOP, BOTTOM = 58, 432, 10, 164
COLOURS = 6
MOST_MARKS = 5

Series = Mapping[str, Sequence[float | None]]
Wording = Callable[[float], str]


class Mark(NamedTuple):
    at: int
    text: str


class Shape(NamedTuple):
    """A bar, or with no width a point."""

    x: int
    y: int
    width: int
    height: int
    title: str


@dataclass
class Layer:
    name: str
    colour: int
    note: str = ""
    path: str = ""
    shapes: list[Shape] = field(default_factory=list)


@dataclass
class Chart:
    levels: list[Mark]
    times: list[Mark]
    layers: list[Layer]


def number(value: float) -> str:
    for size, suffix in (1e9, "G"), (1e6, "M"), (1e3, "k"):
        if value >= size:
            return f"{value / size:.3g}{suffix}" if value < 999.5 * size else f"{value / size:.0f}{suffix}"
    return f"{value:.0f}"


def duration(milliseconds: float) -> str:
    units = (3_600_000, _("%s h")), (60_000, _("%s min")), (1000, _("%s s"))
    for size, wording in units:
        if milliseconds >= size:
            return wording % f"{round(milliseconds / size, 2 if milliseconds < 10_000 else 1):g}"
    return _("%s ms") % round(milliseconds)


def bars(steps: Sequence[str], series: Series) -> Chart | None:
    """Stacked. None when there is nothing to draw."""
    heights = [sum(value or 0 for value in column) for column in zip(*series.values(), strict=True)]
    if not any(heights):
        return None
    top, room, floors = _ceiling(max(heights)), (RIGHT - LEFT) / len(steps), [0.0] * len(steps)
    chart = _frame(steps, top, number)
    for colour, (name, values) in enumerate(series.items()):
        layer = Layer(name, colour % COLOURS, f"{sum(filter(None, values)):,.0f}")
        for step, value in enumerate(values):
            if value:
                foot, head = _y(floors[step], top), _y(floors[step] + value, top)
                floors[step] += value
                x, title = round(LEFT + room * (step + 0.15)), f"{steps[step]} · {name}: {value:,.0f}"
                layer.shapes.append(Shape(x, min(head, foot - 1), round(room * 0.7), max(foot - head, 1), title))
        chart.layers.append(layer)
    return chart


def durations(steps: Sequence[str], series: Series) -> Chart | None:
    """Lines, broken where nothing was measured."""
    if not (measured := [value for values in series.values() for value in values if value is not None]):
        return None
    unit = next((size for size in (3_600_000, 60_000) if max(measured) > size), 1)
    top = _ceiling(max(measured) / unit) * unit
    chart = _frame(steps, top, duration)
    for colour, (name, values) in enumerate(series.items()):
        layer = Layer(name, colour % COLOURS)
        for step, value in enumerate(values):
            if value is not None:
                x, y = _x(step, len(steps)), _y(value, top)
                layer.path += f"{'L' if step and values[step - 1] is not None else 'M'}{x} {y}"
                layer.shapes.append(Shape(x, y, 0, 0, f"{steps[step]} · {name}: {duration(value)}"))
        chart.layers.append(layer)
    return chart


def _frame(steps: Sequence[str], top: float, word: Wording) -> Chart:
    levels = [Mark(_y(value, top), word(value) if value else "0") for value in (0, top / 2, top)]
    every = math.ceil(len(steps) / MOST_MARKS)
    return Chart(levels, [Mark(_x(step, len(steps)), steps[step]) for step in range(0, len(steps), every)], [])


def _ceiling(value: float) -> float:
    """A round figure whose half is a whole one."""
    size = 10 ** math.floor(math.log10(max(value, 1)))
    return float(next(size * step for step in (2, 4, 6, 8, 10) if size * step >= value))


def _x(step: int, steps: int) -> int:
    return round(LEFT + (RIGHT - LEFT) * (step + 0.5) / steps)


def _y(value: float, top: float) -> int:
    return round(BOTTOM - (BOTTOM - TOP) * value / top)
