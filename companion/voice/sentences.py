"""Puts text that came in parts back together, and cuts it where playback stopped."""

import re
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


def beginning(text: str, share: float) -> str:
    """That share of a sentence, in whole words."""
    words = list(re.finditer(r"(?:[\u2e80-\U0003ffff](?<=\w)|[^\W\u2e80-\U0003ffff]+(?:['’]\w+)?)\W*", text))
    count = int(len(words) * share + 0.25)
    return text[: words[min(count, len(words)) - 1].end()].strip() if count > 0 else ""


def usual_seconds(text: str) -> float:
    return sum(0.24 if _is_wide(character) else 0.07 for character in text)


def _is_wide(character: str) -> bool:
    return character >= "\u2e80"
