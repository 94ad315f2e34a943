"""The examples for the model of standing alone: those written for it, the classifier's own, and spoilt copies."""

import random
import re
from collections.abc import Iterator

from companion.builtin.classifiers import FACTS
from companion.builtin.examples import read_examples
from companion.builtin.lexicon import Lexicon, lexicon_of
from memory.understanding.breaks import tokens
from providers.text import fold

WRITTEN = 3.0
"""The weight of an example that was written for this model, beside 1 for any other."""


def standing_samples() -> Iterator[tuple[str, str, bool, float]]:
    """Language, folded text, whether it stands, and weight."""
    chooser = random.Random(0)
    written = read_examples("standing")
    scraps = [example for example in written if example.kind == "leaning"]
    for language, kind, text in written:
        yield language, fold(text), kind == "alone", WRITTEN
    for language, kind, text in (*read_examples(), *written):
        lexicon, folded = lexicon_of(language), fold(text)
        if kind in ("chat", "opinion", "fragment", "device", "question", "media"):
            yield language, folded, False, 1.0
        elif kind in FACTS:
            # With no subject, only the examples written for this model say which stand.
            yield language, folded, True, 1.0 if lexicon.has("me", folded) else 0.3
        if kind == "alone" or (kind in FACTS and lexicon.has("me", folded) and chooser.random() < 0.4):
            scrap = chooser.choice([example.text for example in scraps if example.language == language])
            for spoilt in _spoilt(folded, fold(scrap), lexicon, chooser):
                yield language, spoilt, False, 0.7


def _spoilt(folded: str, scrap: str, lexicon: Lexicon, chooser: random.Random) -> Iterator[str]:
    parts = tokens(folded, lexicon)
    # Cut off before the thing that it names.
    cuts = [word.start for word in parts[2:] if word.tag[0] == "n" and not lexicon.has("relation", word.text)]
    if cuts and not any(word.tag[0] == "n" and word.start < cuts[0] for word in parts):
        yield folded[: cuts[0]].strip()
    if unfinished := [word.end for word in parts[1:-1] if word.tag[0] in "dpc"]:
        yield folded[: chooser.choice(unfinished)]
    # She changes course in mid-clause.
    other = tokens(scrap, lexicon)
    if len(parts) > 3 and len(other) > 2:
        head, tail = chooser.choice(parts[1:-1]), chooser.choice(other[1:])
        yield folded[: head.start] + scrap[tail.start :]
    if chooser.random() < 0.3 and not re.search("[，,]", folded + scrap):
        yield scrap + lexicon.phrases["comma"] + folded[: parts[len(parts) // 2].start].strip()
