"""Finds the answer in what a language model wrote."""

import json
import re
from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError

from providers.ports import Shape, Unreadable

_NAMES = ("think", "thinking", "thought", "reasoning")
_TAGS = [f"<{slash}{name}>" for name in _NAMES for slash in ("", "/")]
_TAG = re.compile("|".join(_TAGS), re.IGNORECASE)
_OBJECT = re.compile(r"""\{\s*["']""")


class ReasoningFilter:
    """Removes reasoning blocks from a stream, wherever its chunks are cut."""

    def __init__(self) -> None:
        self._held = ""
        self._inside = False

    def feed(self, chunk: str) -> str:
        text, shown = self._held + chunk, ""
        while tag := _TAG.search(text):
            closing = tag[0].startswith("</")
            if not self._inside and not closing:
                shown += text[: tag.start()]
            elif not self._inside:
                shown = ""  # Some chat templates open the block in the prompt, so only its end is seen.
            self._inside, text = not closing, text[tag.end() :]
        cut = text.rfind("<")
        if cut < 0 or not any(tag.startswith(text[cut:].lower()) for tag in _TAGS):
            cut = len(text)
        self._held = text[cut:]
        return shown if self._inside else shown + text[:cut]

    def finish(self) -> str:
        return "" if self._inside else self._held


def read(text: str, shape: type[Shape]) -> Shape:
    """The one object of that shape, whatever fences, prose or reasoning surround it."""
    found: list[Shape] = []
    keys = {field.alias or name for name, field in shape.model_fields.items()}
    problem = "it holds no JSON object of the shape asked for"
    for candidate in _objects(text):
        # A shape whose fields all have defaults would accept any object, an error or the echoed schema too.
        if not keys & candidate.keys() or (candidate.get("type") == "object" and "properties" in candidate):
            continue
        try:
            found.append(shape.model_validate_json(json.dumps(candidate)))
        except ValidationError as error:
            problem = f"it does not fit {shape.__name__} ({', '.join(sorted({e['type'] for e in error.errors()}))})"
            found.clear()
            break
    if found and all(other == found[0] for other in found):
        return found[0]
    raise Unreadable(f"unreadable answer: {'it holds several that differ' if found else problem}")


def _objects(text: str) -> list[dict[str, Any]]:
    """Outermost objects only. A tag inside one of their strings is someone's words, and stays."""
    objects: list[dict[str, Any]] = []
    inside = broken = False
    for piece in _pieces(text):
        if isinstance(piece, dict):
            objects += [] if inside else [piece]
        elif not piece:
            broken = broken or not inside
        elif piece.startswith("</") and not inside:
            objects, broken = [], False
        else:
            inside = not piece.startswith("</")
    # What is whole inside a broken object must not pass for the answer.
    return [] if broken else objects


def _pieces(text: str) -> Iterator[dict[str, Any] | str]:
    """Objects and reasoning tags in order, with an empty string where an object does not parse."""
    decoder, landmark = json.JSONDecoder(strict=False), re.compile(f"{_TAG.pattern}|{_OBJECT.pattern}", re.IGNORECASE)
    position = 0
    while found := landmark.search(text, position):
        piece, position = found[0], found.end()
        if piece.startswith("{"):
            try:
                piece, position = decoder.raw_decode(text, found.start())
            except (ValueError, RecursionError):
                piece = ""
        yield piece
