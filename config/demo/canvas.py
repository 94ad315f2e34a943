"""Flat shapes on a sheet of 300 by 200 units, in the manner of a paper cut."""

import io
import math
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageOps

WIDTH, HEIGHT = 300, 200
# Drawn at twice the final size, since Pillow does not smooth edges.
PIXELS_A_UNIT = 10
Point = tuple[float, float]


class Canvas:
    def __init__(self, top: str, bottom: str) -> None:
        wash = ImageOps.colorize(Image.linear_gradient("L"), top, bottom)
        self._image = wash.resize((WIDTH * PIXELS_A_UNIT, HEIGHT * PIXELS_A_UNIT), Image.Resampling.NEAREST)
        self._pen = ImageDraw.Draw(self._image, "RGBA")

    def shape(self, colour: str, *points: Point) -> None:
        self._pen.polygon(_scaled(points), colour)

    def box(self, colour: str, x: float, y: float, width: float, height: float) -> None:
        self.shape(colour, (x, y), (x + width, y), (x + width, y + height), (x, y + height))

    def oval(self, colour: str, x: float, y: float, across: float, down: float = 0, turn: float = 0) -> None:
        """A circle, unless `down` is given. `turn` is in degrees."""
        cos, sin = math.cos(math.radians(turn)), math.sin(math.radians(turn))
        rim = arc(0, 0, across, down or across)
        self.shape(colour, *((x + u * cos - v * sin, y + u * sin + v * cos) for u, v in rim))

    def line(self, colour: str, width: float, *points: Point) -> None:
        self._pen.line(_scaled(points), colour, round(width * PIXELS_A_UNIT), joint="curve")

    def hills(self, colour: str, level: float, height: float, phase: float) -> None:
        ridge = (
            (x, level - height * (math.sin(x / 41 + phase) + 0.4 * math.sin(x / 17 + 2 * phase)))
            for x in range(WIDTH + 1)
        )
        self.shape(colour, *ridge, (WIDTH, HEIGHT), (0, HEIGHT))

    def jpeg(self) -> bytes:
        file = io.BytesIO()
        self._image.reduce(2).save(file, "JPEG", quality=95)
        return file.getvalue()


def arc(x: float, y: float, across: float, down: float, start: int = 0, end: int = 360) -> list[Point]:
    """Clockwise from three o'clock, in degrees."""
    angles = map(math.radians, range(start, end + 1, 5))
    return [(x + across * math.cos(angle), y + down * math.sin(angle)) for angle in angles]


def _scaled(points: Sequence[Point]) -> list[Point]:
    return [(x * PIXELS_A_UNIT, y * PIXELS_A_UNIT) for x, y in points]
