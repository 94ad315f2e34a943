"""Where a week's bar stands. Across is in per cent, so the chart takes any width and its text keeps its size."""

from dataclasses import dataclass

from memory.health.trends import Series, Week

DAY_HEIGHT = 12
TOP = 20
FLOOR = TOP + 7 * DAY_HEIGHT
HEIGHT = FLOOR + 24
LEFT = 5
LABELS = 4


@dataclass(frozen=True)
class Bar:
    week: Week
    x: str
    middle: str
    width: str
    labelled: bool

    @property
    def blocks(self) -> list[tuple[str, int, int]]:
        """Class, top and height, back to front."""
        days = {
            "talked": self.week.talking_days,
            "other": self.week.trouble_days + self.week.other_days,
            "trouble": self.week.trouble_days,
        }
        return [(name, FLOOR - count * DAY_HEIGHT, count * DAY_HEIGHT) for name, count in days.items() if count]


@dataclass(frozen=True)
class Chart:
    series: Series
    bars: list[Bar]
    height: int = HEIGHT
    floor: int = FLOOR
    top: int = TOP


def draw(series: Series) -> Chart:
    step = (100 - LEFT) / len(series.weeks)
    every = -(-len(series.weeks) // LABELS)
    bars = [
        Bar(
            week,
            x=f"{LEFT + step * (number + 0.15):.2f}%",
            middle=f"{LEFT + step * (number + 0.5):.2f}%",
            width=f"{step * 0.7:.2f}%",
            labelled=number % every == every // 2,
        )
        for number, week in enumerate(series.weeks)
    ]
    return Chart(series, bars)
