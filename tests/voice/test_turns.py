import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.voice.sentences import joined
from companion.voice.turns import LONGEST_PIECE, PAUSE, PRE_ROLL, SHORTEST_SPEECH, TurnFinder, frames_in
from providers.ports import DETECTOR_FRAME


def found(runs, wait_ms=1500, finish=False):
    """Runs of (probability, frames). Each frame holds its own number; returns (numbers, ends_turn) for each piece."""
    finder = TurnFinder(wait_ms)
    probabilities = [probability for probability, count in runs for _ in range(count)]
    pieces = [finder.add(np.full(DETECTOR_FRAME, n, np.float32), p) for n, p in enumerate(probabilities)]
    pieces += [finder.finish()] if finish else []
    return [(piece.audio[::DETECTOR_FRAME].astype(int).tolist(), piece.ends_turn) for piece in pieces if piece]


@pytest.mark.parametrize("wait_ms", [500, 1500, 5000])
def test_a_turn_ends_after_the_wait_and_no_sooner(wait_ms):
    assert found([(1, 20), (0, frames_in(wait_ms) - 1)], wait_ms) == []
    assert [ends for _, ends in found([(1, 20), (0, frames_in(wait_ms))], wait_ms)] == [True]


def test_a_turn_carries_the_moments_before_and_after_it():
    assert found([(0, 100), (1, 20), (0, 100)]) == [(list(range(100 - PRE_ROLL, 120 + PAUSE)), True)]


def test_a_voice_that_trails_off_holds_the_turn_but_a_murmur_starts_none():
    assert found([(1, 10), (0.4, 100), (0, 10)]) == []
    assert found([(0.4, 100), (0, 100)], finish=True) == []


def test_clicks_never_add_up_to_a_turn():
    assert found([(1, 2), (0, 20)] * 30, finish=True) == []


def test_a_long_turn_is_cut_at_a_pause():
    first, second = found([(1, 400), (0, 20), (1, 50), (0, 60)])
    assert first == (list(range(400 + PAUSE)), False)
    assert second[1] and set(range(420, 470)) <= set(second[0])


def test_a_monologue_is_kept_every_few_minutes():
    pieces = found([(1, frames_in(600_000))], finish=True)
    assert sum(ends for _, ends in pieces) == 4
    assert [n for numbers, _ in pieces for n in numbers] == list(range(frames_in(600_000)))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(st.tuples(st.integers(SHORTEST_SPEECH, 900), st.integers(0, 200)), min_size=1, max_size=8),
    st.sampled_from([500, 1500, 5000]),
)
def test_every_frame_of_speech_is_handed_over_once_and_in_order(phrases, wait_ms):
    runs = [run for speech, pause in phrases for run in ((1, speech), (0, pause))]
    voiced = [bool(probability) for probability, count in runs for _ in range(count)]
    pieces = found(runs, wait_ms, finish=True)
    assert [n for numbers, _ in pieces for n in numbers if voiced[n]] == np.flatnonzero(voiced).tolist()
    assert max(len(numbers) for numbers, _ in pieces) <= LONGEST_PIECE + frames_in(wait_ms)
    assert pieces[-1][1]


@pytest.mark.parametrize(
    ("parts", "whole"),
    [
        (["我在厂里。", "修车床"], "我在厂里。修车床"),
        (["我在厂里", "修车床"], "我在厂里，修车床"),
        (["那是1975", "3月"], "那是1975 3月"),
        (["I was there.", " We mended lathes", ""], "I was there. We mended lathes"),
    ],
)
def test_parts_are_joined_as_their_language_is_written(parts, whole):
    assert joined(parts) == whole
