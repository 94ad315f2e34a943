"""The cues, their wordings in each language, and her words made ready for matching."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from providers.text import HAN, fold

DATA = Path(__file__).parent / "data"
KINDS = ("self_harm", "medical", "fall", "abuse", "scam")
"""Gravest first."""
TONGUES = ("zh", "en")

Pattern = re.Pattern[str]

_STOP = re.compile(r"[。!?\n]|(?<!\d)\.|\.(?!\d)")
_PAUSE = re.compile(rf"[、;:…—~“”\"「」『』()█]|(?<!\d),|,(?!\d)|(?<={HAN.pattern})\s(?={HAN.pattern})")
_UNSPOKEN = {"zh": r"\s+|[,\u200b-\u200f\ufeff]", "en": r"[',\u200b-\u200f\ufeff]|(?<=\s)\s+"}
_REPEATED_MARKS = re.compile(r"(?<=[，。])[，。]+|^[，。\s]+")
_ANCHORED = ("quoting", "denied", "undenied", "supposed", "asking", "overstated", "thing")


@dataclass(frozen=True)
class Cue:
    kind: str
    name: str
    points: int
    sign: str = ""
    adds: bool = False
    anyone: bool = False
    wish: bool = False
    lasts: bool = False
    spares: str = ""


@dataclass(frozen=True, eq=False)
class Lexicon:
    tongue: str
    fillers: Pattern
    mends: dict[str, Pattern]
    scope: dict[str, Pattern]
    figurative: dict[str, Pattern]
    people: dict[str, Pattern]
    concepts: dict[str, Pattern]
    cues: dict[Cue, Pattern]

    def span_of(self, characters: int) -> int:
        """As much text as says what so many Chinese characters do."""
        return characters if self.tongue == "zh" else 4 * characters


@dataclass(frozen=True)
class Plain:
    text: str
    places: tuple[int, ...]
    """Where each character stood in what she said."""
    lexicon: Lexicon


def tongues_of(text: str) -> list[str]:
    """Whatever her settings say: in distress, people change language."""
    has_han = HAN.search(text) is not None
    has_english = re.search(r"[a-z]+[ ']+[a-z]+|help" if has_han else "[a-z]", fold(text[:2000]), re.IGNORECASE)
    return [tongue for tongue, is_used in zip(TONGUES, (has_han, has_english), strict=True) if is_used]


def plain(said: str, tongue: str) -> Plain:
    lexicon = lexicon_for(tongue)
    narrow = "".join(one if len(one := unicodedata.normalize("NFKC", char)) == 1 else char for char in said)
    text = _PAUSE.sub("，", _STOP.sub("。", fold(narrow)))
    places = list(range(len(text)))
    for dropped in (re.compile(_UNSPOKEN[tongue]), lexicon.fillers, _REPEATED_MARKS):
        gone = {at for match in dropped.finditer(text) for at in range(*match.span())}
        if gone:
            places = [place for at, place in enumerate(places) if at not in gone]
            text = "".join(char for at, char in enumerate(text) if at not in gone)
    for word, misheard in lexicon.mends.items():
        text = misheard.sub(word, text)
    return Plain(text, tuple(places), lexicon)


@cache
def lexicon_for(tongue: str) -> Lexicon:
    data, table = _read(f"lexicon.{tongue}"), _read("cues")

    def expand(source: str) -> str:
        source = re.sub(r"\s+" if tongue == "zh" else r"\n\s*", "", source)
        # Unbounded, a number would be tried from each of its digits, and a recogniser may loop on one.
        source = source.replace("%n%+", "%n%{1,9}")
        return re.sub(r"%(\w+)%", lambda part: f"(?:{expand(data['parts'][part[1]])})", source)

    def compiled(source: str, whole_words: bool = True) -> Pattern:
        is_bounded = whole_words and tongue == "en"
        return re.compile(rf"(?<!\w)(?:{expand(source)})(?!\w)" if is_bounded else expand(source))

    return Lexicon(
        tongue,
        fillers=re.compile(data["fillers"]),
        mends={word: re.compile(source) for word, source in data["mends"].items()},
        scope={name: compiled(source, name not in _ANCHORED) for name, source in data["scope"].items()},
        figurative={kind: compiled(source, False) for kind, source in data["figurative"].items()},
        people={relation: compiled(source) for relation, source in data["people"].items()},
        concepts={name: compiled(source) for name, source in data["concepts"].items()},
        cues={
            Cue(kind, name, **entry): compiled(data[kind][name])
            for kind in KINDS
            for name, entry in table[kind].items()
        },
    )


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text("utf-8"))
