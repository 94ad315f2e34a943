import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.voice.sentences import joined
from companion.voice.turns import LONGEST_PIECE, PAUSE, PRE_ROLL, SHORTEST_SPEECH, TurnFinder, as_pcm, frames_in
from companion.voice.wording import spoken_form, trails_off
from providers.ports import DETECTOR_FRAME, SAMPLE_RATE


def cuts(runs):
    """Runs of (probability, frames). Each frame holds its own number."""
    finder = TurnFinder()
    probabilities = [probability for probability, count in runs for _ in range(count)]
    made = [finder.add(np.full(DETECTOR_FRAME, n, np.int16), p) for n, p in enumerate(probabilities)]
    return [cut for cut in (*made, finder.finish()) if cut]


def pieces(runs):
    return [np.round(cut.piece.audio[::DETECTOR_FRAME] * 32767).astype(int).tolist() for cut in cuts(runs)]


def test_a_turn_carries_the_moments_before_and_after_it():
    assert pieces([(0, 100), (1, 20), (0, 100)]) == [list(range(100 - PRE_ROLL, 120 + PAUSE))]


def test_a_murmur_is_recognised_with_the_turn_but_starts_none():
    assert 40 in pieces([(1, 10), (0, 30), (0.3, 5), (0, 30)])[0]
    assert pieces([(0.4, 100), (0, 100)]) == []


def test_clicks_never_add_up_to_a_turn():
    assert pieces([(1, 2), (0, 20)] * 30) == []


def test_a_long_turn_is_cut_at_a_pause():
    first, second = pieces([(1, 400), (0, 20), (1, 50), (0, 60)])
    assert first == list(range(400 + PAUSE))
    assert set(range(410, 470)) <= set(second)


def test_silence_is_counted_from_where_her_voice_stopped_and_not_where_the_detector_did():
    audio = np.random.default_rng(0).normal(0, 0.002, 30 * DETECTOR_FRAME).astype(np.float32)
    audio[:8000] *= 50
    finder = TurnFinder()
    for index, frame in enumerate(as_pcm(audio).reshape(-1, DETECTOR_FRAME)):
        finder.add(frame, float(index < 19))
    assert finder.silence == pytest.approx(len(audio) - 8000, abs=SAMPLE_RATE // 100)


def test_speech_with_no_pause_is_still_kept_in_parts():
    parts = [cut.part for cut in cuts([(1, frames_in(600_000))]) if cut.part is not None]
    assert max(map(len, parts)) <= 95 * SAMPLE_RATE
    assert np.concatenate(parts)[::DETECTOR_FRAME].tolist() == list(range(frames_in(600_000)))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.integers(SHORTEST_SPEECH, 900), st.integers(0, 400)), min_size=1, max_size=8))
def test_every_frame_of_speech_is_handed_over_once_and_in_order(phrases):
    runs = [run for speech, pause in phrases for run in ((1, speech), (0, pause))]
    voiced = [bool(probability) for probability, count in runs for _ in range(count)]
    found = pieces(runs)
    assert [n for numbers in found for n in numbers if voiced[n]] == np.flatnonzero(voiced).tolist()
    assert max(map(len, found)) <= LONGEST_PIECE + PAUSE


@pytest.mark.parametrize(
    "text", ["进了厂，然後。", "他叫那个……", "我想说的就是", "因为呢，", "We left, and then.", "It was, um"]
)
def test_these_trail_off(text):
    assert trails_off(text)


@pytest.mark.parametrize(
    "text", ["然后就回家了。", "嗯。", "I think so.", "We were poor back then.", "I joined the band."]
)
def test_these_do_not(text):
    assert not trails_off(text)


@pytest.mark.parametrize(
    ("caption", "language", "spoken"),
    [
        ("请马上打120，或者打 110或12356。", "zh-Hans", "请马上打幺二零，或者打 幺幺零或幺二三五六。"),
        ("請撥打1925，或是119救護車。", "zh-Hant", "請撥打一九二五，或是一一九救護車。"),
        ("Call 116 123 or 999.", "en", "Call one one six one two three or nine nine nine."),
        ("1958年一亩打120斤，厂里有110人。", "zh-Hans", "1958年一亩打120斤，厂里有110人。"),
    ],
)
def test_a_number_to_ring_is_said_digit_by_digit(caption, language, spoken):
    assert spoken_form(caption, language) == spoken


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
