import os
import subprocess
import sys

import pytest

from providers import registry
from providers.ports import Message, Unavailable
from providers.remote import settings
from tests.providers.test_chat_structured import Notes
from tests.support.openai_server import KEY, OpenAIServer, Reply

URL = "http://127.0.0.1:1/v1"


@pytest.fixture
def configure(monkeypatch):
    for name in [name for name in os.environ if name.startswith(tuple(f"WEILU_{s}_" for s in settings.SERVICES))]:
        monkeypatch.delenv(name)

    def configure(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(f"WEILU_{name}", value)
        registry.reset()

    yield configure
    registry.reset()


def test_with_no_settings_everything_is_local(configure):
    configure()
    assert registry.chat() is None
    assert registry.embedder(remote_allowed=True) is registry.local_embedder()


def test_importing_the_registry_loads_no_model_library():
    heavy = "{'openai', 'ctranslate2', 'onnxruntime', 'av', 'huggingface_hub', 'django'}"
    code = f"import sys, providers.registry; print(*{heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


@pytest.mark.parametrize(
    ("variables", "named"),
    [
        ({"LLM_API_KEY": "secret"}, "WEILU_LLM_MODEL"),
        ({"LLM_MODEL": "m"}, "WEILU_LLM_BASE_URL"),
        ({"TTS_VOICE": "v"}, "WEILU_TTS_MODEL"),
        ({"STT_MODEL": "m", "LLM_BASE_URL": "localhost/secret"}, "WEILU_LLM_BASE_URL"),
        ({"LLM_MODEL": "m", "LLM_BASE_URL": "http://me:secret@127.0.0.1/v1"}, "WEILU_LLM_API_KEY"),
        ({"LLM_MODEL": "m", "LLM_BASE_URL": URL, "LLM_API_KEY": "secret。"}, "WEILU_LLM_API_KEY"),
        ({"LLM_MODEL": "m", "LLM_BASE_URL": URL, "LLM_TIMEOUT": "nan"}, "WEILU_LLM_TIMEOUT"),
        ({"LLM_MODEL": "m", "LLM_BASE_URL": URL, "LLM_EXTRA_BODY": "secret"}, "WEILU_LLM_EXTRA_BODY"),
    ],
)
def test_a_mistake_stops_the_start_but_not_a_call(configure, variables, named):
    configure(**variables)
    with pytest.raises(Unavailable, match=named) as caught:
        registry.prepare(print)
    assert "secret" not in str(caught.value)
    assert registry.chat() is None


def test_a_key_goes_only_to_the_address_it_was_given_for(configure, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with OpenAIServer() as other:
        configure(LLM_MODEL="m", LLM_BASE_URL=URL, LLM_API_KEY=KEY, EMBEDDING_MODEL="e", EMBEDDING_BASE_URL=other.url)
        registry.embedder(remote_allowed=True).embed(["散步"])
    assert KEY not in str(other.requests[0].headers)


def test_extra_fields_reach_the_endpoint(server):
    server.script({"facts": []})
    with server.configured(WEILU_LLM_EXTRA_BODY='{"enable_thinking": false}'):
        registry.chat().structured([Message("user", "你好")], Notes)
    assert server.requests[0].body["enable_thinking"] is False


def test_the_doctor_tries_each_provider_and_shows_no_secret(server):
    server.script("Hello", {"total": 5})
    server.script("Good morning.", route="transcriptions")
    server.script(Reply(f"Wrong key {KEY}", status=401), route="speech")
    registry.prepare(print)
    checks = {check.name: check for check in registry.checks()}
    assert [name for name, check in checks.items() if check.status == "failed"] == ["Remote voice"]
    assert "401" in checks["Remote voice"].detail
    for name in ("Embedder", "Recogniser (Whisper)", "English voice", "Remote extraction", "Remote recogniser"):
        assert checks[name].status == "verified"
    assert KEY not in str(checks)
