"""The socket on the real stack: Daphne, PostgreSQL and Silero, with providers on loopback."""

import http.client
from contextlib import closing, suppress
from urllib.parse import urlsplit

import numpy as np
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from companion.voice.line import ready_tone
from companion.voice.partner import MAX_TYPED_CHARACTERS
from config.embedded.web import MAX_MESSAGE_BYTES
from core.custody import personal_data
from core.models import Conversation, Speaker, Turn
from devices import pairing
from devices.browser import wire
from devices.models import Device
from tests.devices.conftest import SENTENCES, eventually, managing, speak_slowly
from tests.support import speech
from tests.support.call_client import Tablet
from tests.support.factories import ElderFactory


def hers():
    return list(Turn.objects.filter(speaker=Speaker.ELDER).order_by("said_at").values_list("text", flat=True))


def its_words():
    return list(Turn.objects.filter(speaker=Speaker.COMPANION).order_by("said_at").values_list("text", flat=True))


def kinds(call):
    return [message["type"] for message in call.messages]


def refused(tablet, **options):
    with pytest.raises(InvalidStatus) as refusal, tablet.call(**options):
        pass
    return refusal.value.response.status_code == 403


def test_she_speaks_hears_a_reply_and_says_goodbye(tablet, scope):
    with tablet.call() as call:
        first = call.say(speech.say(speech.WALK))
        last = call.type("再见")
    assert last.ended == "farewell"
    assert "散步" in first.heard
    assert np.abs(np.frombuffer(first.audio, "<i2")).max() > 1000
    conversation = scope.elder.conversations.get()
    texts = conversation.turns.order_by("sequence").values_list("text", flat=True)
    assert list(texts) == [first.heard, first.reply, "再见", last.reply]
    assert conversation.ended_at and conversation.device_id == Device.objects.get().pk


def test_the_ready_tone_comes_once_and_only_when_asked_for(tablet):
    with tablet.call() as call:
        pass
    assert not {"tone", "audio", "sentence"} & set(kinds(call))
    with tablet.call() as call:
        call.send(type="wake")
        call.send(type="wake")
        assert call.expect("tone")["rate"] == ready_tone().rate
        assert call.receive()["pcm"] == wire.pcm(ready_tone().samples)
    assert kinds(call).count("tone") == 1 and "sentence" not in kinds(call)


def test_an_interrupted_reply_is_kept_as_far_as_it_was_played(tablet, providers):
    speak_slowly(providers)
    with tablet.call() as call:
        call.send(type="text", text="我养了一只猫")
        call.send(type="played", id=call.expect("sentence")["id"])
        second = call.expect("sentence")
        heard = 0
        while heard < 4000:
            heard += len(call.expect("audio")["pcm"]) / 2 / second["rate"] * 1000
            call.send(type="playing", id=second["id"], ms=heard)
        call.send(type="interrupt")
        cut = call.expect("cut")
    assert "audio" not in kinds(call)[call.messages.index(cut) :]
    assert cut["id"] == second["id"] and SENTENCES[1].startswith(cut["text"]) and 2 < len(cut["text"]) < 6
    assert its_words() == [SENTENCES[0] + cut["text"]]


def test_a_reply_that_never_played_is_not_kept(tablet):
    with tablet.call() as call:
        call.send(type="text", text="我养了一只猫")
        call.expect("finished")
        call.drop()
    eventually(Conversation.objects.exclude(ended_at=None).exists)
    assert hers() and not its_words()


@pytest.mark.parametrize(("mode", "turns"), [("realtime", 2), ("auto", 1)])
def test_her_speech_stops_a_reply_only_where_echo_is_cancelled(tablet, providers, mode, turns):
    speak_slowly(providers)
    with tablet.call(mode=mode) as call:
        call.send(type="text", text="我养了一只猫")
        call.expect("audio")
        call.play(speech.say(speech.WALK))
        if mode == "realtime":
            call.expect("cut")
    assert len(hers()) == turns


def test_a_held_turn_outlasts_any_pause_and_ends_on_release(tablet):
    with tablet.call(mode="manual") as call:
        call.play(np.concatenate([speech.say(speech.WALK), speech.silence(6), speech.say(speech.WALK)]))
        call.send(type="end_turn")
        assert call.exchange().reply
    assert len(hers()) == 1


