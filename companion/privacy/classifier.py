"""How likely a clause is to ask for secrecy or forgetting, for wordings that no pattern lists. It needs no embedder."""

import json
import re
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np

from companion.privacy.lexicon import Lexicon

DATA = Path(__file__).parent / "data"
KINDS = ("forget", "nothing", "seal")
BIAS = "bias"
WINDOW = 12
"""Characters of Chinese or words of English. A longer clause is run-on speech, whose two ends are judged apart."""


def likeliest(clause: str, lexicon: Lexicon) -> tuple[str, float]:
    """The likelier of the two requests, and the chance that the clause is either."""
    units, gap, weights = _units(clause, lexicon), "" if lexicon.chinese else " ", _weights(lexicon.tongue)
    pieces = [units] if len(units) <= WINDOW + 4 else [units[:WINDOW], units[-WINDOW:]]
    best = ("nothing", 0.0)
    for piece in pieces:
        odds = np.exp(np.sum([weights[name] for name in features(gap.join(piece), lexicon) if name in weights], axis=0))
        forget, nothing, seal = odds / odds.sum()
        best = max(best, ("forget" if forget > seal else "seal", float(1 - nothing)), key=lambda guess: guess[1])
    return best


def features(clause: str, lexicon: Lexicon) -> set[str]:
    """Runs of her words, runs with cue words replaced by their class, and the classes in order."""
    marked = clause
    for cue, pattern in lexicon.cues.items():
        marked = pattern.sub(cue, marked)
    found = {BIAS}
    for text in (clause, marked):
        units = ["^", *_units(text, lexicon), "$"]
        found |= {" ".join(units[at : at + n]) for n in (1, 2, 3) for at in range(len(units) - n + 1)}
    cues = re.findall("[A-Z]", marked)
    return (found - {"^", "$"}) | {">".join(some) for n in (2, 3) for some in combinations(cues, n)}


def weights_file(tongue: str) -> Path:
    return DATA / f"weights.{tongue}.json"


def _units(text: str, lexicon: Lexicon) -> list[str]:
    return re.findall(r"\w" if lexicon.chinese else r"[\w']+", text)


@cache
def _weights(tongue: str) -> dict[str, list[float]]:
    return dict(json.loads(weights_file(tongue).read_text("utf-8")))
