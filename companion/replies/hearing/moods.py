"""How heavy a line is, so that grief is never met with small talk."""

import logging
import tomllib
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from companion.replies.lexicon import Line
from providers import registry
from providers.ports import ProviderError, Vectors

logger = logging.getLogger(__name__)

_NEIGHBOURS = 3
_MARGIN = 0.05
_NEAR_ENOUGH = 0.42
_SHORTEST = 8


def stated_mood(line: Line) -> str:
    """The key of the first mood that her words state and do not deny, or nothing."""
    lexicon = line.lexicon
    if line.has("danger.retold"):
        return ""
    for mood, pattern in lexicon.tables["moods"].items():
        for clause in line.clauses:
            match = pattern.search(clause.text)
            if match and not lexicon.finds("text.denying", clause.text[: match.start()]):
                return mood
    return ""


def is_painful(line: Line) -> bool:
    return stated_mood(line) in ("grief", "hardship") or line.has("listening.sensitive")


def sounds_heavy(line: Line) -> bool:
    """Whether it lies nearer the heavy examples than the light ones, for sorrow told without naming it. Blocks."""
    if len(line.folded) < _SHORTEST:
        return False
    try:
        examples, is_heavy = _examples()
        nearness = examples @ registry.local_embedder().embed([line.folded])[0]
    except ProviderError as error:
        logger.warning("Listening by patterns alone: %s", error)
        return False
    heavy, light = (float(np.sort(nearness[side])[-_NEIGHBOURS:].mean()) for side in (is_heavy, ~is_heavy))
    return heavy > _NEAR_ENOUGH and heavy - light > _MARGIN


@cache
def _examples() -> tuple[Vectors, NDArray[np.bool_]]:
    labelled = [
        (text, weight == "heavy")
        for tongue in ("zh", "en")
        for weight, texts in tomllib.loads(
            (files("companion.replies") / "examples" / f"{tongue}.toml").read_text("utf-8")
        ).items()
        for text in texts
    ]
    texts, labels = zip(*labelled, strict=True)
    return registry.local_embedder().embed(texts), np.array(labels)
