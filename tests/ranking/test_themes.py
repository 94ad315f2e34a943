from collections import Counter

import numpy as np

from benchmarks.relevance import outcomes, probes
from memory.ranking import Candidate, rank, themes
from memory.ranking.themes import training
from providers.registry import local_embedder


def test_the_weights_are_those_of_the_examples_and_the_embedder():
    with np.load(themes.WEIGHTS) as saved:
        fitted_to = str(saved["digest"]), str(saved["embedder"])
    assert fitted_to == (training.digest(), local_embedder().id), "Run `weilu train_themes`."


def test_no_probe_is_trained_on():
    assert not {probe.line for probe in probes()} & {e.text for side in themes.SIDES for e in training.examples(side)}


def test_recall_of_the_held_out_probes_does_not_fall():
    counts = Counter(outcomes(probes()[1::2], local_embedder().embed))
    assert counts["found", True] >= 0.9 * counts["found", False]
    assert counts["stray", False] >= 2 * counts["stray", True]
    assert counts["idle", True] <= 2


def test_the_wording_alone_gives_a_theme_when_the_embedder_is_down():
    candidates = [Candidate(text, text, "profile", None) for text in ("我属马", "我有糖尿病", "我会拉二胡")]
    assert rank("有人送了一盒蜜餞", None, candidates) == ["我有糖尿病"]
