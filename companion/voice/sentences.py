"""Puts text that came in parts back together."""

from collections.abc import Iterable


def joined(parts: Iterable[str]) -> str:
    """Chinese takes no space between parts, but needs a comma where the break had no mark."""
    text = ""
    for part in filter(None, map(str.strip, parts)):
        if text and not (_is_wide(text[-1]) or _is_wide(part[0])):
            text += " "
        elif text and text[-1].isalnum() and part[0].isalnum():
            text += "，"
        text += part
    return text


def _is_wide(character: str) -> bool:
    return character >= "\u2e80"
