"""Typed and recognised text, punctuated as print wants it. No word changes."""

import re
from collections.abc import Iterable

from providers.text import HAN, is_chinese

# Controls, zero-width marks and variation selectors: nothing to print, and XML takes some of them for errors.
_UNPRINTED = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff\ufffe\uffff"
    "\U000e0100-\U000e01ef]"
)
_WIDE = str.maketrans(",.!?;:()", "，。！？；：（）")
_CHINESE = f"(?:{HAN.pattern}|[，。！？；：、（）「」『』《》“”…])"
_NARROW_MARK = re.compile(rf"(?<={_CHINESE}) ?[,.!?;:]+|(?<![.\s])[,!?;:]+(?= ?{_CHINESE})|(?<=\d)[.!?]$")
_BRACKETED = re.compile(rf"\([^()]*{HAN.pattern}[^()]*\)")
_SPACE_AT_MARK = re.compile(" ?([，。！？；：、（）「」『』《》]) ?")
_CORNERS, _CURLS = str.maketrans("“”‘’", "「」『』"), str.maketrans("「」『』", "“”‘’")
_ENDED = re.compile(r"""[。！？…—；，、：.!?;,:～~][”’」』）)"']*$""")


def typeset(text: str, script: str) -> str:
    text = " ".join(_UNPRINTED.sub("", text).split())
    return _chinese(text, script) if is_chinese(text) else _english(text)


def paragraph(sentences: Iterable[str], script: str) -> str:
    """A sentence that someone typed may lack its full stop."""
    whole = ""
    for sentence in filter(None, (typeset(one, script) for one in sentences)):
        chinese = is_chinese(sentence)
        stop = "" if _ENDED.search(sentence) else "。" if chinese else "."
        whole += sentence + stop + ("" if chinese else " ")
    return whole.strip()


def _chinese(text: str, script: str) -> str:
    text = re.sub(r"\.{3,}|。{3,}|…+", "……", text)
    text = re.sub(rf"(?<={_CHINESE})-{{2,}}", "——", text)
    text = re.sub(r'"([^"]*)"', r"“\1”", text)
    text = re.sub(rf"'([^']*{HAN.pattern}[^']*)'", r"‘\1’", text)
    for pattern in (_BRACKETED, _NARROW_MARK):
        text = pattern.sub(lambda found: _widened(found[0]), text)
    if script == "zh-Hant":
        text = re.sub(r"(?<![A-Za-z])’|’(?![A-Za-z])|[“”‘]", lambda found: found[0].translate(_CORNERS), text)
    else:
        text = text.translate(_CURLS)
    return _SPACE_AT_MARK.sub(r"\1", text)


def _widened(marks: str) -> str:
    return f"（{marks[1:-1]}）" if marks.startswith("(") else marks.translate(_WIDE)


def _english(text: str) -> str:
    text = re.sub(r'(^|[\s(\[—])"', r"\1“", text.replace("...", "…").replace("--", "—")).replace('"', "”")
    return re.sub(r"(^|[\s(\[—“])'(?!\d\d|(?:em|til|cause|n)\b)", r"\1‘", text).replace("'", "’")
