"""How likely a clause is to decline a topic, for wordings that no pattern lists. It needs no embedder."""

import json
import math
import re
from functools import cache
from itertools import combinations
from pathlib import Path

from companion.replies.lexicon import Lexicon
from providers.recent import recent

FOLDER = Path(__file__).parent
BIAS = "bias"
_A_BREATH = 4
_MOST_CUES = 24
"""Every triple of them is a feature, and run-on speech may have thousands."""
_WINDOW = {True: 14, False: 12}
"""Characters of Chinese or words of English. Longer clauses are run-on speech, whose two ends are judged apart."""


@recent(8192)
def likelihood(clause: str, lexicon: Lexicon) -> float:
    units, size = _units(clause, lexicon), _WINDOW[lexicon.chinese]
    gap, weights = "" if lexicon.chinese else " ", _weights(lexicon.chinese)
    pieces = [clause] if len(units) <= size + 4 else [gap.join(units[:size]), gap.join(units[-size:])]
    pieces += [part for part in lexicon["refusal.breath"].split(clause) if len(_units(part, lexicon)) >= _A_BREATH]
    logit = max(sum(weights.get(name, 0) for name in features(piece, lexicon)) for piece in pieces)
    return 1 / (1 + math.exp(-logit))


def features(clause: str, lexicon: Lexicon) -> set[str]:
    """Runs of her words, runs with cue words replaced by their class, and the classes in order."""
    marked = clause
    for cue, pattern in lexicon.tables["cues"].items():
        marked = pattern.sub(cue, marked)
    found = {BIAS}
    for text in (clause, marked):
        units = ["^", *_units(text, lexicon), "$"]
        found |= {" ".join(units[at : at + n]) for n in (1, 2, 3) for at in range(len(units) - n + 1)}
    cues = re.findall("[A-Z]", marked)[:_MOST_CUES]
    return (found - {"^", "$"}) | {">".join(some) for n in (2, 3) for some in combinations(cues, n)}


def weights_file(chinese: bool) -> Path:
    return FOLDER / f"weights.{'zh' if chinese else 'en'}.json"


def _units(text: str, lexicon: Lexicon) -> list[str]:
    return re.findall(r"\w" if lexicon.chinese else r"[\w']+", text)


@cache
def _weights(chinese: bool) -> dict[str, float]:
    return dict(json.loads(weights_file(chinese).read_text("utf-8")))
