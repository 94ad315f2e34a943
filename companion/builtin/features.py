"""What the classifiers see of a clause."""

from itertools import pairwise

from companion.builtin.lexicon import Lexicon, size
from memory.understanding.breaks import tokens
from providers.text import Word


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


def standing_features(folded: str, lexicon: Lexicon) -> set[str]:
    """A statement's shape more than its matter: how it opens and ends, and what it names."""
    parts = tokens(lexicon["relation"].sub(lexicon.phrases["relative"], folded), lexicon)
    # A word of grammar stands for itself, and any other for its part of speech.
    shapes = ["^", *(word.text if _is_grammar(word, lexicon) else word.tag[:2] for word in parts), "$"]
    found = {f"s {' '.join(shapes[at : at + n])}" for n in (1, 2, 3) for at in range(len(shapes) - n + 1)}
    found |= {f"w {word.text}" for word in parts} | {f"last {folded[-n:]}" for n in (1, 2)}
    named = lexicon.content_words(lexicon["empty_words"].sub(" ", folded))
    nouns = sum(word.text in named and word.tag[0] in "nsjl" for word in parts)
    mine = "mine" if lexicon.has("me", folded) else "unsaid"
    found |= {
        f"{mine} named {min(len(named), 3)}",
        f"{mine} nouns {min(nouns, 2)}",
        f"size {min(size(folded) // 3, 6)}",
    }
    return found | {f"{mine} {cue}" for cue in lexicon.cues if lexicon.has(cue, folded)}


def _is_grammar(word: Word, lexicon: Lexicon) -> bool:
    return (word.tag[0] in "rdpcuyx" and lexicon.language == "zh") or not lexicon.content_words(word.text)
