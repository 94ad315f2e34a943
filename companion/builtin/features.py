"""What the classifiers see of a clause, and of a gap between two words."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from companion.builtin.lexicon import Lexicon, size
from providers.text import Word, words


def plain(folded: str, lexicon: Lexicon) -> str:
    """Without what says nothing of a clause's kind: an opening 不过, or which word for "I" her dialect has."""
    return lexicon["dialect_me"].sub(lexicon.phrases["me"], lexicon["connective"].sub("", folded) or folded)


def tokens(folded: str, lexicon: Lexicon) -> list[Word]:
    if lexicon.language == "zh":
        return [word for word in words(folded) if word.text.strip()]
    # English has no tagger here; a word's ending stands in for its part of speech.
    return [Word(found[0], found[0][-2:], *found.span()) for found in re.finditer(r"[\w'-]+", folded)]


def clause_features(folded: str, lexicon: Lexicon) -> set[str]:
    parts = tokens(folded, lexicon)
    texts = ["^", *(word.text for word in parts), "$"]
    cues = [cue for cue in lexicon.cues if lexicon.has(cue, folded)]
    found = {f"w {text}" for text in texts[1:-1]} | {f"w {a} {b}" for a, b in pairwise(texts)}
    found |= {f"cue {a} {b}" for a in cues for b in cues if a <= b}
    found |= {f"cue {cue} {texts[1]}" for cue in cues}
    found.add(f"size {min(size(folded) // 2, 6)}")
    if lexicon.language == "en":
        return found | {f"end {word.tag}" for word in parts} | {f"stem {word.text[:4]}" for word in parts}
    tags = ["^", *(word.tag for word in parts), "$"]
    found |= {f"t {a} {b}" for a, b in pairwise(tags)} | {f"tw {a} {b}" for a, b in zip(texts, tags[1:], strict=False)}
    if not any(tag.startswith("v") for tag in tags):
        found.add("verbless")
    marked = "^" + lexicon["relation"].sub("R", folded) + "$"
    return found | {marked[at : at + n] for n in (1, 2, 3) for at in range(len(marked) - n + 1)}


def gap_features(parts: Sequence[Word]) -> Iterator[set[str]]:
    """One set for the gap before each word but the first."""
    edge = Word("#", "#", 0, 0)
    padded = [edge, *parts, edge]
    for far_left, left, right, far_right in zip(padded, padded[1:], padded[2:], padded[3:], strict=False):
        yield {
            f"l {left.text}",
            f"r {right.text}",
            f"ll {far_left.text}",
            f"rr {far_right.text}",
            f"lc {left.text[-1]}",
            f"rc {right.text[0]}",
            f"lt {left.tag}",
            f"rt {right.tag}",
            f"lr {left.text} {right.text}",
            f"l2 {far_left.text} {left.text}",
            f"r2 {right.text} {far_right.text}",
            f"tt {left.tag} {right.tag}",
            f"tw {left.tag} {right.text}",
            f"wt {left.text} {right.tag}",
            f"lt2 {far_left.tag} {left.tag}",
            f"rt2 {right.tag} {far_right.tag}",
            f"rwt {right.text} {far_right.tag}",
            f"ltt {far_left.tag} {left.tag} {right.tag}",
            f"rtt {left.tag} {right.tag} {far_right.tag}",
        }