def test_her_words_survive_a_dropped_socket_and_a_cancelled_handler(tablet):
    with tablet.call() as call:
        call.play(speech.say(speech.WALK))
        call.expect("state", state="hearing")
        call.socket.ping().wait()
        call.drop()
    eventually(Conversation.objects.exclude(ended_at=None).exists)
    assert len(hers()) == 1 and "散步" in hers()[0]


def test_silence_noise_and_an_empty_call_leave_nothing(tablet):
    with tablet.call():
        pass
    with tablet.call() as call:
        hum = 0.2 * np.sin(np.arange(48_000) * 2 * np.pi * 100 / 16_000)
        call.play(np.concatenate([speech.silence(3), np.random.default_rng(1).normal(0, 0.1, 48_000), hum]))
    assert not Conversation.objects.exists()


def test_only_a_paired_device_on_our_own_page_may_call(server, tablet):
    stranger = Tablet(server)
    assert refused(stranger)
    stranger.cookie = ""
    assert refused(stranger)
    for origin in ("", "null", "https://elsewhere.example", "http://127.0.0.1:1"):
        assert refused(tablet, origin=origin)
    assert refused(tablet, path="/ws/unknown/")


def test_erasing_her_ends_a_live_call(tablet, scope):
    with tablet.call() as call:
        personal_data.erase_elder(scope)
        assert call.expect("ended")["reason"] == "revoked"
    assert refused(tablet)


def test_a_second_call_replaces_the_first(tablet):
    with tablet.call() as first, tablet.call() as second:
        assert first.expect("ended")["reason"] == "replaced"
        assert second.type("我养了一只猫").reply


def test_without_consent_she_can_chat_and_nothing_is_kept(server, providers):
    tablet = Tablet(server)
    pairing.pair(managing(ElderFactory(consents=[])), tablet.code)
    with tablet.call() as call:
        assert call.type("我养了一只猫").reply
    consents = dict.fromkeys(["keeps_words", "keeps_voice", "outside_services"], False)
    assert call.messages[0] == {"type": "consents", **consents}
    assert not providers.requests
    assert not Turn.objects.exists()


def test_bad_frames_get_an_error_and_the_call_goes_on(tablet):
    malformed = ["{", "[]", "[" * 20_000, '{"type":"text"}', '{"type":"text","text":"\\ud800"}', '{"type":[]}', b"odd"]
    malformed += ['{"type":"listen","mode":"loud"}', '{"type":"playing","id":1,"ms":-1}', '{"type":"playing","id":1}']
    with tablet.call() as call:
        for frame in malformed:
            call.socket.send(frame)
            assert call.expect("error")["code"] == "malformed"
        for size in (wire.MAX_MESSAGE_BYTES + 2, MAX_MESSAGE_BYTES):
            call.socket.send(bytes(size))
            assert call.expect("error")["code"] == "oversized"
        call.send(type="played", id=7)
        call.send(type="end_turn")
        assert call.type("字" * (MAX_TYPED_CHARACTERS + 1)).error == "too_long"
        assert call.type("我养了\0一只猫").reply
    assert len(hers()) == 1


def test_a_client_that_sends_too_much_is_told_so(tablet):
    with tablet.call() as call:
        with suppress(ConnectionClosed):
            for _ in range(2500):
                call.send(type="interrupt")
        assert call.expect("error")["code"] == "flooding"
        assert call.expect("ended")["reason"] == "overloaded"


@pytest.mark.parametrize(("frame", "count"), [(b"\0\0", 30_000), (bytes(64_000), 300)], ids=["tiny", "large"])
def test_a_flood_ends_its_own_call_and_harms_no_other(server, tablet, frame, count):
    neighbour = Tablet(server)
    pairing.pair(managing(ElderFactory()), neighbour.code)
    with neighbour.call() as other, tablet.call() as call:
        call.type("我养了一只猫")
        # A client that never stops to read may be reset before it sees why.
        with pytest.raises(ConnectionClosed):
            for _ in range(count):
                call.socket.send(frame)
            while True:
                call.receive()
        call.drop()
        assert other.type("我种了一棵树").reply
    eventually(lambda: not Conversation.objects.filter(ended_at=None).exists())
    assert hers() == ["我养了一只猫", "我种了一棵树"]


@pytest.mark.parametrize("chunked", [False, True])
def test_an_oversized_request_is_refused(server, settings, chunked):
    body = bytes(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)
    with closing(http.client.HTTPConnection(urlsplit(server).netloc)) as connection:
        connection.request("POST", "/talk/", iter([body]) if chunked else body)
        assert connection.getresponse().status == 413
