import asyncio

import numpy as np
import pytest

from providers import registry
from providers.ports import SAMPLE_RATE, Unreadable
from providers.sound import audio
from tests.support import speech
from tests.support.openai_server import Reply, vector
from tests.voice.fakes import until


def hear(server, *answers, hints=()):
    server.script(*answers, route="transcriptions")
    return registry.recogniser("mandarin", remote_allowed=True).transcribe(speech.say(speech.WALK), hints)


def test_vectors_come_back_in_order_at_unit_length(server):
    texts = [f"第{number}件事" for number in range(23)]
    expected = np.array([vector(text) for text in texts])
    vectors = registry.embedder(remote_allowed=True).embed(texts)
    assert np.allclose(vectors, expected / np.linalg.norm(expected, axis=1, keepdims=True))


@pytest.mark.parametrize("body", [b'{"data": []}', b'{"data": [{"embedding": [0, 0]}]}', b"<html>"])
def test_bad_vectors_are_an_error_and_never_swapped_for_local_ones(server, body):
    server.script(Reply(body=body), route="embeddings")
    with pytest.raises(Unreadable):
        registry.embedder(remote_allowed=True).embed(["散步"])


def test_without_consent_no_adapter_is_remote(server):
    chosen = [
        registry.embedder(remote_allowed=False),
        registry.recogniser("mandarin", remote_allowed=False),
        registry.synthesiser("en", remote_allowed=False),
    ]
    assert not any(adapter.id.startswith("remote/") for adapter in chosen)


def test_speech_is_sent_as_wav_with_its_language_and_names(server):
    heard = hear(server, "我和小芳去散步,很好", hints=["小芳"])
    assert (heard.text, heard.doubtful) == ("我和小芳去散步，很好", False)
    sent = server.requests[0].body
    assert (sent["file"][:4], sent["language"], sent["prompt"]) == (b"RIFF", "zh", "小芳")


def test_silence_is_never_sent(server):
    server.script("谢谢", route="transcriptions")
    heard = registry.recogniser("mandarin", remote_allowed=True).transcribe(np.zeros(SAMPLE_RATE * 3, np.float32))
    assert (heard.text, server.requests) == ("", [])


@pytest.mark.parametrize(
    ("answer", "text", "doubtful"),
    [
        (Reply("我去散步", logprob=-1.2), "我去散步", True),
        ("謝謝觀看！", "", False),
        ("字幕由Amara.org社区提供", "", False),
        ("(音乐) ♪", "", False),
        ("(我不舒服)", "我不舒服", True),
        ("我去散步。请不吝点赞 订阅 转发", "我去散步。", True),
        ("我去" + "散步" * 30, "我去散步散步", True),
        ("救命" * 30, "救命救命", True),
        ("对对对，救命救命救命！", "对对对，救命救命救命！", False),
        ("电视的字幕太小了。谢谢你。", "电视的字幕太小了。谢谢你。", False),
        ("我以前在电影厂做字幕制作。", "我以前在电影厂做字幕制作。", False),
        ("Thank you for watching my cat. It cost 3.50.", "Thank you for watching my cat. It cost 3.50.", False),
    ],
)
def test_what_a_recogniser_makes_up_goes_and_what_she_may_have_said_stays(server, answer, text, doubtful):
    heard = hear(server, answer)
    assert (heard.text, heard.doubtful) == (text, doubtful)


def test_names_read_back_are_not_her_words(server):
    heard = hear(server, lambda request: request.body.get("prompt", "我去散步"), hints=["小芳", "老周"])
    assert heard.text == "我去散步"


def test_a_model_without_the_verbose_format_is_asked_plainly(server):
    server.lacks = ("verbose_json",)
    assert [hear(server, "我去散步").confidence for _ in range(2)] == [None, None]
    assert [request.format for request in server.requests] == ["verbose_json", "json", "json"]


def test_the_local_recogniser_stands_in(server):
    assert speech.WALK in hear(server, Reply(status=401)).text


def test_the_remote_voice_keeps_its_rate(server):
    spoken = registry.synthesiser("zh-Hans", remote_allowed=True).speak("您好")
    assert (spoken.rate, len(spoken.samples), spoken.samples.dtype) == (24_000, 6000, np.float32)
    assert server.requests[0].body["input"] == "您好"


def test_the_local_voice_stands_in_and_the_failed_one_is_rested(server):
    server.script(Reply(body=b'{"error": "not audio"}'), route="speech")
    voice = registry.synthesiser("en", remote_allowed=True)
    assert [voice.speak("Hello.").rate for _ in range(2)] == [22_050, 22_050]
    assert len(server.requests) == 1


@pytest.mark.parametrize("size", [7, 4801])
async def test_wav_is_played_as_it_arrives_however_it_is_cut(size):
    tone = (0.3 * np.sin(np.arange(6000) * 0.1)).astype(np.float32)
    wav = audio.to_wav(tone, 22_050) + b"LIST\4\0\0\0tail"

    async def arriving():
        for start in range(0, len(wav), size):
            yield wav[start : start + size]

    chunks = [chunk async for chunk in audio.decode_stream(arriving())]
    assert len(chunks) > 2 and {chunk.rate for chunk in chunks} == {22_050}
    assert np.allclose(np.concatenate([chunk.samples for chunk in chunks]), tone, atol=1e-4)


async def test_a_call_streams_at_her_pace_and_falls_back(server):
    voice = registry.synthesiser("en", remote_allowed=True)
    assert {chunk.rate async for chunk in voice.stream("Hello.", 0.8)} == {24_000}
    assert server.requests[0].body["speed"] == 0.8
    server.script(Reply(status=401), route="speech")
    assert {chunk.rate async for chunk in voice.stream("Hello.")} == {22_050}


async def test_a_piece_that_is_no_longer_wanted_is_abandoned(server):
    server.script(Reply(hang=True), "谢谢观看", route="transcriptions")
    recogniser, piece = registry.recogniser("mandarin", remote_allowed=True), speech.say(speech.WALK)
    stale = asyncio.create_task(recogniser.recognise(piece))
    await until(lambda: server.requests)
    stale.cancel()
    await until(server.requests[0].abandoned.is_set)
    assert (await recogniser.recognise(piece)).text == ""


def test_every_local_voice_follows_her_pace():
    for voice in (registry.synthesiser("en", remote_allowed=False), registry.last_resort_synthesiser("en")):
        slow, fast = (len(voice.speak("I worked in a factory.", speed).samples) for speed in (0.7, 1.4))
        assert slow > 1.3 * fast
