"""Laying the graph out as a tree: one column for a phone, and two sides of her for a wide screen."""

import unicodedata
from dataclasses import dataclass, field
from itertools import groupby

from memory.graph.models import Theme
from memory.graph.reading import Node

MOST_LEAVES = 5
ROW = 52
GAP = 16
PADDING = 24
LETTER = 7.8
"""The width of a Latin letter at the picture's size of type; a Chinese character is twice that."""


@dataclass(frozen=True)
class Box:
    kind: str
    text: str
    x: int
    y: int
    """Of its middle."""
    width: int
    node: Node | None = None

    @property
    def middle(self) -> int:
        return self.x + self.width // 2


@dataclass
class Picture:
    width: int
    height: int = 0
    boxes: list[Box] = field(default_factory=list)
    lines: list[tuple[str, str]] = field(default_factory=list)
    """Path and thickness."""


Branch = tuple[str, list[Node]]


def branches(nodes: list[Node]) -> list[Branch]:
    return [(str(Theme(theme).label), list(own)) for theme, own in groupby(nodes, lambda node: node.theme)]


def narrow(name: str, found: list[Branch]) -> Picture:
    picture = Picture(340)
    her = _box("her", name, 2, 24, 300)
    top = 56
    for label, nodes in found:
        theme = _branch(picture, label, nodes, top, theme_x=30, leaf_x=176, room=162)
        picture.lines.append((f"M16 {her.y}V{theme.y - 14}q0 14 14 14", "2"))
        top += ROW * len(nodes[:MOST_LEAVES]) + GAP
    picture.boxes.append(her)
    picture.height = top - GAP
    return picture


def wide(name: str, found: list[Branch]) -> Picture:
    picture = Picture(780)
    sides: dict[bool, list[Branch]] = {False: [], True: []}
    for branch in found:
        min(sides.values(), key=_height).append(branch)
    picture.height = max(map(_height, sides.values()))
    her = _box("her", name, 0, picture.height // 2, 120)
    her = Box(her.kind, her.text, (picture.width - her.width) // 2, her.y, her.width)
    for leftwards, side in sides.items():
        top = (picture.height - _height(side)) // 2
        for label, nodes in side:
            theme = _branch(picture, label, nodes, top, theme_x=466, leaf_x=616, room=162, leftwards=leftwards)
            picture.lines.append((_curve(her.middle, her.y, theme.x + leftwards * theme.width, theme.y), "2"))
            top += ROW * len(nodes[:MOST_LEAVES]) + GAP
    picture.boxes.append(her)
    return picture


def _height(side: list[Branch]) -> int:
    return sum(ROW * len(nodes[:MOST_LEAVES]) + GAP for _label, nodes in side) - GAP


def _branch(
    picture: Picture,
    label: str,
    nodes: list[Node],
    top: int,
    *,
    theme_x: int,
    leaf_x: int,
    room: int,
    leftwards: bool = False,
) -> Box:
    def placed(box: Box) -> Box:
        x = picture.width - box.x - box.width if leftwards else box.x
        picture.boxes.append(Box(box.kind, box.text, x, box.y, box.width, box.node))
        return picture.boxes[-1]

    leaves = nodes[:MOST_LEAVES]
    theme = placed(_box("theme", label, theme_x, top + ROW * len(leaves) // 2, leaf_x - theme_x - 14))
    for number, node in enumerate(leaves):
        text = " · ".join([node.name, *node.aliases[:1]])
        leaf = placed(_box("leaf", text, leaf_x, top + ROW * number + ROW // 2, room, node))
        ends = theme.x + (not leftwards) * theme.width, theme.y, leaf.x + leftwards * leaf.width, leaf.y
        picture.lines.append((_curve(*ends), f"{min(0.8 + node.weight**0.5, 5):.1f}"))
    return theme


def _curve(from_x: int, from_y: int, to_x: int, to_y: int) -> str:
    bend = (from_x + to_x) // 2
    return f"M{from_x} {from_y}C{bend} {from_y} {bend} {to_y} {to_x} {to_y}"


def _box(kind: str, text: str, x: int, y: int, room: int, node: Node | None = None) -> Box:
    while _width(text) + PADDING > room:
        text = text.removesuffix("…")[:-1].rstrip(" ·") + "…"
    return Box(kind, text, x, y, max(_width(text) + PADDING, 56), node)


def _width(text: str) -> int:
    return round(LETTER * sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text))
