"""How likely a clause is to ask for secrecy or forgetting, for wordings that no pattern lists."""

import json
import re
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from companion.privacy.lexicon import Lexicon
from providers import registry
from providers.ports import ProviderError

DATA = Path(__file__).parent / "data"
WEIGHTS = DATA / "weights.json"
KINDS = ("forget", "nothing", "seal")
BIAS = "bias"
WINDOW = 16
"""Characters of Chinese or words of English. A longer clause is run-on speech, whose two ends are judged apart."""
WORTH_EMBEDDING = 0.12
"""By its wording alone. Most of what she says falls short, and costs no embedding."""


def likeliest(clause: str, lexicon: Lexicon) -> tuple[str, float]:
    """The likelier of the two requests, and the chance that the clause is either."""
    parts, gap = units(clause, lexicon), "" if lexicon.chinese else " "
    pieces = [clause] if len(parts) <= WINDOW + 4 else [gap.join(parts[:WINDOW]), gap.join(parts[-WINDOW:])]
    return max((_judge(piece, lexicon) for piece in pieces), key=lambda guess: guess[1])


def features(clause: str, lexicon: Lexicon) -> set[str]:
    """Runs of her words, runs with cue words replaced by their class, and the classes in order."""
    marked = clause
    for cue, pattern in lexicon.cues.items():
        marked = pattern.sub(cue, marked)
    found = {BIAS}
    for text in (clause, marked):
        parts = ["^", *units(text, lexicon), "$"]
        found |= {" ".join(parts[at : at + n]) for n in (1, 2, 3) for at in range(len(parts) - n + 1)}
    cues = re.findall("[A-Z]", marked)
    return (found - {"^", "$"}) | {">".join(some) for n in (2, 3) for some in combinations(cues, n)}


def units(text: str, lexicon: Lexicon) -> list[str]:
    return re.findall(r"\w" if lexicon.chinese else r"[\w']+", text)


def _judge(text: str, lexicon: Lexicon) -> tuple[str, float]:
    """Each feature has weights for two models: of the wording alone, and of the wording with its meaning."""
    wording, meaning = _weights()
    alone, together = np.split(np.sum([wording[name] for name in features(text, lexicon) if name in wording], 0), 2)
    if (guess := _guess(alone))[1] < WORTH_EMBEDDING:
        return guess
    try:
        return _guess(together + registry.local_embedder().embed([text])[0] @ meaning)
    except ProviderError:
        return guess


def _guess(scores: NDArray[np.float64]) -> tuple[str, float]:
    forget, nothing, seal = np.exp(scores) / np.exp(scores).sum()
    return "forget" if forget > seal else "seal", float(1 - nothing)


@cache
def _weights() -> tuple[dict[str, list[float]], NDArray[np.float64]]:
    stored = json.loads(WEIGHTS.read_text("utf-8"))
    return stored["wording"], np.array(stored["meaning"])
