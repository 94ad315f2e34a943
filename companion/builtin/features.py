"""What the classifiers see of a clause."""

from itertools import pairwise

from companion.builtin.lexicon import Lexicon, size
from memory.understanding.breaks import tokens


def plain(folded: str, lexicon: Lexicon) -> str:
    """Without what says nothing of a clause's kind: an opening 不过, or which word for "I" her dialect has."""
    return lexicon["dialect_me"].sub(lexicon.phrases["me"], lexicon["connective"].sub("", folded) or folded)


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
