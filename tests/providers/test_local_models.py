from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

from providers import registry
from providers.local import catalogue, sensevoice, store, voices
from providers.local.whisper import Whisper
from providers.ports import DETECTOR_FRAME, SAMPLE_RATE
from providers.sound import audio
from providers.sound.hearing import Heard, letters
from providers.sound.windows import speech_windows
from tests.support import speech

TIME = np.arange(4 * SAMPLE_RATE) / SAMPLE_RATE
NOISE = np.random.default_rng(0).normal(size=len(TIME))
NOT_SPEECH = {
    "nothing": np.zeros(0),
    "silence": np.zeros(len(TIME)),
    "not numbers": np.full(len(TIME), np.nan),
    "faint hiss": 0.001 * NOISE,
    "loud hiss": 0.3 * NOISE,
    "knocks": 0.5 * NOISE * np.exp(-40 * (TIME % 0.5)),
    "hum": sum(0.2 / n * np.sin(2 * np.pi * 50 * n * TIME) for n in range(1, 8)),
    "tune": sum(0.2 / n * np.sin(2 * np.pi * 220 * n * 2 ** (TIME // 0.4 % 5 / 6) * TIME) for n in range(1, 6)),
}


def test_the_embedder_finds_the_same_meaning_across_scripts_and_languages():
    texts = ["我晚上喜欢散步", "我晚上喜歡散步", "I like a walk in the evening", "工厂的车床坏了"]
    vectors = registry.local_embedder().embed(texts)
    _, traditional, english, lathe = vectors @ vectors[0]
    assert min(traditional, english) > 0.8 > 0.4 > lathe


def test_a_vector_does_not_depend_on_the_rest_of_its_batch():
    texts = ["很长" * 5000, "", "\ud800\0", *(f"第{number}件事" for number in range(20))]
    vectors = registry.local_embedder().embed(texts)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert vectors[-1] @ registry.local_embedder().embed(texts[-1:])[0] > 0.995
    assert registry.local_embedder().embed([]).shape == (0, 384)


def test_the_detector_follows_a_stream():
    detector, stream = registry.voice_detector(), np.concatenate([speech.silence(1), speech.say(speech.WALK)])
    frames = stream[: len(stream) // DETECTOR_FRAME * DETECTOR_FRAME].reshape(-1, DETECTOR_FRAME)
    detector.probability(np.full(DETECTOR_FRAME, np.nan, np.float32))
    voiced = np.array([detector.probability(frame) > 0.5 for frame in frames])
    assert not voiced[:30].any()
    assert voiced[32:].mean() > 0.7


@pytest.mark.parametrize("sound", NOT_SPEECH)
def test_nothing_is_heard_where_nothing_was_said(sound):
    assert Whisper("zh").transcribe(NOT_SPEECH[sound].astype(np.float32), ["小芳"]).text == ""


def test_a_soft_voice_is_heard_and_hints_do_not_leak():
    heard = Whisper("zh").transcribe(0.02 * speech.say(speech.WALK), ["小芳", "周师傅", "<|en|>"])
    assert (letters(heard.text), heard.doubtful) == (speech.WALK, False)


def test_a_long_recording_loses_nothing():
    lines = [speech.WALK, speech.FACTORY_STORY, speech.WALK]
    heard = Whisper("zh").transcribe(np.concatenate([speech.recording([line], pause=12) for line in lines]))
    assert (letters(heard.text), heard.doubtful) == (letters("".join(lines)), False)


def test_speech_that_whisper_passes_over_is_found_and_heard_again(monkeypatch):
    decode, both = Whisper._decode, np.concatenate([speech.say(speech.WALK)] * 2)

    def stop_early(self, encoded, seconds, prompt):
        return Heard(speech.WALK, confidence=0.9) if seconds > 7 else decode(self, encoded, seconds, prompt)

    monkeypatch.setattr(Whisper, "_decode", stop_early)
    assert letters(Whisper("zh").transcribe(both).text) == speech.WALK * 2


def test_unbroken_speech_is_cut_into_windows_without_loss():
    unbroken = np.tile(speech.say(speech.FACTORY_STORY), 5)
    windows = list(speech_windows(unbroken, 20))
    assert max(map(len, windows)) <= 20 * SAMPLE_RATE
    joined = np.concatenate(windows)
    assert np.array_equal(np.trim_zeros(joined), np.trim_zeros(unbroken))


def test_garbled_speech_is_doubtful():
    assert Whisper("zh").transcribe(speech.say(speech.WALK)[::-1]).doubtful


def test_the_english_voice_is_understood_by_the_english_recogniser(monkeypatch):
    # Piper varies each reading at random, and takes no seed.
    monkeypatch.setattr(voices, "SynthesisConfig", partial(voices.SynthesisConfig, noise_scale=0, noise_w_scale=0))
    spoken = registry.synthesiser("en", remote_allowed=False).speak("I worked in a factory. I liked it.")
    samples = audio.decode(audio.to_wav(spoken.samples, spoken.rate), SAMPLE_RATE).samples
    assert "factory" in registry.recogniser("english", remote_allowed=False).transcribe(samples).text


def test_voices_take_any_text_as_text():
    for voice in (registry.synthesiser("en", remote_allowed=False), registry.last_resort_synthesiser("zh-Hant")):
        assert len(voice.speak("--help [[\0").samples) > 1000
        assert len(voice.speak("……").samples) == 0


@pytest.mark.parametrize(
    ("has_sense_voice", "recogniser", "fit"), [(True, "sense-voice-small", "good"), (False, "whisper-small", "rough")]
)
def test_her_dialect_selects_the_recogniser(tmp_path, monkeypatch, request, has_sense_voice, recogniser, fit):
    monkeypatch.setenv("WEILU_CACHE", str(tmp_path))
    folder = store.folder(catalogue.SENSE_VOICE)
    (folder if has_sense_voice else folder.with_name(f"{folder.name}.unavailable")).mkdir(parents=True)
    registry.reset()
    request.addfinalizer(registry.reset)
    assert registry.recogniser("cantonese", remote_allowed=False).id == recogniser
    assert registry.recogniser("english", remote_allowed=False).id == "whisper-small"
    assert [registry.dialect_fit(dialect) for dialect in ("mandarin", "english", "hakka")] == [fit, "good", "none"]


@pytest.mark.parametrize(
    ("language", "scores", "text", "doubtful"),
    [
        ("zh", [], "好的。", False),
        ("zh", [-2.0], "好的。", True),
        ("ja", [], "好的。", True),
        ("nospeech", [], "", False),
    ],
)
def test_sense_voice_results_are_judged(monkeypatch, language, scores, text, doubtful):
    """Against a stand-in with the fields of sherpa-onnx's result, not the model."""
    result = SimpleNamespace(text="好的。", lang=f"<|{language}|>", ys_log_probs=scores)
    stream = SimpleNamespace(accept_waveform=lambda rate, samples: None, result=result)
    model = SimpleNamespace(create_stream=lambda: stream, decode_stream=lambda stream: None)
    monkeypatch.setattr(sensevoice, "_load", lambda: model)
    heard = sensevoice.SenseVoice().transcribe(speech.say(speech.WALK))
    assert (heard.text, heard.doubtful) == (text, doubtful)
